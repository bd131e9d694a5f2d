use std::time::Duration;

use devias_world::monsters::Figures;

use crate::*;

const MONDAY: MapId = MapId(69);
const FIRST_GATE: Tile = Tile::new(234, 28);
const MIDDLE_GATE: Tile = Tile::new(233, 55);

fn first_barrier(set: bool) -> ServerMessage {
    ServerMessage::TerrainChanged {
        area: Rect::new(Tile::new(232, 28), Tile::new(236, 31)),
        flags: TerrainFlags::BARRIER,
        set,
    }
}

fn timers(messages: &[ServerMessage]) -> Vec<(FortressPhase, u64, u8)> {
    let timer = |message: &ServerMessage| match message {
        ServerMessage::FortressTimer { phase, left, monsters } => Some((*phase, left.as_secs(), *monsters)),
        _ => None,
    };
    messages.iter().filter_map(timer).collect()
}

fn can_be_hurt(kit: &Kit, client: Client, tile: Tile) -> bool {
    kit.monsters(client).find(|monster| monster.tile() == tile).unwrap().can_be_hurt()
}

fn walks(kit: &mut Kit, client: Client, from: Tile, direction: u8) -> bool {
    move_to(kit, client, MONDAY, from);
    let facing = Direction::new(direction);
    let replies = kit.request(client, ClientMessage::Walk { from, steps: vec![facing; 3], facing });
    !replies.iter().any(|message| matches!(message, ServerMessage::Placed { .. }))
}

#[test]
fn the_timer_is_sent_every_second() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    kit.wait_seconds(62);
    let mut shown = timers(&kit.received(ann));
    shown.dedup();
    let standby = (1..60).rev().map(|left| (FortressPhase::Standby, left, 0));
    assert_eq!(
        shown,
        standby.chain([600, 599, 598].map(|left| (FortressPhase::Fight, left, 7))).collect::<Vec<_>>()
    );
}

#[test]
fn gates_can_be_broken_in_their_turn_and_hold_without_terrain() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    let gates = |kit: &Kit| [FIRST_GATE, MIDDLE_GATE].map(|tile| can_be_hurt(kit, ann, tile));
    assert_eq!(gates(&kit), [false, false]);
    assert!(!walks(&mut kit, ann, Tile::new(234, 27), 5), "through the shut gate");
    assert!(!walks(&mut kit, ann, Tile::new(234, 16), 1), "out of the zone");
    kit.wait_seconds(60);
    assert_eq!(gates(&kit), [true, false]);
    kill(&mut kit, ann, is_guard);
    assert_eq!(gates(&kit), [true, true]);

    kill(&mut kit, ann, |kind| kind.0 == 525);
    assert!(kit.received(ann).contains(&first_barrier(false)));
    assert!(walks(&mut kit, ann, Tile::new(234, 27), 5));
}

#[test]
fn every_arrival_is_told_of_all_barriers_shut_or_open() {
    let mut kit = kit();
    let [ann] = ticket_holders(&mut kit, ["Ann"], ORDER);
    let barriers = |messages: &[ServerMessage]| {
        messages.iter().filter(|it| matches!(it, ServerMessage::TerrainChanged { .. })).count()
    };
    let arrival = enter(&mut kit, ann);
    assert!(barriers(&arrival) == 7 && arrival.contains(&first_barrier(true)));
    kit.wait_seconds(60);
    kill(&mut kit, ann, |kind| kind.0 == 525);
    let arrival = move_to(&mut kit, ann, MONDAY, Tile::new(232, 16));
    assert!(barriers(&arrival) == 7 && arrival.contains(&first_barrier(false)));
}

#[test]
fn the_portal_opens_as_soon_as_the_zone_is_clear() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    kit.wait_seconds(60);
    let refusal = take_portal(&mut kit, ann);
    assert_eq!(entries(&refusal), [FortressEntry::ZoneInProgress]);
    assert!(
        refusal.iter().any(|message| matches!(message, ServerMessage::MapChanged { .. })),
        "the client is frozen until then"
    );
    assert_eq!(Rect::new(Tile::new(209, 80), Tile::new(211, 82)).distance(kit.place(ann).1), 1);

    kill(&mut kit, ann, is_guard);
    assert_eq!(outcomes(&kit.received(ann)), [FortressOutcome::ZoneCleared]);
    take_portal(&mut kit, ann);
    assert!(Rect::new(Tile::new(202, 24), Tile::new(203, 27)).contains(kit.place(ann).1));
}

#[test]
fn a_setting_keeps_the_portal_shut_until_the_timer_ends() {
    let mut kit = kit_with(&[(DAYS, "portal_opens = \"when_cleared\"", "portal_opens = \"after_timer\"")]);
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    kit.wait_seconds(60);
    kill(&mut kit, ann, is_guard);
    kit.wait_seconds(599);
    assert_eq!(entries(&take_portal(&mut kit, ann)), [FortressEntry::ZoneInProgress]);
    kit.wait_seconds(1);
    assert!(matches!(entries(&take_portal(&mut kit, ann))[..], [FortressEntry::Entered { zone: 2, .. }]));
}

#[test]
fn traps_strike_without_being_shown() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    kit.say(ann, "/set agi 1");
    kit.wait_seconds(60);
    let mut seen = move_to(&mut kit, ann, MONDAY, Tile::new(220, 78));
    kit.wait_seconds(5);
    seen.extend(kit.received(ann));
    let traps: Vec<_> =
        kit.monsters(ann).filter(|monster| monster.kind().0 == 523).map(|trap| trap.object()).collect();
    assert_eq!(traps.len(), 12);
    assert!(seen.iter().any(|message| matches!(message, ServerMessage::Hit(Hit { damage: 100..=416, .. }))));
    assert!(!seen.iter().any(|message| match message {
        ServerMessage::MonstersAppear(monsters) => monsters.iter().any(|monster| traps.contains(&monster.id)),
        ServerMessage::Animated { id, .. } => traps.contains(id),
        _ => false,
    }));
}

#[test]
fn monsters_scale_to_the_highest_level_in_the_party() {
    for (level, monster_level, health, damage, defense, gate) in [
        (100, 54, 40_000, (360, 400), 140, 19_200),
        (190, 63, 77_500, (544, 605), 238, 37_200),
        (191, 64, 81_250, (553, 615), 245, 39_000),
        (400, 105, 200_000, (855, 950), 385, 96_000),
    ] {
        let mut kit = kit_at("2027-01-10T12:00");
        let [ann, bob] = ticket_holders(&mut kit, ["Ann", "Bob"], SECROMICON);
        kit.say(ann, "/setlevel 15");
        kit.say(bob, &format!("/setlevel {level}"));
        for client in [ann, bob] {
            _ = enter(&mut kit, client);
        }
        assert_eq!(kit.nearest(ann, MonsterKind(528)).figures().health, gate);
        reach_boss(&mut kit, &[ann, bob]);
        let gaion = kit.nearest(ann, MonsterKind(504)).figures();
        assert_eq!(
            gaion,
            Figures {
                level: monster_level,
                health,
                min_damage: damage.0,
                max_damage: damage.1,
                defense,
                ..gaion
            }
        );
    }
}

#[test]
fn leaders_use_special_attacks_and_medics_heal() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    kit.wait_seconds(60);
    let quartermaster = |kit: &Kit| kit.nearest(ann, MonsterKind(512)).health();
    kit.say(ann, "/set str 16000");
    let tile = Tile::new(232, 46);
    let target = kit.nearest(ann, MonsterKind(512)).object();
    move_to(&mut kit, ann, MONDAY, tile);
    for _ in 0..3 {
        kit.send(ann, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
        kit.wait(Duration::from_millis(200));
    }
    let wounded = quartermaster(&kit);
    kit.wait_seconds(30);
    let healed = quartermaster(&kit) - wounded;
    assert!(
        healed > 0 && (healed.is_multiple_of(416) || wounded + healed == 20_800),
        "{healed} is not made of 2% of 20,800"
    );
    let special = |message: &ServerMessage| matches!(message, ServerMessage::SpecialAttack { animation: 47 | 48, attacker, .. } if *attacker == target);
    assert!(kit.received(ann).iter().any(special));
}

#[test]
fn without_terrain_nobody_walks_round_a_gate() {
    let mut kit = kit();
    let [ann] = run_of(&mut kit, ["Ann"], ORDER);
    // Along the zone's edge, well clear of the barriers, which end at y = 31 and y = 58.
    let furthest = |kit: &mut Kit| {
        move_to(kit, ann, MapId(69), Tile::new(243, 20));
        let facing = Direction::new(5);
        for _ in 0..45 {
            kit.send(ann, ClientMessage::Walk { from: kit.place(ann).1, steps: vec![facing], facing });
            kit.wait(std::time::Duration::from_millis(500));
        }
        kit.place(ann).1.y
    };
    assert_eq!(furthest(&mut kit), 31);
    kit.wait_seconds(40);
    let first_gate = zones(&kit, ann)[0].gates[0].tile;
    assert_eq!(kit.kill(ann, 1, |monster| monster.tile() == first_gate), 1);
    assert_eq!(furthest(&mut kit), 58);
}

#[test]
fn every_gate_closes_a_part_and_the_last_closes_the_portal() {
    let game = game();
    for (definition, day) in game.data.mini_games_of::<Day>() {
        let map = game.data.maps.get(definition.venue.as_ref().unwrap().map).unwrap();
        for zone in &day.layout.zones {
            let parts: Vec<Rect> = zone.gates.iter().map(|gate| gate.closes.unwrap()).collect();
            let portal = map.gates.iter().find(|gate| Some(gate.id) == zone.portal);
            assert!(
                portal.is_none_or(|portal| portal
                    .area
                    .tiles()
                    .all(|tile| parts.last().unwrap().contains(tile)))
            );
        }
    }
}
