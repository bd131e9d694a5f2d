//! `/resetstats` and `/resettree`.

use devias_world::stats::Stat;

use super::*;

const TERMS: &str = "seed-data/relearning.toml";
const TOWN: &str = "/move Devias 210 45";

/// Adds a Grand Master in a town, with 1,500,000 Zen, 300 points in its attributes and 15 in its tree.
fn customer(kit: &mut Kit) -> Client {
    let ann = master(kit, "Ann", GRAND_MASTER);
    for line in ["/setmasterlevel 20", "/setmoney 1500000", "/addstr 100", "/addene 200", TOWN] {
        kit.say(ann, line);
    }
    assert_eq!(kit.player(ann).character().attributes, [118, 18, 15, 230, 0]);
    raise(kit, ann, 325, 15);
    ann
}

#[track_caller]
fn assert_refused(kit: &mut Kit, client: Client, line: &str, words: &str) {
    let before = kit.player(client).character().clone();
    kit.expect(client, line, words);
    assert_eq!(kit.player(client).character(), &before);
}

#[test]
fn resetstats_gives_the_points_back_for_its_fee_and_is_saved_at_once() {
    let mut kit = kit_with(&[]);
    let ann = customer(&mut kit);
    let replies = kit.say(ann, "/resetstats");
    assert_told(&replies, "Points given back: 300.");
    assert!(replies.iter().any(|reply| matches!(reply, ServerMessage::EnteredWorld(_))));
    kit.crash();
    let ann = kit.return_as(ann);
    let character = kit.player(ann).character();
    assert_eq!((character.attributes, character.points), ([18, 18, 15, 30, 0], 399 * 5));
    assert_eq!((character.zen, character.map, character.mastery.spent()), (Zen(500_000), LORENCIA, 15));
    assert_refused(&mut kit, ann, "/resetstats", "You have spent no points");
}

#[test]
fn resettree_gives_the_points_back_and_ends_the_effects() {
    let mut kit = kit_with(&[]);
    let ann = customer(&mut kit);
    let rate = kit.player(ann).sheet().get(Stat::ATTACK_RATE);
    let news = master_news(kit.say(ann, "/resettree"));
    assert!(
        matches!(&news[..], [Master::Sheet { level: 20, points: 20, .. }, Master::Tree(tree)] if tree.is_empty())
    );
    assert_eq!((rate - kit.player(ann).sheet().get(Stat::ATTACK_RATE)).round(), 3495.0);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((mastery(&kit, ann).points, kit.player(ann).character().zen), (20, Zen(500_000)));
    assert_refused(&mut kit, ann, "/resettree", "You have spent no points");
}

#[test]
fn resettree_brings_the_ordinary_skill_back_and_ends_a_strengthened_buff() {
    let mut kit = kit_of_masters();
    let ann = master(&mut kit, "Ann", HIGH_ELF);
    for line in ["/setmasterlevel 100", "/setmoney 1000000", "/set ene 700"] {
        kit.say(ann, line);
    }
    learn(&mut kit, ann, 420, 20);
    kit.send(ann, at(420, kit.player(ann).object()));
    kit.say(ann, TOWN);
    assert!(kit.player(ann).sheet().get(Stat::GREATER_DAMAGE) > 140.0);
    let replies = kit.say(ann, "/resettree");
    assert!(
        replies.iter().any(|reply| matches!(reply, ServerMessage::SkillGained { skill: SkillId(28), .. }))
    );
    assert_eq!(kit.player(ann).sheet().get(Stat::GREATER_DAMAGE), 0.0);
}

#[test]
fn a_refusal_names_its_cause_and_takes_nothing() {
    for line in ["/resetstats", "/resettree"] {
        let mut kit = kit_with(&[]);
        let ann = customer(&mut kit);
        kit.say(ann, "/setmoney 999999");
        assert_refused(&mut kit, ann, line, "1,000,000 Zen");
        kit.say(ann, "/setmoney 1000000");
        kit.say(ann, "/move Silent Map 100 100");
        assert_refused(&mut kit, ann, line, "Go to a safe zone first.");
        kit.go_to_npc(ann, CHAOS_GOBLIN);
        kit.talk_to(ann, CHAOS_GOBLIN);
        assert_refused(&mut kit, ann, line, "now");
    }
}

#[test]
fn gear_that_needs_the_spent_points_must_come_off_first() {
    let mut kit = kit_with(&[]);
    let ann = customer(&mut kit);
    let armor = fresh(&kit, "Sphinx Armor", 0);
    wear(&mut kit, ann, armor, Slot::ARMOR[1]);
    assert_refused(&mut kit, ann, "/resetstats", "Take off Sphinx Armor first.");
}

#[test]
fn an_owner_can_ask_for_an_item_and_a_level_or_switch_a_command_off() {
    let mut kit = kit_with(&[
        (TERMS, "[stats]\nenabled = true", "[stats]\nenabled = false"),
        (
            TERMS,
            "[tree]\nenabled = true\nmin_level = 1",
            "[tree]\nenabled = true\nitem = \"Jewel of Bless\"\nmin_level = 400",
        ),
    ]);
    let ann = customer(&mut kit);
    assert_refused(&mut kit, ann, "/resetstats", "not available");
    assert_refused(&mut kit, ann, "/resettree info", "1,000,000 Zen and one Jewel of Bless");
    assert_refused(&mut kit, ann, "/resettree", "You need Jewel of Bless in your bag.");
    kit.say(ann, "/item 14 13");
    kit.say(ann, "/setlevel 399");
    assert_refused(&mut kit, ann, "/resettree", "level 400");
    kit.say(ann, "/setlevel 400");
    kit.expect(ann, "/resettree", "Points given back: 15.");
    assert_eq!((kit.count(ann, BLESS), kit.store.count(BLESS)), (0, 0));
}
