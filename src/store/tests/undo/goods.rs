use super::*;

on_both!(
    an_item_is_returned_once_and_only_when_its_channel_has_let_go,
    a_correction_that_fails_or_is_out_of_date_changes_nothing,
    a_login_that_races_a_correction_sees_all_of_it_or_stops_it,
    an_item_that_has_ended_is_restored_unless_its_pieces_still_exist,
    a_restored_item_has_all_its_options,
    a_trade_is_reversed_once_and_as_far_as_its_goods_are_there,
    a_trade_whose_payment_the_ledger_has_forgotten_is_not_reversed,
);

const RETURN: Request = Request::ReturnItem { item: ItemId(1), to: None };

async fn bob_gets_anns_armor(f: &mut Fixture) {
    let [ann, bob] = f.places();
    f.move_items(&[armor(1)], (Place::Mint, ann), Reason::Loot).await;
    f.move_items(&[armor(1)], (ann, bob), trade(50)).await;
}

async fn an_item_is_returned_once_and_only_when_its_channel_has_let_go(mut f: Fixture) {
    bob_gets_anns_armor(&mut f).await;
    let mut other = f.start(2).await;
    other.take_account(BOB).await.unwrap().unwrap();
    f.channel.take_account(ANN).await.unwrap().unwrap();
    let preview = f.preview(&RETURN).await;
    assert_eq!(preview.steps, ["Take Dragon Armor +9 luck (item 1) from Bob, and deliver it to Ann."]);
    assert!(preview.notes.concat().contains("bob is in use on channel 2"));
    let approval = approval(&preview);

    assert_eq!(f.attempt(&RETURN, &approval).await, Verdict::Held(ChannelId(2)));
    let recall = f.store.fetch(query("SELECT * FROM recalls")).await.unwrap();
    assert_eq!(Vec::from_iter(recall.iter().map(|row| row.number::<i64>("account").unwrap())), [BOB.0]);
    // On a slow machine a recall may run out before it is looked at, so it is renewed until it has been seen.
    let seen = async {
        while other.news().await.unwrap().recalled != [BOB] {
            f.attempt(&RETURN, &approval).await;
        }
        loop {
            f.attempt(&RETURN, &approval).await;
            other.release_accounts(&[BOB]).await.unwrap();
            if other.take_account(BOB).await.unwrap().is_none() {
                break;
            }
        }
    };
    tokio::time::timeout(Duration::from_secs(60), seen).await.unwrap();
    // The process that made the recall has died, or the clock was set back since.
    for expires in [1, i64::MAX] {
        f.store.edit(&format!("UPDATE recalls SET expires = {expires}")).await;
        assert!(other.take_account(BOB).await.unwrap().is_some());
    }
    other.release_accounts(&[BOB]).await.unwrap();

    let done = "Returned Dragon Armor +9 luck (item 1) from Bob to Ann.";
    assert_eq!(f.attempt(&RETURN, &approval).await, Verdict::Done(done.into()));
    assert_eq!(f.attempt(&RETURN, &approval).await, Verdict::DoneBefore);
    let news = f.channel.news().await.unwrap();
    assert_eq!((&news.deliveries[0].goods.items[..], &news.recalled[..]), (&[armor(1)][..], &[][..]));
    assert_eq!(other.take_account(BOB).await.unwrap().unwrap().characters[0].items, f.bob.items);
    let log = f.store.admin_actions(Timestamp::MAX, 9).await.unwrap();
    assert_eq!(Vec::from_iter(log.into_iter().map(|line| line.action)), [format!("{done} Reason: a test")]);
    assert_eq!(
        f.store
            .count("item_ledger WHERE reason = 'undo' AND reverses = 2 AND detail LIKE '%boss: a test%'")
            .await,
        1
    );
    assert_eq!(f.store.faults().await, "");

    // The same command again does not give it back to the thief.
    f.channel.release_accounts(&[ANN]).await.unwrap();
    f.refuses(RETURN, "An admin has already given").await;
    let to_bob = f.preview(&Request::ReturnItem { item: ItemId(1), to: Some(f.bob.character.id) }).await;
    assert!(to_bob.steps.len() == 1 && to_bob.notes[0].contains("already given"), "{to_bob:?}");

    // Taking it out of the delivery leaves no empty one waiting.
    f.undo(Request::TakeItem(ItemId(1))).await;
    assert_eq!(f.store.record_of(ANN).await.deliveries, []);
    assert_eq!(f.store.count("deliveries WHERE state = 'closed' AND account = 1").await, 1);
    f.refuses(Request::TakeItem(ItemId(1)), "it was taken by an admin").await;
    f.refuses(Request::TakeItem(ItemId(99)), "There is no item 99").await;
}

async fn a_correction_that_fails_or_is_out_of_date_changes_nothing(mut f: Fixture) {
    bob_gets_anns_armor(&mut f).await;
    let [ann, bob] = f.places();
    let stale = approval(&f.preview(&RETURN).await);
    let before = f.store.record_of(BOB).await;
    // The log's line is the last statement.
    f.store.edit("ALTER TABLE admin_actions RENAME TO gone").await;
    assert!(f.store.undo(&GAME.data, &RETURN, &stale).await.is_err());
    f.store.edit("ALTER TABLE gone RENAME TO admin_actions").await;
    assert_eq!((f.store.record_of(BOB).await, f.store.count("corrections").await), (before, 0));

    let upgraded = Item { state: ItemState { level: 10, ..armor(1).state }, ..armor(1) };
    f.move_items(&[upgraded], (bob, bob), Reason::Jewel).await;
    assert_eq!(f.attempt(&RETURN, &stale).await, Verdict::Changed);
    let preview = f.preview(&RETURN).await;
    assert!(preview.notes.concat().contains("+9 luck (item 1) has changed since"), "{preview:?}");
    let worn = Item { state: ItemState { durability: 5, ..upgraded.state }, ..upgraded };
    f.move_items(&[worn], (bob, bob), Reason::Used).await;
    assert_eq!(f.preview(&RETURN).await.code, preview.code, "wear is no change");

    f.move_items(&[armor(2)], (Place::Mint, ann), Reason::Loot).await;
    f.refuses(Request::ReturnItem { item: ItemId(2), to: None }, "knows no earlier owner").await;
    let to_stranger = Request::ReturnItem { item: ItemId(2), to: Some(f.bob.character.id) };
    f.refuses(to_stranger, "no earlier owner").await;
    let on_ground = Delivery {
        goods: Goods { zen: Zen(0), items: vec![armor(3)] },
        ..f.delivery(3, None, DeliveryState::Escrow)
    };
    f.play(|checkpoint, _| checkpoint.deliveries.push(on_ground)).await;
    f.refuses(Request::TakeItem(ItemId(3)), "lies on the ground").await;
    assert!(Approval::new("boss", " \n ", String::new(), "").is_err());
}

async fn a_login_that_races_a_correction_sees_all_of_it_or_stops_it(mut f: Fixture) {
    let [ann, _] = f.places();
    f.pay(1000, (Place::Mint, ann), Reason::Loot).await;
    let request = Request::TakeZen { from: Holder::Character(f.ann.character.id), amount: Zen(1), to: None };
    let preview = f.preview(&request).await;
    for round in 0..24 {
        let approval = approval(&preview);
        let login = async {
            // Each round lets the login come at another point of the correction.
            for _ in 0..round / 2 {
                f.channel.store().count("counters").await;
            }
            f.channel.take_account(ANN).await.unwrap()
        };
        let (verdict, loaded) = tokio::join!(f.store.try_undo(&GAME.data, &request, &approval), login);
        verdict.unwrap();
        if let Some(loaded) = loaded {
            assert_eq!(loaded.characters[0], f.character(ANN).await, "the channel has what is stored");
        }
        f.channel.release_accounts(&[ANN]).await.unwrap();
        f.store.edit("DELETE FROM recalls").await;
    }
    assert_eq!(f.character(ANN).await.character.zen.0 as usize, 1000 - f.store.count("corrections").await);
    assert_eq!(f.store.faults().await, "");
}

async fn a_restored_item_has_all_its_options(mut f: Fixture) {
    let [ann, _] = f.places();
    let rarity = Item { state: ItemState { kind: ARMOR, ..sword(1).state }, ..sword(1) };
    f.move_items(&[rarity], (Place::Mint, ann), Reason::Loot).await;
    f.move_items(&[rarity], (ann, Place::Mint), Reason::Mix).await;
    f.undo(Request::RestoreItem { item: rarity.id, to: None, takes_price: false }).await;
    assert_eq!(f.anns_account().await.deliveries[0].goods.items, [rarity]);
}

async fn an_item_that_has_ended_is_restored_unless_its_pieces_still_exist(mut f: Fixture) {
    let [ann, bob] = f.places();
    let restore = |id, takes_price| Request::RestoreItem { item: ItemId(id), to: None, takes_price };
    f.move_items(&[armor(1), armor(2), potions(3)], (Place::Mint, ann), Reason::Loot).await;
    f.refuses(restore(1, false), "exists, so it cannot be restored").await;
    f.move_items(&[armor(2), potions(3)], (ann, bob), trade(50)).await;
    let sale = Cause { price: Some(Zen(700)), ..Reason::Sale.into() };
    f.move_items(&[armor(1)], (ann, Place::Mint), sale.clone()).await;
    f.move_items(&[armor(2)], (bob, Place::Mint), sale).await;
    f.move_items(&[potions(3)], (bob, Place::Mint), Reason::Merged).await;
    f.pay(500, (Place::Mint, ann), Reason::Sale).await;

    let second_admin = approval(&f.preview(&restore(1, true)).await);
    let preview = f.undo(restore(1, true)).await;
    assert_eq!(
        preview.obstacles,
        ["200 of the 700 Zen cannot be taken, since the account of Ann has only 500."]
    );
    assert_eq!(f.attempt(&restore(1, true), &second_admin).await, Verdict::Changed);
    assert_eq!(f.anns_account().await.deliveries[0].goods.items, [armor(1)]);
    assert_eq!(f.character(ANN).await.character.zen, Zen(0));

    // The thief has sold it. Nobody needs to be logged out for that.
    f.channel.take_account(BOB).await.unwrap().unwrap();
    f.undo(Request::ReturnItem { item: ItemId(2), to: Some(f.ann.character.id) }).await;
    assert_eq!(f.delivered(ANN).await, (0, vec![1, 2]));
    f.refuses(restore(3, false), "would make a second copy").await;
}

async fn a_trade_is_reversed_once_and_as_far_as_its_goods_are_there(mut f: Fixture) {
    let [ann, bob] = f.places();
    f.move_items(&[armor(1), armor(2)], (Place::Mint, ann), Reason::Loot).await;
    f.move_items(&[armor(3)], (Place::Mint, bob), Reason::Loot).await;
    f.pay(1000, (Place::Mint, ann), Reason::Loot).await;
    f.move_items(&[armor(1), armor(2)], (ann, bob), trade(50)).await;
    f.move_items(&[armor(3)], (bob, ann), trade(50)).await;
    f.pay(900, (ann, bob), trade(50)).await;
    f.pay(100, (bob, ann), trade(50)).await;
    let whole = f.preview(&Request::ReverseTrade(50)).await;
    assert_eq!((whole.steps.len(), whole.obstacles.len()), (4, 0), "{whole:?}");
    assert_eq!(whole.steps[3], "Take 800 Zen from the account of Bob, and deliver it to Ann.");

    // Bob sells one armor, spends 100 Zen, and hides 500 in his vault.
    f.move_items(&[armor(2)], (bob, Place::Mint), Reason::Sale).await;
    f.pay(100, (bob, Place::Mint), Reason::Purchase).await;
    f.play(|checkpoint, mut records| {
        records[1].character.zen.0 -= 500;
        checkpoint.characters.push(records.remove(1).character);
        checkpoint.vault_zen.push((BOB, Zen(500)));
        checkpoint.payments.push(Payment {
            id: 99,
            from: bob,
            to: Place::Vault(BOB),
            amount: 500,
            reason: "vault",
        });
    })
    .await;
    assert_eq!(f.attempt(&Request::ReverseTrade(50), &approval(&whole)).await, Verdict::Changed);
    let part = f.undo(Request::ReverseTrade(50)).await;
    let obstacles = [
        "Dragon Armor +9 luck (item 2) cannot go back to Ann: it was sold.",
        "100 of the 800 Zen cannot be taken, since the account of Bob has only 700.",
    ];
    assert_eq!(part.obstacles, obstacles);
    assert_eq!([f.delivered(ANN).await, f.delivered(BOB).await], [(700, vec![1]), (0, vec![3])]);
    f.refuses(Request::ReverseTrade(50), "reversed already").await;
    f.refuses(Request::ReverseTrade(51), "no trade 51").await;
    f.refuses(Request::TakeZen { from: Holder::Vault(BOB), amount: Zen(1), to: None }, "has only 0").await;

    f.undo(Request::TakeZen {
        from: Holder::Character(f.ann.character.id),
        amount: Zen(50),
        to: Some(f.bob.character.id),
    })
    .await;
    assert_eq!((f.character(ANN).await.character.zen, f.delivered(BOB).await.0), (Zen(150), 50));

    // Zen that still waits is taken after the purse, and the items beside it go on waiting.
    f.undo(Request::TakeZen { from: Holder::Character(f.ann.character.id), amount: Zen(800), to: None })
        .await;
    assert_eq!((f.character(ANN).await.character.zen, f.delivered(ANN).await), (Zen(0), (50, vec![1])));
    f.undo(Request::TakeZen { from: Holder::Character(f.bob.character.id), amount: Zen(50), to: None }).await;
    assert_eq!(f.store.record_of(BOB).await.deliveries.len(), 1);
}

async fn a_trade_whose_payment_the_ledger_has_forgotten_is_not_reversed(mut f: Fixture) {
    let [ann, bob] = f.places();
    bob_gets_anns_armor(&mut f).await;
    f.pay(1000, (Place::Mint, bob), Reason::Loot).await;
    f.pay(1000, (bob, ann), trade(50)).await;
    while f.store.roll_up_ledger(day(50_000)).await.unwrap() {}
    f.refuses(Request::ReverseTrade(50), "no longer has all of this trade").await;
}
