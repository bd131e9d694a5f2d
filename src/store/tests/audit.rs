use super::*;

on_both!(
    the_roll_up_outruns_any_rate_of_lines,
    a_deleted_character_leaves_no_row_behind,
    each_kind_of_tampering_is_caught,
    an_items_history_runs_from_its_making_to_its_end,
    ordinary_items_and_loot_are_summed,
    a_deleted_character_and_a_repeated_delivery_leave_the_books_in_order,
    old_lines_are_rolled_up_and_the_audit_still_tells_right_from_wrong,
);

async fn story(f: &mut Fixture, item: i64) -> Vec<String> {
    f.store
        .history_of(ItemId(item))
        .await
        .unwrap()
        .into_iter()
        .map(|step| format!("+{} {}", step.level, step.what))
        .collect()
}

async fn each_kind_of_tampering_is_caught(mut f: Fixture) {
    f.play_two_days().await;
    let ann = f.ann.character.id.0;
    let bob = f.bob.character.id.0;
    let copy = "INSERT INTO items SELECT 77, character_id, vault, delivery, storage, 60, item_group, item_number, level, durability,
        skill, luck, option_level, option_kind, excellent, ancient, harmony, guardian, sockets, pet_experience FROM items WHERE id = 1";
    let backup = f.folder.path().join("clean.db");
    let before = f.folder.path().join("backups");
    f.channel.close().await.unwrap();
    f.store.back_up(&backup).await.unwrap();
    for (sql, fault) in [
        (copy, format!("item 77 is with character {bob}, but the ledger never saw it made")),
        (
            "DELETE FROM items WHERE id = 2",
            format!("item 2 is missing; the ledger gave it to character {ann}"),
        ),
        (
            "UPDATE items SET character_id = NULL, vault = 1 WHERE id = 1",
            format!("item 1 is with vault 1, but the ledger gave it to character {bob}"),
        ),
        ("UPDATE items SET level = 15 WHERE id = 2", "its level is 15 where the ledger has 9".into()),
        ("UPDATE items SET item_group = 1 WHERE id = 2", "its group is 1 where the ledger has 0".into()),
        ("UPDATE items SET item_number = 1 WHERE id = 2", "its number is 1 where the ledger has 300".into()),
        (
            "UPDATE items SET durability = 255 WHERE id = 2",
            "stack size is 255 where the ledger has 77".into(),
        ),
        ("UPDATE items SET skill = 0 WHERE id = 2", "its skill is 0 where the ledger has 1".into()),
        ("UPDATE items SET luck = 1 WHERE id = 3", "its luck is 1 where the ledger has 0".into()),
        ("UPDATE items SET option_level = 4 WHERE id = 2", "option level is 4 where the ledger has 3".into()),
        (
            "UPDATE items SET option_kind = 0 WHERE id = 2",
            "kind of option is 0 where the ledger has 2".into(),
        ),
        ("UPDATE items SET excellent = 63 WHERE id = 1", "options is 63 where the ledger has 33".into()),
        ("UPDATE items SET ancient = 0 WHERE id = 1", "ancient set is 0 where the ledger has 18".into()),
        (
            "UPDATE items SET harmony = 16 WHERE id = 1",
            "harmony option is 16 where the ledger has 173".into(),
        ),
        ("UPDATE items SET guardian = 0 WHERE id = 1", "380 option is 0 where the ledger has 1".into()),
        ("UPDATE items SET sockets = 1 WHERE id = 1", "set of sockets is 1 where the ledger has".into()),
        ("UPDATE item_ledger SET luck = NULL", "its luck is missing from the ledger".into()),
        ("UPDATE deliveries SET state = 'closed'", "item 3 is with delivery 3, which is gone".into()),
        (
            "UPDATE item_ledger SET to_kind = 'mint' WHERE item = 1 AND step = 1",
            format!("item 1 went to the mint, but then came from character {ann}"),
        ),
        (
            "UPDATE characters SET zen = zen + 1 WHERE name = 'Bob'",
            format!("character {bob} has {} Zen", f.bob.character.zen.0 + 301),
        ),
        (
            "UPDATE accounts SET vault_zen = 8 WHERE id = 2",
            "vault 2 has 8 Zen, but the ledger comes to 0".into(),
        ),
        ("UPDATE deliveries SET zen = 0", "delivery 3 has 0 Zen, but the ledger comes to 5".into()),
        ("DELETE FROM ledger WHERE id = 4", format!("character {ann} has")),
        ("UPDATE purses SET amount = 71", "account 1 has 71 Shells, but the ledger comes to 70".into()),
        ("DELETE FROM purses", "account 1 has 0 Shells".into()),
    ] {
        assert_eq!(f.store.faults().await, "");
        f.store.edit(sql).await;
        let found = f.store.faults().await;
        assert!(found.contains(&fault), "{sql}: {found}");
        f.store.restore(&backup, &before).await.unwrap();
    }
}

async fn an_items_history_runs_from_its_making_to_its_end(mut f: Fixture) {
    f.play_two_days().await;
    let hers = Holder::Character(f.ann.character.id);
    let his = Holder::Character(f.bob.character.id);
    let altered = |level, durability| {
        in_bag(Item { state: ItemState { level, durability, ..sword(1).state }, ..sword(1) })
    };
    let steps = [
        (Some(his), Some((his, altered(9, 1)))),
        (Some(his), Some((his, altered(10, 1)))),
        (Some(his), None),
        (None, Some((hers, altered(10, 1)))),
        (Some(hers), Some((Holder::Vault(ANN), altered(10, 1)))),
        (Some(Holder::Vault(ANN)), None),
    ];
    let note = |way, reason: Reason| ItemMove::new(way, altered(10, 1).item, reason.into());
    let notes = std::collections::BTreeMap::from([
        (5, note((his.into(), Place::Delivery(DeliveryId(50))), Reason::Drop)),
        (6, note((Place::Delivery(DeliveryId(50)), hers.into()), Reason::PickUp)),
    ]);
    for (number, (from, to)) in (3..).zip(steps) {
        let escrow =
            |state, items| Delivery { goods: Goods { zen: Zen(0), items }, ..f.delivery(50, None, state) };
        let deliveries = match number {
            5 => vec![escrow(DeliveryState::Escrow, vec![altered(10, 1).item])],
            6 => vec![escrow(DeliveryState::Closed, Vec::new())],
            _ => Vec::new(),
        };
        let checkpoint = Checkpoint {
            items_removed: Vec::from_iter(from.map(|from| (from, ItemId(1)))),
            items_placed: Vec::from_iter(to),
            deliveries,
            item_moves: Vec::from_iter(notes.get(&number).cloned()),
            ..f.checkpoint(number)
        };
        f.channel.save(&checkpoint).await;
        assert_eq!(f.store.faults().await, "");
    }
    let expected = [
        "+9 made for Ann",
        "+9 went from Ann to Bob",
        "+10 changed by Bob",
        "+10 dropped by Bob",
        "+10 picked up by Ann",
        "+10 went from Ann to the vault of ann",
        "+10 used up, sold or deleted by the vault of ann",
    ];
    assert_eq!(story(&mut f, 1).await, expected);

    // A world that brought it back would be written, since the item is in one place, but not believed.
    f.channel.save(&Checkpoint { items_placed: vec![(his, altered(10, 1))], ..f.checkpoint(9) }).await;
    assert_eq!(f.store.faults().await, "item 1 went to the mint, but then came from the mint");
}

async fn ordinary_items_and_loot_are_summed(mut f: Fixture) {
    let hers = Holder::Character(f.ann.character.id);
    let mut ann = f.ann.character.clone();
    let plain = |id, number| Item {
        id: ItemId(id),
        state: ItemState { kind: ItemKind::new(14, number), ..ItemState::default() },
    };
    let lines = f.store.audit().await.unwrap().lines;
    for number in 1..=20 {
        ann.zen.0 += 10;
        let checkpoint = Checkpoint {
            characters: vec![ann.clone()],
            payments: vec![Payment { id: 1, from: Place::Mint, to: hers.into(), amount: 10, reason: "loot" }],
            items_removed: Vec::from_iter((number > 1).then_some((hers, ItemId(number - 1)))),
            items_placed: vec![(hers, in_bag(plain(number, if number == 5 { 13 } else { 1 })))],
            ..f.checkpoint(number)
        };
        f.channel.save(&checkpoint).await;
    }
    let audit = f.store.audit().await.unwrap();
    assert_eq!((audit.fault_count, audit.used_up), (0, 18));
    assert_eq!(audit.lines - lines, 4, "one of loot, two of the jewel, and one of the last potion");
}

async fn a_deleted_character_and_a_repeated_delivery_leave_the_books_in_order(mut f: Fixture) {
    f.play_two_days().await;
    let his = Place::Character(f.bob.character.id);
    let again = Place::Delivery(DeliveryId(9));
    let checkpoint = Checkpoint {
        deleted_characters: vec![f.bob.character.id],
        deliveries: vec![f.delivery(9, Some("prize"), DeliveryState::Due)],
        payments: vec![
            Payment {
                id: 8,
                from: his,
                to: Place::Mint,
                amount: u64::from(f.bob.character.zen.0) + 300,
                reason: "deleted",
            },
            Payment { id: 9, from: Place::Mint, to: again, amount: 5, reason: "delivery" },
        ],
        ..f.checkpoint(3)
    };
    assert_eq!(f.channel.save(&checkpoint).await, [DeliveryId(9)]);
    assert_eq!(f.store.faults().await, "");
    assert_eq!((story(&mut f, 1).await.len(), story(&mut f, 9).await.len()), (3, 0));
}

async fn old_lines_are_rolled_up_and_the_audit_still_tells_right_from_wrong(mut f: Fixture) {
    f.play_two_days().await;
    let hers = Holder::Character(f.ann.character.id);
    let to_and_fro = |id| {
        let (from, to) = if id % 2 == 0 { (Place::Mint, hers.into()) } else { (hers.into(), Place::Mint) };
        Payment { id, from, to, amount: 7, reason: "shop" }
    };
    let payments = (100..700).map(to_and_fro).collect();
    f.channel
        .save(&Checkpoint { at: day(3), payments, items_removed: vec![(hers, ItemId(2))], ..f.checkpoint(3) })
        .await;

    assert!(!f.store.roll_up_ledger(day(2)).await.unwrap());
    assert_eq!((f.store.count("ledger WHERE id < 1000").await, story(&mut f, 1).await.len()), (601, 2));
    while f.store.roll_up_ledger(day(50_000)).await.unwrap() {
        assert_eq!(f.store.faults().await, "");
    }
    assert_eq!(f.store.faults().await, "");
    assert_eq!((f.store.count("ledger").await, f.store.count("ledger_totals").await), (0, 4));
    assert_eq!(f.store.count("item_ledger").await, f.store.count("items").await);
    assert_eq!(story(&mut f, 1).await, ["+9 went from Ann to Bob"]);

    f.store.edit("UPDATE purses SET amount = 1; DELETE FROM items WHERE id = 1").await;
    assert_eq!(f.store.audit().await.unwrap().fault_count, 2);
}

/// SQLite counts its steps, which unlike time do not depend on what else the machine is doing.
#[tokio::test]
async fn the_work_of_a_checkpoint_does_not_grow_with_the_database() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering};

    let mut steps = Vec::new();
    for others in [10, 5000] {
        let mut f = Fixture::new(None).await;
        let fill = format!(
            "INSERT INTO accounts (id, name, password_hash, role)
                 WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n LIMIT {others}) SELECT i, 'a' || i, '', 'player' FROM n;
             INSERT INTO deliveries SELECT id, id, NULL, 'k', '', 1, 'due', 1 FROM accounts WHERE id > 2;
             INSERT INTO items SELECT id, NULL, id, NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 FROM accounts WHERE id > 2;
             INSERT INTO item_ledger (item, step, at, from_kind, from_owner, to_kind, to_owner, item_group, item_number, level,
                 option_level, excellent) SELECT id, 1, 0, 'mint', 0, 'vault', id, 0, 0, 0, 0, 0 FROM accounts WHERE id > 2;
             INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason) SELECT id, 0, 'Zen', 'mint', 0, 'delivery', id, 1, '' FROM accounts WHERE id > 2"
        );
        f.store.edit(&fill).await;
        let (count, Some(Db::Sqlite(db))) = (Arc::new(AtomicU64::new(0)), &mut f.channel.store.db) else {
            unreachable!()
        };
        let counter = count.clone();
        db.lock_handle()
            .await
            .unwrap()
            .set_progress_handler(1, move || counter.fetch_add(1, Ordering::Relaxed) < u64::MAX);
        f.play_two_days().await;
        let hers = Holder::Character(f.ann.character.id);
        let worn = Item { state: ItemState { durability: 5, ..sword(2).state }, ..sword(2) };
        let items_removed = vec![(hers, worn.id)];
        f.channel
            .save(&Checkpoint { items_removed, items_placed: vec![(hers, in_bag(worn))], ..f.checkpoint(3) })
            .await;
        f.channel.news().await.unwrap();
        f.channel.take_account(ANN).await.unwrap();
        steps.push(count.load(Ordering::Relaxed));
    }
    assert!(steps[0] > 100 && steps[1] < steps[0] * 11 / 10, "{steps:?}");
}

async fn the_roll_up_outruns_any_rate_of_lines(mut f: Fixture) {
    const LINES: i64 = 2000;
    let hers = Holder::Character(f.ann.character.id).into();
    let to_and_fro = |id| {
        let (from, to) = if id % 2 == 0 { (Place::Mint, hers) } else { (hers, Place::Mint) };
        Payment { id, from, to, amount: 7, reason: "vault" }
    };
    for number in 1..=4 {
        let payments = (number * LINES..(number + 1) * LINES).map(to_and_fro).collect();
        f.channel.save(&Checkpoint { at: day(number), payments, ..f.checkpoint(number) }).await;
        assert!(f.channel.owes_roll_up());
        f.channel.keep_ledger_short(day(number)).await.unwrap();
        assert_eq!(f.store.count("ledger").await, LINES as usize);
    }
    assert_eq!((f.store.count("ledger_totals").await, f.store.faults().await), (0, String::new()));
}

async fn a_deleted_character_leaves_no_row_behind(mut f: Fixture) {
    let character = f.ann.character.clone();
    let owner = Owner::Character(ANN, character.id);
    let played = Checkpoint {
        scores: vec![Score { owner, ranking: Ranking("resets"), name: character.name, value: 1 }],
        states: vec![StateRecord { owner, key: "resets".into(), version: 1, json: "1".into() }],
        ..f.checkpoint(1)
    };
    f.channel.save(&played).await;
    f.channel.save(&Checkpoint { deleted_characters: vec![character.id], ..f.checkpoint(2) }).await;
    f.channel.keep_ledger_short(day(50_000)).await.unwrap();
    assert_eq!([f.store.count("scores").await, f.store.count("plugin_states").await], [0, 0]);
    assert_eq!(f.store.count("item_ledger").await, f.bob.items.len());
}
