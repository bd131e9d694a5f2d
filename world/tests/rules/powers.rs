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

#[test]
fn a_stun_lasts_a_day_at_most() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let boss = boss_beside(&mut kit, ann);
    let victim = kit.id(ann);
    kit.act(|world| world.stun_player(boss, victim, Duration::MAX));
    let stun = kit.world().data().buffs().parse("Stun").unwrap();
    assert_eq!(kit.world().buff_time_left(victim, &stun), Some(Duration::from_hours(24)));
}

#[test]
fn calls_with_a_player_and_a_monster_who_are_gone_do_nothing() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    let monsters = [boss_beside(&mut kit, ann), boss_beside(&mut kit, ann)];
    let [here, gone] = [ann, bob].map(|client| kit.id(client));
    kit.disconnect(bob);
    kit.act(|world| world.remove_monster(monsters[0]));
    kit.wait_seconds(1);
    assert!(kit.world().player(gone).is_none());
    let half = devias_world::Chance::new(0.5);
    let jewel = kit.world().data().items.fresh(BLESS, 0);
    kit.act(|world| {
        for (monster, player) in [(monsters[0], here), (monsters[0], gone), (monsters[1], gone)] {
            world.show_skill(monster, 1, Some(player));
            assert_eq!(world.strike_player(monster, player, &Strike::default()), 0);
            assert_eq!(world.damage_share(monster, player), 0.0);
            world.stun_player(monster, player, Duration::from_secs(5));
        }
        let monster = monsters[0];
        assert!(world.strike_area(monster, HERE, 9, &Strike::default()).is_empty());
        assert!(world.players_around(Default::default(), HERE, 9).is_empty());
        assert_eq!(world.target_of(monster), None);
        world.jump_monster(monster, HERE);
        world.set_figures(monster, FIGURES);
        world.set_temper(monster, Temper::Hostile);
        world.set_monster_team(monster, None);
        world.set_monster_effect(monster, BuffId(1), true);

        assert!(!world.hurt_foe(gone, here, 5) && !world.hurt_foe(here, gone, 5));
        assert_eq!((world.drain_shield(gone, half), world.tax_of(gone, Tax::Shop)), (0, 0));
        assert!(world.lend_item(gone, jewel).is_err());
        world.set_map_team(gone, None);
        world.respawn_in(gone, HERE.around(1));
        world.lend_skills(gone, "test", &[SkillId(41)]);
        world.restore_vitals(gone, half);
        world.dispel(gone);
        world.set_disguise(gone, Some(SPIDER));
        world.set_player_effect(gone, BuffId(1), true);
        world.show_at_player(gone, ServerMessage::NoParty);
        world.take_back_lent_items(gone);
        world.collect_reserved(gone);

        let over = devias_world::SessionId(12345);
        assert!(world.check_spectator(over, here).is_err());
        world.form_party(over, &[here, gone]);
        world.lay_lent_item(over, HERE, jewel);
        world.clear_lent_items(over);
        world.move_end(over, Duration::ZERO);
        world.set_opens_in(over, Duration::ZERO);
    });
    assert!(kit.player(ann).can_move() && kit.drops(ann).is_empty());
}
