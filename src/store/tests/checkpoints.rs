use devias_protocol::{QuestId, SkillId};

use super::*;

on_both!(
    every_field_comes_back_and_a_repeat_changes_nothing,
    an_item_in_two_places_fails_the_whole_checkpoint,
    a_delivery_key_is_used_once_even_after_it_has_landed,
    a_new_run_releases_escrows_and_shuts_the_old_run_out,
    a_name_is_free_only_after_its_character_is_deleted,
    purses_come_back_with_their_owners_and_a_settled_table_leaves_only_its_ledger,
    a_zero_byte_in_text_does_not_stop_a_checkpoint,
);

async fn every_field_comes_back_and_a_repeat_changes_nothing(mut f: Fixture) {
    let mut ann = f.ann.clone();
    let character = &mut ann.character;
    character.class = ClassId(6);
    character.level = 400;
    character.experience = 3_822_148_080;
    character.points = 7;
    character.attributes = [1, 2, 3, 4, 65535];
    character.zen = Zen::MAX;
    character.keys = vec![0, 255, 9];
    character.skills = vec![SkillId(41), SkillId(268)];
    character.sentence = Duration::from_millis(7_199_001);
    character.fruit_points = [21, 22];
    character.best_level = 399;
    character.mastery = devias_world::characters::Mastery {
        level: 199,
        experience: 20_030_934_041,
        points: 178,
        skills: vec![(devias_protocol::SkillId(325), 20), (devias_protocol::SkillId(301), 1)],
    };
    character.quests = devias_world::QuestLog {
        done: vec![QuestId(0), QuestId(4)],
        begun: Some(QuestId(5)),
        kills: vec![20, 0, 3],
    };
    character.vitals = devias_protocol::Vitals { health: 11, mana: 12, shield: 13, ability: 14 };
    character.map.0 = 51;
    character.tile.x = 8;
    character.tile.y = 250;
    character.facing = devias_protocol::Direction::new(6);
    ann.items.push(in_bag(sword(1)));
    let owner = Owner::Character(ann.character.account, ann.character.id);
    let state = StateRecord { owner, key: "test.state".into(), version: 2, json: "{}".into() };
    let banked = PlacedItem { storage: Storage::VAULT, ..in_bag(sword(3)) };
    let checkpoint = Checkpoint {
        characters: vec![ann.character.clone()],
        items_placed: vec![
            (Holder::Character(ann.character.id), in_bag(sword(1))),
            (Holder::Vault(ann.character.account), banked),
        ],
        vault_zen: vec![(ann.character.account, Zen(8))],
        deliveries: vec![f.delivery(2, Some("prize"), DeliveryState::Due)],
        states: vec![state.clone()],
        ..f.checkpoint(1)
    };
    let expected = AccountRecord {
        generation: Generation(0),
        display_name: None,
        language: None,
        status: AccountStatus::default(),
        balances: Vec::new(),
        characters: vec![ann],
        vault: VaultRecord { zen: Zen(8), items: vec![banked], has_pin: false },
        deliveries: checkpoint.deliveries.clone(),
        orders: Vec::new(),
        states: vec![state],
    };
    for _ in 0..2 {
        assert_eq!(f.channel.save(&checkpoint).await, []);
        assert_eq!(f.anns_account().await, expected);
    }
}

async fn an_item_in_two_places_fails_the_whole_checkpoint(mut f: Fixture) {
    let mut richer = f.ann.character.clone();
    let bobs_axe = f.bob.items[0].item;
    richer.zen = Zen(99);
    let mut checkpoint = Checkpoint {
        items_placed: vec![(Holder::Character(richer.id), in_bag(bobs_axe))],
        characters: vec![richer],
        ..f.checkpoint(1)
    };
    assert!(matches!(f.channel.write_checkpoint(&checkpoint).await, Err(WriteError::Inconsistent(_))));
    assert_eq!(f.anns_account().await.characters, [f.ann.clone()]);

    checkpoint.items_removed.push((Holder::Character(f.bob.character.id), bobs_axe.id));
    f.channel.save(&checkpoint).await;
    assert_eq!(f.anns_account().await.characters[0].items.last(), Some(&in_bag(bobs_axe)));
}

async fn a_delivery_key_is_used_once_even_after_it_has_landed(mut f: Fixture) {
    let mut first = f.delivery(1, Some("prize"), DeliveryState::Due);
    let twice = Checkpoint {
        deliveries: vec![first.clone(), f.delivery(2, Some("prize"), DeliveryState::Due)],
        ..f.checkpoint(1)
    };
    assert_eq!(f.channel.save(&twice).await, [DeliveryId(2)]);
    first.state = DeliveryState::Closed;
    first.goods = Goods::default();
    let again = Checkpoint {
        deliveries: vec![first, f.delivery(3, Some("prize"), DeliveryState::Due)],
        ..f.checkpoint(2)
    };
    assert_eq!(f.channel.save(&again).await, [DeliveryId(3)]);
    assert_eq!(f.anns_account().await.deliveries, []);
}

async fn a_new_run_releases_escrows_and_shuts_the_old_run_out(mut f: Fixture) {
    let staked =
        Checkpoint { deliveries: vec![f.delivery(1, None, DeliveryState::Escrow)], ..f.checkpoint(1) };
    f.channel.save(&staked).await;
    assert_eq!(f.anns_account().await.deliveries, []);

    assert!(f.channel.begin_next_run().await.unwrap().number > staked.run);
    assert_eq!(f.anns_account().await.deliveries, [f.delivery(1, None, DeliveryState::Due)]);
    let late = Checkpoint { run: staked.run, ..f.checkpoint(2) };
    assert!(matches!(f.channel.write_checkpoint(&late).await, Err(WriteError::Superseded)));
}

async fn a_name_is_free_only_after_its_character_is_deleted(mut f: Fixture) {
    let mut rival = f.bob.clone();
    rival.character.id.0 = 7;
    rival.character.slot = 1;
    rival.character.name = Name::new("ANN").unwrap();
    rival.items.clear();
    assert!(!f.channel.create_character(&rival).await.unwrap());

    let owner = Owner::Character(f.ann.character.account, f.ann.character.id);
    let ranked = Checkpoint {
        states: vec![StateRecord { owner, key: "rank".into(), version: 1, json: "1".into() }],
        ..f.checkpoint(1)
    };
    let deleted = Checkpoint { deleted_characters: vec![f.ann.character.id], ..f.checkpoint(2) };
    for checkpoint in [ranked, deleted] {
        f.channel.save(&checkpoint).await;
    }
    assert_eq!(f.anns_account().await, AccountRecord::default());

    // A refusal would give away that it is still somebody's login name.
    for _ in 0..2 {
        assert!(f.channel.create_character(&rival).await.unwrap());
    }
}

async fn purses_come_back_with_their_owners_and_a_settled_table_leaves_only_its_ledger(mut f: Fixture) {
    let ann = Purse::Account(AccountId(1));
    let table = Purse::Session(devias_world::mini_games::SessionId(1));
    let balance = |purse, amount| Balance { purse, currency: "Shells".into(), amount };
    let at = Timestamp::UNIX_EPOCH;
    let reason = devias_world::text!("core.notice", words = "'); DROP TABLE ledger;--");
    let movement = |id, from, to| Movement {
        id,
        at,
        currency: "Shells".into(),
        from,
        to,
        amount: 5,
        reason: reason.clone(),
    };
    let first = Checkpoint {
        balances: vec![balance(ann, Currency::MOST), balance(table, 5)],
        movements: vec![movement(1, ann, table), movement(2, Purse::Mint, Purse::House)],
        states: vec![StateRecord {
            owner: Owner::Channel,
            key: "game/1".into(),
            version: 1,
            json: "{}".into(),
        }],
        ..f.checkpoint(1)
    };
    for _ in 0..2 {
        f.channel.save(&first).await;
    }
    let run = f.channel.begin_next_run().await.unwrap();
    assert_eq!((&f.anns_account().await.balances[..], &run.balances[..]), first.balances.split_at(1));
    let second = Checkpoint {
        balances: vec![balance(table, 0)],
        movements: vec![movement(3, table, ann)],
        deleted_states: vec!["game/1".into()],
        ..f.checkpoint(1)
    };
    f.channel.save(&second).await;
    let run = f.channel.begin_next_run().await.unwrap();
    assert_eq!((run.states, run.balances), (Vec::new(), Vec::new()));
    let lines = f.store.statement(AccountId(1), 0, 9).await.unwrap().lines;
    assert_eq!(
        Vec::from_iter(lines.into_iter().map(|line| line.movement)),
        [movement(3, table, ann), movement(1, ann, table)]
    );
}

async fn a_zero_byte_in_text_does_not_stop_a_checkpoint(mut f: Fixture) {
    let delivery = Delivery { note: "a\0b".into(), ..f.delivery(1, Some("\0"), DeliveryState::Due) };
    f.channel.save(&Checkpoint { deliveries: vec![delivery], ..f.checkpoint(1) }).await;
    assert_eq!(f.anns_account().await.deliveries[0].note, "a\u{FFFD}b".into());
    let note = devias_world::text!("core.gift", item = devias_protocol::ItemKind::new(14, 13), by = "a\0b");
    let delivery = Delivery { note: note.clone(), ..f.delivery(2, None, DeliveryState::Due) };
    f.channel.save(&Checkpoint { deliveries: vec![delivery], ..f.checkpoint(2) }).await;
    assert_eq!(f.anns_account().await.deliveries[1].note, note);
}
