//! Curses, treats, and what gear does when its wearer is struck.

use devias_world::protocol::*;
use devias_world::stats::Stat;

use crate::*;

/// What the client took in this time.
fn blows_taken(kit: &mut Kit, client: Client, seconds: u64) -> Vec<u32> {
    kit.received(client);
    kit.wait_seconds(seconds);
    let me = kit.player(client).object();
    let taken = kit.received(client).into_iter().filter_map(|message| match message {
        ServerMessage::Hit(hit) if hit.victim == me => Some(hit.damage),
        _ => None,
    });
    taken.collect()
}

/// 3,000 energy makes it certain, and last its most of 20 seconds.
#[test]
fn a_sleeper_does_nothing_until_it_is_struck() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SUMMONER, 3000);
    let spider = brute(&mut kit, ann, SPIDER, 100);
    assert_eq!(hits(&kit.request(ann, at(219, spider))), []);
    assert_eq!(blows_taken(&mut kit, ann, 15), [0u32; 0]);
    assert!(kit.request(ann, blow_at(spider)).contains(&ServerMessage::Buff {
        id: spider,
        buff: BuffId(72),
        on: false
    }));
    assert!(!blows_taken(&mut kit, ann, 2).is_empty());
}

/// At 5,800 energy Weakness is at its limit of 73%, and Damage Reflection at its 60%.
#[test]
fn weakness_blunts_a_monster_and_reflection_hurts_it() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SUMMONER, 5800);
    let defense = kit.player(ann).sheet().whole(Stat::DEFENSE);
    let spider = brute(&mut kit, ann, SPIDER, 1000 + defense);
    assert_eq!(blows_taken(&mut kit, ann, 2)[0], 1000);
    kit.send(ann, around(221, ObjectId::NOBODY));
    assert_eq!(blows_taken(&mut kit, ann, 2)[0], 270);
    kit.send(ann, at(217, kit.player(ann).object()));
    kit.wait_seconds(2);
    let reflected = hits(&kit.received(ann))[0];
    assert_eq!((reflected.victim, reflected.damage, reflected.kind), (spider, 162, DamageKind::Reflected));
}

#[test]
fn requiem_bleeds_for_three_fifths_of_its_blow_each_second() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SUMMONER, 900);
    let spider = dummy(&mut kit, ann, SPIDER, (1, 0));
    let blow = hits(&kit.request(ann, around(224, spider)))[0].damage;
    kit.wait_seconds(10);
    assert_eq!(hits(&kit.received(ann)).iter().map(|hit| hit.damage).collect::<Vec<_>>(), [blow * 3 / 5; 4]);
}

/// 1,500 energy: half as much mana again, and 15% less life.
#[test]
fn berserker_trades_life_for_mana_and_damage() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", SUMMONER, 1500);
    let before = kit.player(ann).maximum();
    let damage = kit.player(ann).sheet().whole(Stat::MAXIMUM_CURSE);
    kit.send(ann, at(218, kit.player(ann).object()));
    let after = kit.player(ann).maximum();
    assert!(
        after.mana.abs_diff(before.mana * 3 / 2) <= 1 && after.health.abs_diff(before.health * 85 / 100) <= 1,
        "{after:?}"
    );
    assert!(kit.player(ann).sheet().whole(Stat::MAXIMUM_CURSE) > damage);
}

#[test]
fn a_poison_bull_poisons_and_an_antidote_cures() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    brute(&mut kit, ann, MonsterKind(8), 200);
    let poisoned = |on| ServerMessage::Buff { id: kit.player(ann).object(), buff: BuffId(55), on };
    let on = poisoned(true);
    let off = poisoned(false);
    let antidote = fresh(&kit, "Antidote", 0);
    kit.wait_seconds(8);
    let messages = kit.received(ann);
    assert!(messages.contains(&on));
    assert!(
        messages
            .iter()
            .any(|it| matches!(it, ServerMessage::Hit(Hit { kind: DamageKind::Poison, damage: 200, .. })))
    );
    assert!(consume(&mut kit, ann, antidote).contains(&off));
}

#[test]
fn one_treat_takes_the_place_of_another_and_ale_is_announced() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let plain = kit.player(ann).maximum();
    for (treat, health, mana) in [("Jack O'Lantern Food", 500, 0), ("Cherry Blossom Wine", 0, 700)] {
        let treat = fresh(&kit, treat, 0);
        consume(&mut kit, ann, treat);
        let now = kit.player(ann).maximum();
        assert_eq!((now.health - plain.health, now.mana - plain.mana), (health, mana));
        kit.wait_seconds(1);
    }
    let ale = fresh(&kit, "Ale", 0);
    assert!(
        consume(&mut kit, ann, ale)
            .contains(&ServerMessage::Drank { drink: 0, lasts: std::time::Duration::from_secs(80) })
    );
}

#[test]
fn the_elf_soldier_blesses_up_to_level_220() {
    let mut kit = kit();
    for (name, level, bonus) in [("Ann", 220, 45 + 73), ("Bob", 221, 0)] {
        let client = kit.join(name);
        kit.say(client, &format!("/setlevel {level}"));
        visit(&mut kit, client, "Lorencia", MonsterKind(257));
        kit.send(client, ClientMessage::SideQuest(SideQuestRequest::AskForBuff));
        assert_eq!(kit.player(client).sheet().whole(Stat::GREATER_DAMAGE), bonus);
    }
}

#[test]
fn an_excellent_weapon_gives_an_eighth_of_life_back_for_a_kill() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    kit.say(ann, "/set str 500");
    kit.say(ann, "/set agi 100");
    let kris = ItemView { excellent: 0b10, ..fresh(&kit, "Kris", 0) };
    wear(&mut kit, ann, kris, Slot::OFF_HAND);
    brute(&mut kit, ann, SPIDER, 5000);
    let full = kit.player(ann).maximum().health;
    kit.wait_until(|kit| vitals(kit, ann).health < full / 4 * 3);
    let before = vitals(&kit, ann).health;
    kit.say(ann, "/smite");
    assert_eq!(vitals(&kit, ann).health - before, full / 8);
}

#[test]
fn wings_have_special_options_and_two_kinds_of_normal_one_without_being_excellent() {
    let mut kit = kit_of_masters();
    let gains = [("Ann", 0), ("Bob", 2)].map(|(name, option_kind)| {
        // Second wings are for a Blade Knight.
        let client = caster(&mut kit, name, ClassId(6), 10);
        kit.say(client, "/setlevel 215");
        let figures = |kit: &Kit| {
            [Stat::MAXIMUM_HEALTH, Stat::MAXIMUM_DAMAGE].map(|stat| kit.player(client).sheet().whole(stat))
        };
        let before = figures(&kit);
        let plain = fresh(&kit, "Wings of Dragon", 4);
        let wings = ItemView { excellent: 1, option: 2, option_kind, ..plain };
        assert_eq!(
            kit.world().data().items.get(wings.kind).unwrap().maximum_durability(wings),
            plain.durability
        );
        wear(&mut kit, client, wings, Slot::WINGS);
        [0, 1].map(|at| figures(&kit)[at] - before[at])
    });
    assert_eq!(gains, [[50 + 4 * 5, 0], [70, 8]]);
}

/// The limit at level 10 is 4 points.
#[test]
fn fruits_add_points_up_to_their_limit_and_give_them_back() {
    let mut kit = kit();
    let ann = kit.join_as("Ann", WIZARD, devias_world::Role::GameMaster);
    let fruit = fresh(&kit, "Fruits", 3);
    assert_told(&consume(&mut kit, ann, fruit), "level 10");
    kit.say(ann, "/setlevel 10");
    let eaten = (0..6)
        .filter(|_| matches!(consume(&mut kit, ann, fruit)[0], ServerMessage::AteFruit { .. }))
        .count() as u32;
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(kit.player(ann).character().attributes[0], 18 + 4);
    assert_eq!(kit.count(ann, fruit.kind), 7 - eaten);
    for _ in 0..4 {
        let slot = give(&mut kit, ann, fruit);
        kit.send(ann, ClientMessage::UseItem { slot, target: Slot(0), removes: true });
    }
    let character = kit.player(ann).character();
    assert_eq!((character.attributes[0], character.points, character.fruit_points), (18, 45 + 4, [4, 4]));
    let id = kit.id(ann);
    kit.act(|world| world.start_over(id, 0, Zen(0))).unwrap();
    assert_eq!(kit.player(ann).character().fruit_points, [0, 0]);
}
