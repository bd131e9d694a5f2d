use devias_protocol::{MapId, QuestId, SkillId};
use devias_world::characters::experience_for_level;
use jiff::SignedDuration;

use super::*;
use crate::store::undo::{BackedUpCharacter, Edit};

on_both!(
    a_deleted_character_keeps_its_name_for_a_week_and_comes_back_whole,
    only_the_best_of_many_deleted_characters_are_kept,
    a_reversal_names_the_zen_of_a_deleted_character,
    an_edit_or_a_new_name_changes_nothing_else,
    a_backup_restores_what_was_destroyed_and_nothing_that_changed_hands,
    zen_is_not_restored_from_a_backup_whose_payments_were_set_back,
);

const RESETS: Ranking = Ranking("resets");

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

/// A new knight without items.
fn knight(f: &Fixture, id: i64, account: AccountId, slot: u8, called: &str) -> CharacterRecord {
    let mut character = f.ann.character.clone();
    character.id = CharacterId(id);
    character.account = account;
    character.slot = slot;
    character.name = name(called);
    CharacterRecord { character, items: Vec::new() }
}

/// Gives Ann this level, a skill and a quest, and a plugin's state and score that repeat the level.
async fn advance(f: &mut Fixture, level: u16) {
    f.play(|checkpoint, mut records| {
        let mut ann = records.remove(0).character;
        let owner = Owner::Character(ANN, ann.id);
        ann.level = level;
        ann.skills.push(SkillId(level));
        ann.quests.done = vec![QuestId(0)];
        checkpoint.states.push(StateRecord {
            owner,
            key: "test".into(),
            version: 1,
            json: level.to_string(),
        });
        checkpoint.scores.push(Score { ranking: RESETS, owner, name: ann.name, value: level.into() });
        checkpoint.characters.push(ann);
    })
    .await;
}

async fn delete(f: &mut Fixture, id: CharacterId, days_ago: i64) {
    let mut states = f.anns_account().await.states;
    states.retain(|state| state.owner == Owner::Character(ANN, id));
    f.play(|checkpoint, records| {
        let record = records.into_iter().find(|record| record.character.id == id).unwrap();
        let amount = record.character.zen.0.into();
        let from = Place::Character(id);
        let purse = Payment { id: checkpoint.number.0, from, to: Place::Mint, amount, reason: "deleted" };
        checkpoint.at -= SignedDuration::from_hours(24 * days_ago);
        checkpoint.payments.extend((amount > 0).then_some(purse));
        checkpoint.deleted_characters.push(id);
        checkpoint.kept_characters.push(WholeCharacter { record, states });
    })
    .await;
}

async fn a_deleted_character_keeps_its_name_for_a_week_and_comes_back_whole(mut f: Fixture) {
    let [ann, _] = f.places();
    let id = f.ann.character.id;
    f.move_items(&[armor(1), potions(2)], (Place::Mint, ann), Reason::Loot).await;
    f.pay(900, (Place::Mint, ann), Reason::Loot).await;
    advance(&mut f, 50).await;
    let before = f.anns_account().await;
    f.refuses(Request::BringBack(id), "Ann is not deleted").await;
    delete(&mut f, id, 6).await;
    f.store.remove_expired_characters(Timestamp::now()).await.unwrap();
    assert_eq!((f.anns_account().await.states.len(), f.store.faults().await), (0, String::new()));
    for account in [ANN, BOB] {
        assert!(!f.channel.create_character(&knight(&f, 7, account, 1, "ANN")).await.unwrap());
    }
    assert!(!f.store.set_display_name(BOB, Some(name("ann"))).await.unwrap());
    f.refuses(Request::RenameCharacter(f.bob.character.id, name("aNn")), "a deleted character keeps it")
        .await;
    f.refuses(Request::RestoreItem { item: ItemId(1), to: None, takes_price: false }, "Bring that back")
        .await;

    f.undo(Request::BringBack(id)).await;
    assert_eq!(f.anns_account().await, before);
    assert_eq!(f.store.best_scores(RESETS, 9).await.unwrap(), [("Ann".into(), 50)]);
    f.refuses(Request::BringBack(id), "Ann is not deleted").await;

    delete(&mut f, id, 0).await;
    for slot in 0..5 {
        let record = knight(&f, 10 + i64::from(slot), ANN, slot, &format!("Alt{slot}"));
        assert!(f.channel.create_character(&record).await.unwrap());
    }
    f.refuses(Request::BringBack(id), "The account has 5 characters").await;
    delete(&mut f, CharacterId(13), 0).await;
    f.undo(Request::BringBack(id)).await;
    assert_eq!(f.anns_account().await.characters[3].items, before.characters[0].items);

    delete(&mut f, id, 7).await;
    f.refuses(Request::BringBack(id), "Ann is no longer kept").await;
    assert!(f.channel.create_character(&knight(&f, 7, BOB, 1, "ANN")).await.unwrap());
    f.store.remove_expired_characters(Timestamp::now()).await.unwrap();
    assert_eq!(
        [f.store.count("deleted_characters").await, f.store.count("items_of_deleted_characters").await],
        [1, 0]
    );
}

async fn only_the_best_of_many_deleted_characters_are_kept(mut f: Fixture) {
    advance(&mut f, 50).await;
    let fresh: Vec<_> = (10..35).map(|id| knight(&f, id, ANN, 0, &format!("Alt{id}"))).collect();
    let all = [f.anns_account().await.characters, fresh].concat();
    let kept = all.into_iter().map(|record| WholeCharacter { record, states: Vec::new() }).collect();
    let id = f.ann.character.id;
    f.play(|checkpoint, _| {
        checkpoint.deleted_characters.push(id);
        checkpoint.kept_characters = kept;
    })
    .await;
    assert_eq!(f.store.deleted_characters(Some(ANN), 99).await.unwrap().len(), 20);
    assert_eq!(f.store.deleted_characters(None, 5).await.unwrap().len(), 5);
    f.undo(Request::BringBack(id)).await;
}

async fn a_reversal_names_the_zen_of_a_deleted_character(mut f: Fixture) {
    let [ann, bob] = f.places();
    let id = f.ann.character.id;
    f.pay(3000, (Place::Mint, bob), Reason::Loot).await;
    f.pay(3000, (bob, ann), trade(50)).await;
    delete(&mut f, id, 0).await;
    let preview = f.preview(&Request::ReverseTrade(50)).await;
    assert!(preview.notes[0].starts_with("Ann is deleted, with 3,000 Zen."), "{preview:?}");
}

async fn an_edit_or_a_new_name_changes_nothing_else(mut f: Fixture) {
    let id = f.ann.character.id;
    let parse = |fields: &[(&str, &'static str)]| {
        Edit::parse(&GAME.data, |name| {
            fields.iter().find(|field| field.0 == name).map_or("", |field| field.1)
        })
    };
    let edit = |fields: &[(&str, &'static str)]| Request::EditCharacter(id, parse(fields).unwrap());
    assert!(parse(&[("level", "0")]).unwrap_err().starts_with("level: "));
    f.refuses(edit(&[("level", "1")]), "Nothing of Ann would change").await;
    f.refuses(edit(&[("command", "9")]), "has no command").await;
    f.refuses(edit(&[("map", "11")]), "only for events").await;
    let flying_elf = f.preview(&edit(&[("class", "fairy elf"), ("map", "Icarus")])).await;
    assert_eq!(flying_elf.steps[0], "Change the class of Ann from Dark Knight to Fairy Elf.");
    assert!(flying_elf.notes.concat().contains("Icarus asks for certain gear"));

    let request = edit(&[("level", "60"), ("agility", "300"), ("map", "Noria")]);
    advance(&mut f, 40).await;
    let approval = approval(&f.preview(&request).await);
    advance(&mut f, 50).await;
    let mut expected = f.character(ANN).await;
    assert!(matches!(f.attempt(&request, &approval).await, Verdict::Done(_)), "playing on spoils no preview");
    f.refuses(Request::RenameCharacter(id, name("BOB")), "Another character is called").await;
    f.refuses(Request::RenameCharacter(id, name("a b")), "3 to 10 letters").await;
    f.undo(Request::RenameCharacter(id, name("Anna"))).await;

    let edited = f.character(ANN).await;
    assert_ne!(edited.character.tile, expected.character.tile);
    expected.character.tile = edited.character.tile;
    expected.character.map = MapId(3);
    expected.character.name = name("Anna");
    expected.character.level = 60;
    expected.character.experience = experience_for_level(60);
    expected.character.points = 50;
    expected.character.attributes[1] = 300;
    assert_eq!(edited, expected);
    assert_eq!(f.store.best_scores(RESETS, 9).await.unwrap(), [("Anna".into(), 50)]);
    assert!(f.channel.create_character(&knight(&f, 7, BOB, 1, "Ann")).await.unwrap());
}

async fn a_backup_restores_what_was_destroyed_and_nothing_that_changed_hands(mut f: Fixture) {
    let [ann, bob] = f.places();
    let id = f.ann.character.id;
    f.move_items(&[1, 2, 3, 4, 5].map(armor), (Place::Mint, ann), Reason::Loot).await;
    f.move_items(&[potions(6)], (Place::Mint, ann), Reason::Loot).await;
    f.pay(1050, (Place::Mint, ann), Reason::Loot).await;
    f.pay(50, (ann, bob), trade(49)).await;
    advance(&mut f, 50).await;
    let then = f.anns_account().await;
    let file = f.folder.path().join("monday.db");
    f.store.back_up(&file).await.unwrap();

    advance(&mut f, 80).await;
    f.move_items(&[armor(1), armor(2)], (ann, bob), trade(50)).await;
    f.move_items(&[armor(2)], (bob, Place::Mint), Reason::Sale).await;
    f.move_items(&[armor(3)], (ann, Place::Mint), Reason::Sale).await;
    f.move_items(&[armor(4)], (ann, Place::Mint), Reason::Mix).await;
    f.move_items(
        &[Item { state: ItemState { level: 0, ..armor(5).state }, ..armor(5) }],
        (ann, ann),
        Reason::Jewel,
    )
    .await;
    f.move_items(&[potions(6)], (ann, Place::Mint), Reason::Merged).await;
    f.move_items(&[armor(7)], (Place::Mint, ann), Reason::Loot).await;
    f.pay(300, (ann, bob), trade(50)).await;
    f.pay(700, (ann, Place::Mint), Reason::Purchase).await;

    let person = f.store.person_called("ANN").await.unwrap().unwrap();
    let request = Request::RestoreCharacter(Box::new(BackedUpCharacter::read(&file, person).await.unwrap()));
    let obstacles = f.undo(request.clone()).await.obstacles;
    let causes = [
        "300 of its 1,000 Zen",
        "is with Bob now",
        "changed hands before it was sold",
        "in a mix",
        "(item 6) is not",
    ];
    assert!(
        obstacles.len() == 5 && causes.iter().zip(&obstacles).all(|(cause, it)| it.contains(cause)),
        "{obstacles:?}"
    );
    // Doing it again adds nothing.
    f.undo(request.clone()).await;
    let now = f.anns_account().await;
    let character =
        devias_world::characters::Character { zen: Zen(700), ..then.characters[0].character.clone() };
    assert_eq!((&now.characters[0].character, &now.states), (&character, &then.states));
    let armors =
        now.characters[0].items.iter().map(|placed| placed.item).filter(|item| item.state.kind == ARMOR);
    assert_eq!(Vec::from_iter(armors), [armor(5), armor(7)]);
    assert_eq!(f.delivered(ANN).await, (0, vec![3]));
    assert_eq!(f.store.best_scores(RESETS, 9).await.unwrap(), [("Ann".into(), 50)]);

    delete(&mut f, id, 0).await;
    f.refuses(request.clone(), "Bring it back first").await;
    f.store.edit("UPDATE deleted_characters SET kept_until = 1").await;
    f.undo(request.clone()).await;
    assert_eq!(f.character(ANN).await.character, character);
    assert_eq!(
        f.delivered(ANN).await.1.len(),
        2 + f.ann.items.len(),
        "armors 3 and 5, and what she began with"
    );

    // Once the ledger has forgotten the trade, it cannot tell whether the Zen changed hands.
    while f.store.roll_up_ledger(Timestamp::now() + SignedDuration::from_hours(1)).await.unwrap() {}
    assert!(f.undo(request.clone()).await.obstacles[0].contains("Its 1,000 Zen are not restored"));
    assert_eq!(
        (f.character(ANN).await.character.zen, f.store.count("items WHERE id = 2").await),
        (Zen(700), 0)
    );
    f.store.edit("UPDATE accounts SET name = 'other' WHERE id = 1").await;
    f.refuses(request, "a backup of another server").await;
}

/// A server may be upgraded within a character's week. If this fails, give the new field `#[serde(default)]`.
#[test]
fn a_character_that_an_earlier_release_has_kept_can_be_read() {
    let json = r#"{"scores": [["resets", 3]], "whole": {
        "states": [{"owner": {"Character": [1, 7]}, "key": "resets", "version": 1, "json": "3"}],
        "record": {
            "character": {"id": 7, "account": 1, "slot": 0, "name": "Ann", "class": 4, "level": 50, "best_level": 0,
                "experience": 9, "points": 5, "attributes": [28, 20, 25, 10, 0], "zen": 900, "map": 0,
                "tile": {"x": 130, "y": 131}, "facing": 2, "keys": [1], "skills": [44], "fruit_points": [0, 0],
                "vitals": {"health": 1, "mana": 2, "shield": 3, "ability": 4}, "sentence": {"secs": 0, "nanos": 0},
                "quests": {"done": [0], "begun": null, "kills": []}},
            "items": [{"storage": 0, "slot": 40, "item": {"id": 1, "state": {"kind": {"group": 0, "number": 300},
                "level": 9, "durability": 77, "skill": true, "luck": false, "option": 3, "option_kind": 2,
                "excellent": 33}}}]}}}"#;
    let copy: deleted_characters::CharacterCopy = serde_json::from_str(json).unwrap();
    let state = ItemState {
        ancient: None,
        harmony: None,
        guardian: false,
        sockets: Sockets::default(),
        pet_experience: 0,
        ..sword(1).state
    };
    assert_eq!(
        (copy.whole.record.character.zen, copy.whole.record.items),
        (Zen(900), vec![in_bag(Item { state, ..sword(1) })])
    );
}

async fn zen_is_not_restored_from_a_backup_whose_payments_were_set_back(mut f: Fixture) {
    let [ann, bob] = f.places();
    f.pay(1000, (Place::Mint, bob), Reason::Loot).await;
    f.pay(1000, (bob, ann), trade(50)).await;
    let file = f.folder.path().join("tuesday.db");
    f.store.back_up(&file).await.unwrap();
    // This is what restoring Monday's backup leaves.
    f.store.edit("DELETE FROM ledger WHERE reason = 'trade'").await;
    f.store.edit("UPDATE characters SET zen = CASE WHEN name = 'Bob' THEN 1000 ELSE 0 END").await;

    let person = f.store.person_called("Ann").await.unwrap().unwrap();
    let request = Request::RestoreCharacter(Box::new(BackedUpCharacter::read(&file, person).await.unwrap()));
    assert!(f.preview(&request).await.obstacles.concat().contains("set back to before this backup"));
}
