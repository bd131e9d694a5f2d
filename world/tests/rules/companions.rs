//! The elf's summons and the Dark Lord's raven.

use devias_world::protocol::*;

use crate::*;

fn summons(messages: &[ServerMessage]) -> Vec<(u16, ObjectId)> {
    let appeared = messages.iter().filter_map(|message| match message {
        ServerMessage::SummonAppears { monster, .. } => Some((monster.kind.0, monster.id)),
        _ => None,
    });
    appeared.collect()
}

/// With an Assassin, from an Orb of Summoning +2.
fn summoner(kit: &mut Kit) -> (Client, ObjectId) {
    let elf = caster(kit, "Elf", ELF, 400);
    let orb = fresh(kit, "Orb of Summoning", 2);
    consume(kit, elf, orb);
    let replies = kit.request(elf, at(32, kit.player(elf).object()));
    let [(21, assassin)] = summons(&replies)[..] else { panic!("{replies:?}") };
    assert!(replies.contains(&ServerMessage::SummonHealth(100)));
    (elf, assassin)
}

#[test]
fn a_summon_kills_for_its_owner_and_cannot_be_killed_by_players() {
    let mut kit = kit();
    let (elf, assassin) = summoner(&mut kit);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    assert_eq!(kit.request(bob, blow_at(assassin)), []);
    assert_eq!(kit.say(bob, "/smite"), []);
    let before = kit.player(elf).character().experience;
    kit.say(elf, "/createmonster Lich");
    kit.wait_until(|kit| kit.player(elf).character().experience > before);
    assert_eq!(kit.monsters(elf).count(), 0);
}

#[test]
fn a_summon_draws_the_blows_can_be_healed_and_dies() {
    let mut kit = kit();
    let (elf, assassin) = summoner(&mut kit);
    read(&mut kit, elf, 12, 8);
    let spider = brute(&mut kit, elf, SPIDER, 33 + 400);
    while !kit.received(elf).contains(&ServerMessage::SummonHealth(50)) {
        kit.wait(std::time::Duration::from_millis(250));
    }
    // 85 of its 800.
    assert!(kit.request(elf, at(26, assassin)).contains(&ServerMessage::SummonHealth(61)));
    kit.wait_seconds(5);
    let later = kit.received(elf);
    assert!(
        later.contains(&ServerMessage::Killed { victim: assassin, killer: spider })
            && later.contains(&ServerMessage::SummonHealth(0))
    );
    assert_eq!(summons(&kit.say(elf, "/move Noria 180 105")), []);
}

#[test]
fn a_summon_follows_to_other_maps_and_goes_with_a_second_cast_or_a_logout() {
    let mut kit = kit();
    let (elf, assassin) = summoner(&mut kit);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    let gone = |kit: &mut Kit, id| kit.received(bob).contains(&ServerMessage::Disappear(vec![id]));
    assert_eq!(summons(&kit.say(elf, "/move Noria 180 105")).len(), 1);
    assert!(gone(&mut kit, assassin));
    let [(_, again)] = summons(&kit.say(elf, "/move Silent Map 100 100"))[..] else { panic!() };
    let cast = at(32, kit.player(elf).object());
    assert!(
        kit.request(elf, cast.clone()).contains(&ServerMessage::SummonHealth(0)) && gone(&mut kit, again)
    );
    let [(_, last)] = summons(&kit.request(elf, cast))[..] else { panic!() };
    kit.disconnect(elf);
    assert!(gone(&mut kit, last));
    kit.wait_seconds(10);
}

/// At 200 command a raven does 220 to 265, every 1.26 seconds.
#[test]
fn a_raven_attacks_as_it_is_told() {
    let mut kit = kit();
    let lord = caster(&mut kit, "Lord", LORD, 10);
    kit.say(lord, "/set cmd 200");
    let gate = dummy(&mut kit, lord, GATE, (5, 0));
    let raven = fresh(&kit, "Dark Raven", 1);
    let blows = |kit: &mut Kit, order| {
        kit.send(lord, ClientMessage::OrderRaven { order, target: gate });
        kit.wait_seconds(13);
        hits(&kit.received(lord)).iter().filter(|hit| (220..=265).contains(&hit.damage)).count()
    };
    assert_eq!(blows(&mut kit, RavenOrder::AttackTarget), 0, "it has no raven");
    kit.send(lord, ClientMessage::Drop { slot: Slot::OFF_HAND, at: HERE });
    wear(&mut kit, lord, raven, Slot::OFF_HAND);
    assert_eq!([RavenOrder::AttackTarget, RavenOrder::Rest].map(|order| blows(&mut kit, order)), [10, 0]);
}

/// MuMain repairs these nowhere else, and closes the trainer as it closes a dialog.
#[test]
fn the_pet_trainer_restores_a_horse_and_lets_go() {
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", ClassId(16), 500);
    kit.say(ann, "/setmoney 100000000");
    kit.say(ann, "/setlevel 400");
    let horse = ItemView { durability: 0, ..fresh(&kit, "Dark Horse", 0) };
    wear(&mut kit, ann, horse, Slot::PET);
    visit(&mut kit, ann, "Lorencia", MonsterKind(226));
    let replies = kit.request(ann, ClientMessage::Repair(Some(Slot::PET)));
    assert!(replies.contains(&ServerMessage::Durability { slot: Slot::PET, durability: 255, used: false }));
    kit.send(ann, ClientMessage::CloseWindow);
    assert!(!kit.player(ann).is_busy());
}
