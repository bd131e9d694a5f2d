//! Each class from level 1, by ordinary requests alone.

use devias_world::Role;
use devias_world::protocol::ClassId;
use devias_world::testkit::{Adventurer, Build};

use crate::*;

const GOAL: u16 = 200;
const EARLY_SCROLLS: &str = r#"[[drop]]
chance = "5%"
items = ["Scroll of FireBurst"]

[[drop]]
chance = "5%"
items = ["Increase Block Parchment"]

[[drop]]"#;

fn levels_up(class: u8) {
    let raised = edited(&[
        ("seed-data/rules.toml", "experience = 1", "experience = 2000"),
        ("seed-data/rules.toml", "zen = 1", "zen = 500"),
        ("seed-data/rules.toml", "drops = 1", "drops = 2"),
        // No shop has a skill for these two classes, and monsters below level 70 drop none.
        ("seed-data/drops.toml", "[[drop]]", EARLY_SCROLLS),
        ("seed-data/classes.csv", "yes,220,", "yes,,"),
        ("seed-data/classes.csv", "yes,250,", "yes,,"),
        ("seed-data/classes.csv", "yes,150,", "yes,,"),
    ]);
    let mut kit = Kit::new(raised.load().unwrap());
    let client = kit.join_as("Ann", ClassId(class), Role::Player);
    let mut bot = Adventurer::new(client, Build::usual_for(ClassId(class)));
    let has_done_it_all = |kit: &Kit, bot: &Adventurer| {
        let player = kit.player(client);
        let deeds = &bot.deeds;
        let learnt = &player.character().skills;
        player.level() >= GOAL && learnt.iter().any(|skill| deeds.skills_cast.contains(skill))
    };
    while !has_done_it_all(&kit, &bot) {
        let level = kit.player(client).level();
        let place = kit.place(client);
        assert!(kit.world().now().0.as_secs() < 4 * 3600, "level {level} at {place:?}: {:?}", bot.deeds);
        bot.level_up(&mut kit);
        kit.wait(Adventurer::TURN);
    }
    let deeds = &bot.deeds;
    assert!(deeds.bought > 0 && deeds.sold > 0 && deeds.looted > 0 && deeds.equipped >= 4, "{deeds:?}");
}

#[test]
fn a_dark_wizard_levels_up() {
    levels_up(0);
}

#[test]
fn a_dark_knight_levels_up() {
    levels_up(4);
}

#[test]
fn a_fairy_elf_levels_up() {
    levels_up(8);
}

#[test]
fn a_magic_gladiator_levels_up() {
    levels_up(12);
}

#[test]
fn a_dark_lord_levels_up() {
    levels_up(16);
}

#[test]
fn a_summoner_levels_up() {
    levels_up(20);
}

#[test]
fn a_rage_fighter_levels_up() {
    levels_up(24);
}
