//! Each third class from level 400 to master level 50, by ordinary requests alone.

use devias_world::testkit::{Adventurer, Build};

use super::*;

const GOAL: u16 = 50;

/// Returns a bot of level 400 with the skills and the gear that monsters drop, and the attributes of many resets.
fn veteran(kit: &mut Kit, class: ClassId) -> Adventurer {
    let client = kit.join_as("Ann", class, Role::GameMaster);
    kit.say(client, "/setlevel 400");
    kit.say(client, "/setmoney 100000000");
    let build = Build::usual_for(class);
    for (attribute, share) in ["str", "agi", "vit", "ene", "cmd"].into_iter().zip(build.attributes) {
        kit.say(client, &format!("/set {attribute} {}", 600 * share + 1000 * u16::from(attribute == "vit")));
    }
    let mut bot = Adventurer::new(client, build);
    bot.prepare(kit);
    let data = kit.world().data().clone();
    let mut dropping: Vec<_> = data.items.iter().filter(|item| item.random_drop).collect();
    dropping.sort_by_key(|item| std::cmp::Reverse(item.drop_level));
    for kind in dropping {
        let plain = data.items.fresh(kind.kind, if kind.is_gear() { 9 } else { 0 });
        let item = ItemView { skill: kind.is_gear() && kind.skill.is_some(), ..plain };
        if bot.can_learn(kit, item) || bot.improves(kit, item).is_some() {
            give(kit, client, item);
            bot.prepare(kit);
        }
    }
    bot
}

fn reaches_master_level_50(class: ClassId) {
    let mut kit = kit_with(&[(RULES, "experience_rate = 1", "experience_rate = 10000")]);
    let mut bot = veteran(&mut kit, class);
    let client = bot.client;
    // A new point is spent at the start of the next turn.
    while mastery(&kit, client).spent() < GOAL {
        let place = kit.place(client);
        let progress = mastery(&kit, client);
        assert!(kit.world().now().0.as_secs() < 2 * 3600, "{progress:?} at {place:?}: {:?}", bot.deeds);
        bot.level_up(&mut kit);
        kit.wait(Adventurer::TURN);
    }
    let reached = mastery(&kit, client);
    assert!(reached.level >= GOAL && reached.points == 0 && reached.skills.len() >= 5, "{reached:?}");
    assert_eq!(reached.spent(), reached.level);
    kit.wait_seconds(2);
    kit.crash();
    let client = kit.return_as(client);
    assert_eq!(mastery(&kit, client).skills, reached.skills);
}

#[test]
fn a_grand_master_reaches_master_level_50() {
    reaches_master_level_50(GRAND_MASTER);
}

#[test]
fn a_blade_master_reaches_master_level_50() {
    reaches_master_level_50(BLADE_MASTER);
}

#[test]
fn a_high_elf_reaches_master_level_50() {
    reaches_master_level_50(HIGH_ELF);
}

#[test]
fn a_duel_master_reaches_master_level_50() {
    reaches_master_level_50(DUEL_MASTER);
}

#[test]
fn a_lord_emperor_reaches_master_level_50() {
    reaches_master_level_50(LORD_EMPEROR);
}

#[test]
fn a_dimension_master_reaches_master_level_50() {
    reaches_master_level_50(DIMENSION_MASTER);
}

#[test]
fn a_fist_master_reaches_master_level_50() {
    reaches_master_level_50(FIST_MASTER);
}
