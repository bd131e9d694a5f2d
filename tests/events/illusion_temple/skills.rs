//! Skill points, the four skills, and fights between the teams.

use super::*;

fn cast(kit: &mut Kit, caster: Client, skill: TempleSkill, target: Client) -> Vec<ServerMessage> {
    let target = kit.player(target).object().0.to_le_bytes()[0];
    kit.request(caster, TempleRequest::Skill { skill: Some(skill), target }.into())
}

#[track_caller]
fn assert_cast(kit: &mut Kit, caster: Client, skill: TempleSkill, target: Client, points_left: u8) {
    let shown =
        Temple::SkillUsed { skill, caster: kit.player(caster).object(), target: kit.player(target).object() };
    assert_eq!(news(&cast(kit, caster, skill, target)), [shown, Temple::SkillPoints(points_left)]);
}

/// A refusal must name the caster, or its client uses no skill again.
#[track_caller]
fn assert_refused(kit: &mut Kit, caster: Client, skill: TempleSkill, target: Client, reason: &str) {
    let replies = cast(kit, caster, skill, target);
    assert_eq!(news(&replies), [Temple::SkillRefused { caster: kit.player(caster).object() }]);
    assert_told(&replies, reason);
}

fn strike(kit: &mut Kit, client: Client, victim: Client) -> Vec<ServerMessage> {
    let target = kit.player(victim).object();
    kit.request(client, ClientMessage::Hit { target, animation: 120, facing: Direction::default() })
}

fn gather(kit: &mut Kit, clients: &[Client]) {
    for client in clients {
        step_to(kit, *client, QUIET);
    }
}

#[test]
fn protection_halves_the_damage_for_15_seconds() {
    let (mut kit, [ally, _]) = fight();
    let factor = |kit: &Kit| {
        let stat = devias::world::seed::Parser::parse(&kit.world().data().stats, "damage_receive_decrement");
        kit.player(ally).sheet().get(stat.ok().unwrap())
    };
    let shown = |kit: &Kit, on| ServerMessage::Buff { id: kit.player(ally).object(), buff: BuffId(34), on };
    assert_cast(&mut kit, ally, TempleSkill::Protection, ally, 5);
    kit.wait_seconds(14);
    assert_refused(&mut kit, ally, TempleSkill::Protection, ally, "protected already");
    assert!((factor(&kit) - 0.5).abs() < 1e-6);
    kit.wait_seconds(1);
    assert!((factor(&kit) - 1.0).abs() < 1e-6);
    assert!(kit.received(ally).contains(&shown(&kit, false)));
    assert_cast(&mut kit, ally, TempleSkill::Protection, ally, 0);
    kit.wait_seconds(1);
    assert_refused(&mut kit, ally, TempleSkill::Protection, ally, "costs 5 points");
}

#[test]
fn restriction_holds_a_near_enemy_and_stops_its_bar() {
    let (mut kit, [ally, mate, foe, _]) = fight();
    let statue = kit.nearest(ally, STATUE).tile();
    for client in [mate, foe] {
        step_to(&mut kit, client, statue);
    }
    step_to(&mut kit, ally, Tile::new(statue.x - 5, statue.y));
    assert_refused(&mut kit, ally, TempleSkill::Restriction, foe, "within 3 tiles");
    step_to(&mut kit, ally, Tile::new(statue.x - 3, statue.y));
    assert_refused(&mut kit, ally, TempleSkill::Restriction, mate, "an enemy player");
    assert_cast(&mut kit, ally, TempleSkill::Restriction, foe, 5);
    assert!(news(&kit.received(foe)).iter().any(|news| matches!(news, Temple::SkillUsed { .. })));
    assert_refused(&mut kit, mate, TempleSkill::Restriction, foe, "held already");

    let from = kit.place(foe).1;
    let east = Direction::new(3);
    kit.send(foe, ClientMessage::Walk { from, steps: [east].into_iter().collect(), facing: east });
    kit.wait_seconds(14);
    assert_eq!(kit.place(foe).1, from);
    assert_told(&kit.talk_to(foe, STATUE), "until the bar is full");
    kit.wait_seconds(1);
    assert_told(&kit.talk_to(foe, STATUE), "has the relic");
}

#[test]
fn pursuit_jumps_to_the_carrier() {
    let (mut kit, [ally, foe]) = fight();
    assert_refused(&mut kit, foe, TempleSkill::Pursuit, foe, "No other player");
    take_relic(&mut kit, ally);
    assert_refused(&mut kit, ally, TempleSkill::Pursuit, ally, "No other player");
    assert_cast(&mut kit, foe, TempleSkill::Pursuit, foe, 0);
    assert_eq!(kit.place(foe).1.distance(kit.place(ally).1), 1);
}

#[test]
fn shield_burn_takes_half_of_an_enemys_shield() {
    let (mut kit, [ally, foe]) = fight();
    gather(&mut kit, &[ally, foe]);
    let shield = |kit: &Kit| kit.player(foe).character().vitals.shield;
    let before = shield(&kit);
    assert_cast(&mut kit, ally, TempleSkill::ShieldBurn, foe, 5);
    assert!(before > 1 && shield(&kit) == before - before / 2);
    // One click of the mouse makes MuMain ask twice.
    let refusal = Temple::SkillRefused { caster: kit.player(ally).object() };
    assert_eq!(cast(&mut kit, ally, TempleSkill::ShieldBurn, foe), [ServerMessage::Temple(refusal)]);
    kit.wait_seconds(1);
    assert_cast(&mut kit, ally, TempleSkill::ShieldBurn, foe, 0);
}

#[test]
fn a_skill_is_refused_outside_the_fight_and_to_the_dead() {
    let (mut kit, [ally, foe]) = fight();
    let outsider = kit.join("Outsider");
    assert_refused(&mut kit, outsider, TempleSkill::Protection, outsider, "now");
    die(&mut kit, ally);
    assert_refused(&mut kit, ally, TempleSkill::Protection, ally, "now");
    let unknown = kit.request(foe, TempleRequest::Skill { skill: None, target: 0 }.into());
    assert_eq!(news(&unknown), [Temple::SkillRefused { caster: kit.player(foe).object() }]);
    wait_for_next_phase(&mut kit, foe);
    assert_refused(&mut kit, foe, TempleSkill::Protection, foe, "now");
}

#[test]
fn kills_bring_skill_points_and_no_sentence_and_the_dead_return_to_their_camp() {
    let (mut kit, [ally, mate, foe, _]) = fight();
    kit.say(ally, "/set str 60000");
    for command in ["/set vit 25", "/set agi 20"] {
        kit.say(foe, command);
    }
    gather(&mut kit, &[ally, mate, foe]);
    assert!(!strike(&mut kit, ally, mate).iter().any(|reply| matches!(reply, ServerMessage::Hit(_))));
    let mut seen = Vec::new();
    while !kit.player(foe).is_dead() {
        kit.wait_seconds(1);
        seen = news(&strike(&mut kit, ally, foe));
    }
    assert_eq!(seen, [Temple::SkillPoints(11)]);
    assert_eq!(kit.world().standing(kit.id(ally)), Standing::Commoner);
    kit.wait_seconds(4);
    assert!(is_playing(&kit, foe) && kit.player(foe).can_act() && camps()[1].contains(kit.place(foe).1));

    kit.kill(ally, 1, |_| true);
    assert!(news(&kit.received(ally)).contains(&Temple::SkillPoints(13)));
    for _ in 0..2 {
        kit.wait_seconds(11);
        assert_eq!(kit.kill(ally, 100, |_| true), 32);
    }
    assert_eq!(news(&kit.received(ally)).pop(), Some(Temple::SkillPoints(90)));
}
