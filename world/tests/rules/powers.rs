//! What plugins make bosses do.

use std::time::Duration;

use devias_world::MonsterId;
use devias_world::monsters::{Figures, NewMonster, Strike, Temper};
use devias_world::protocol::*;
use devias_world::seed::Parser;

use crate::*;

const FIGURES: Figures = Figures {
    level: 1,
    health: 1000,
    min_damage: 200,
    max_damage: 200,
    defense: 0,
    attack_rate: 2_000_000_000,
    defense_rate: 0,
};

fn boss_beside(kit: &mut Kit, client: Client) -> MonsterId {
    let instance = kit.player(client).instance();
    let mut boss = NewMonster::new(SPIDER, Tile::new(101, 100), Direction::default());
    boss.figures = Some(FIGURES);
    boss.temper = Temper::Passive;
    kit.act(|world| world.spawn_monster(instance, boss)).unwrap()
}

#[test]
fn a_strike_adds_multiplies_or_replaces_the_damage() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let boss = boss_beside(&mut kit, ann);
    let victim = kit.id(ann);
    let strike = |kit: &mut Kit, strike: Strike| kit.act(|world| world.strike_player(boss, victim, &strike));
    let plain = strike(&mut kit, Strike::default());
    assert!((150..=200).contains(&plain), "{plain}");
    assert_eq!(strike(&mut kit, Strike { added_damage: 30, ..Strike::default() }), plain + 30);
    assert_eq!(strike(&mut kit, Strike { factor: Some(2.0), ..Strike::default() }), plain * 2);
    assert_eq!(strike(&mut kit, Strike { exact_damage: Some(7), ..Strike::default() }), 7);
    kit.act(|world| world.set_figures(boss, Figures { min_damage: 210, max_damage: 210, ..FIGURES }));
    assert_eq!(strike(&mut kit, Strike::default()), plain + 10);
    kit.say(ann, "/move Lorencia 180 120");
    assert_eq!(strike(&mut kit, Strike::default()), 0);
}

#[test]
fn a_blow_on_a_far_area_poisons_and_stuns_only_those_in_it() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    let boss = boss_beside(&mut kit, ann);
    kit.say(bob, "/move Silent Map 150 100");
    let poison = kit.world().data().buffs().parse("Poison").ok().unwrap();
    let strike = Strike { ailment: Some(poison.clone()), stun: Duration::from_secs(5), ..Strike::default() };
    let struck = kit.act(|world| world.strike_area(boss, Tile::new(153, 100), 3, &strike));
    assert_eq!(struck, [kit.id(bob)]);
    assert!(kit.world().buff_time_left(kit.id(bob), &poison).is_some());
    assert!(kit.world().check_travel(kit.id(bob), LORENCIA).is_err());
    assert!(kit.world().check_travel(kit.id(ann), LORENCIA).is_ok());
    kit.wait_seconds(6);
    assert!(kit.world().check_travel(kit.id(bob), LORENCIA).is_ok());
    assert!(kit.act(|world| world.strike_area(boss, Tile::new(154, 100), 3, &strike)).is_empty());
}

#[test]
fn a_passive_boss_shows_skills_and_fights_once_its_temper_changes() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let boss = boss_beside(&mut kit, ann);
    let attacker = kit.world().monster(boss).unwrap().object();
    kit.act(|world| world.show_skill(boss, 37, None));
    kit.wait_seconds(5);
    let fall = ServerMessage::SpecialAttack { animation: 37, attacker, target: attacker };
    assert!(kit.received(ann).contains(&fall));
    assert_eq!(kit.world().target_of(boss), None);
    kit.act(|world| world.set_temper(boss, Temper::Hostile));
    kit.wait_seconds(3);
    assert_eq!(kit.world().target_of(boss), Some(kit.id(ann)));
    kit.act(|world| world.jump_monster(boss, Tile::new(120, 100)));
    assert_eq!(kit.world().target_of(boss), None);
    assert_eq!(kit.world().monster(boss).unwrap().tile(), Tile::new(120, 100));
}
