//! The lines that checkpoints add to items' histories, and how long they stay.

use super::*;

on_both!(
    one_checkpoint_records_every_step_and_fills_in_those_without_a_note,
    sold_junk_can_be_restored_for_days_and_is_then_only_counted,
    wear_adds_no_line_and_does_not_hide_an_edited_stack,
    a_pets_level_gets_a_line_and_its_experience_is_audited_without_one,
);

/// Returns an item's lines as "from reason to".
async fn lines(f: &mut Fixture, item: i64) -> Vec<String> {
    let sql = "SELECT from_kind || ' ' || reason || ' ' || to_kind AS line FROM item_ledger WHERE item = $1 ORDER BY step";
    let rows = f.store.fetch(query(sql).bind(item)).await.unwrap();
    rows.iter().map(|row| row.text("line").unwrap()).collect()
}

fn junk(id: i64) -> Item {
    let ItemState { kind, durability, skill, option, option_kind, .. } = sword(id).state;
    let state = ItemState {
        kind,
        level: 2,
        durability,
        skill,
        luck: true,
        option,
        option_kind,
        ..ItemState::default()
    };
    Item { state, ..sword(id) }
}

async fn one_checkpoint_records_every_step_and_fills_in_those_without_a_note(mut f: Fixture) {
    f.play_two_days().await;
    let hers = Place::Character(f.ann.character.id);
    let his = Place::Character(f.bob.character.id);
    let escrow = Place::Delivery(DeliveryId(60));
    let step = |way, id, reason: Reason| ItemMove::new(way, sword(id), reason.into());
    let item_moves = vec![
        // Sword 1 ends up in its old slot, so no row of `items` changes.
        step((his, hers), 1, Reason::Trade),
        step((hers, his), 1, Reason::Trade),
        // Sword 2 goes into the vault without a note.
        step((hers, escrow), 2, Reason::Drop),
        step((escrow, his), 2, Reason::PickUp),
        // Sword 7 is made without a note, and is never stored.
        step((hers, Place::Mint), 7, Reason::Sale),
        // Sword 8 is a ticket that an escrow keeps.
        step((Place::Mint, hers), 8, Reason::Loot),
        step((hers, Place::Mint), 8, Reason::Entry),
    ];
    let ticket = Goods { zen: Zen(0), items: vec![sword(8)] };
    let checkpoint = Checkpoint {
        item_moves,
        items_removed: vec![(Holder::Character(f.ann.character.id), ItemId(2))],
        items_placed: vec![(Holder::Vault(BOB), in_bag(sword(2)))],
        deliveries: vec![Delivery { goods: ticket, ..f.delivery(8, None, DeliveryState::Escrow) }],
        ..f.checkpoint(3)
    };
    f.channel.save(&checkpoint).await;
    assert_eq!(f.store.faults().await, "");
    assert_eq!(lines(&mut f, 1).await[2..], ["character trade character"; 2]);
    assert_eq!(
        lines(&mut f, 2).await[1..],
        ["character drop delivery", "delivery pick-up character", "character vault vault"]
    );
    assert_eq!(lines(&mut f, 7).await, ["mint  character", "character sale mint"]);
    assert_eq!(lines(&mut f, 8).await, ["mint loot character", "character entry delivery"]);
}

async fn sold_junk_can_be_restored_for_days_and_is_then_only_counted(mut f: Fixture) {
    let holder = Holder::Character(f.ann.character.id);
    let hers = holder.into();
    let now = Timestamp::now();
    let days_ago = |days: i64| now - jiff::SignedDuration::from_hours(24 * days);
    let found = |id| ItemMove::new((Place::Mint, hers), junk(id), Reason::Loot.into());
    let sold = |id| ItemMove::new((hers, Place::Mint), junk(id), Reason::Sale.into());
    // Item 1 was owned for days, so it is no junk. An admin restores item 3, and item 4 was sold only today.
    let play = [
        Checkpoint { at: days_ago(9), items_placed: vec![(holder, in_bag(junk(1)))], ..f.checkpoint(1) },
        Checkpoint {
            at: days_ago(4),
            items_removed: vec![(holder, ItemId(1))],
            item_moves: vec![sold(1), found(2), sold(2), found(3), sold(3)],
            ..f.checkpoint(2)
        },
        Checkpoint {
            at: now,
            items_placed: vec![(holder, in_bag(junk(3)))],
            item_moves: vec![
                ItemMove::new((Place::Mint, hers), junk(3), Reason::Undo.into()),
                found(4),
                sold(4),
            ],
            ..f.checkpoint(3)
        },
    ];
    for checkpoint in &play {
        f.channel.save(checkpoint).await;
    }
    assert_eq!(lines(&mut f, 2).await, ["character sale mint"]);
    let sale = f.store.fetch(query("SELECT * FROM item_ledger WHERE item = 2")).await.unwrap();
    assert_eq!(item_ledger::state_of(&sale[0]).unwrap(), Some(junk(2).state));

    f.channel.keep_ledger_short(days_ago(90)).await.unwrap();
    let mut kept = Vec::new();
    for item in 1..=4 {
        kept.push(lines(&mut f, item).await.len());
    }
    let audit = f.store.audit().await.unwrap();
    assert_eq!((kept, audit.used_up, audit.faults), (vec![2, 0, 2, 1], 1, Vec::new()));
}

async fn wear_adds_no_line_and_does_not_hide_an_edited_stack(mut f: Fixture) {
    f.play_two_days().await;
    let his = Holder::Character(f.bob.character.id);
    let worn = |f: &Fixture, number, durability| Checkpoint {
        items_removed: vec![(his, ItemId(1))],
        items_placed: vec![(
            his,
            in_bag(Item { state: ItemState { durability, ..sword(1).state }, ..sword(1) }),
        )],
        ..f.checkpoint(number)
    };
    f.channel.save(&worn(&f, 3, 3)).await;
    assert_eq!((lines(&mut f, 1).await.len(), f.store.faults().await), (2, String::new()));
    f.store.edit("UPDATE items SET durability = 255 WHERE id = 1").await;
    f.channel.save(&worn(&f, 4, 254)).await;
    assert!(f.store.faults().await.ends_with("stack size is 254 where the ledger has 2"));
}

async fn a_pets_level_gets_a_line_and_its_experience_is_audited_without_one(mut f: Fixture) {
    f.play_two_days().await;
    let his = Holder::Character(f.bob.character.id);
    let place = Place::Character(f.bob.character.id);
    let pet = |level, pet_experience| Item {
        state: ItemState { level, pet_experience, ..sword(1).state },
        ..sword(1)
    };
    let holding = |f: &Fixture, number, pet| Checkpoint {
        items_removed: vec![(his, ItemId(1))],
        items_placed: vec![(his, in_bag(pet))],
        ..f.checkpoint(number)
    };
    let level = sword(1).state.level;
    f.channel.save(&holding(&f, 3, pet(level, 9_000))).await;
    assert_eq!((lines(&mut f, 1).await.len(), f.store.faults().await), (2, String::new()));

    // It learns more between the rise and the checkpoint.
    let rise = ItemMove::new((place, place), pet(level + 1, 9_600), Reason::Trained.into());
    f.channel.save(&Checkpoint { item_moves: vec![rise], ..holding(&f, 4, pet(level + 1, 9_900)) }).await;
    assert_eq!(lines(&mut f, 1).await[2..], ["character trained character"]);
    assert_eq!(f.store.faults().await, "");

    f.store.edit("UPDATE items SET pet_experience = 50000 WHERE id = 1").await;
    f.channel.save(&holding(&f, 5, pet(level + 1, 50_100))).await;
    assert!(f.store.faults().await.ends_with("pet's experience is 50100 where the ledger has 10000"));
}
