use devias_world::characters::experience_for_level;
use devias_world::protocol::*;
use devias_world::seed::Parser;

use crate::*;

/// `class-samples.csv` holds what OpenMU computes for unequipped characters.
#[test]
fn every_class_has_the_figures_of_the_samples() {
    let mut rows = include_str!("class-samples.csv").lines().map(|row| row.split(',').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let mut kit = kit();
    let mut checked = 0;
    for (number, row) in rows.enumerate() {
        let client = kit.join_as(
            &format!("Hero{number}"),
            ClassId(row[0].parse().unwrap()),
            devias_world::Role::GameMaster,
        );
        for slot in [Slot::WEAPON, Slot::OFF_HAND] {
            kit.send(client, ClientMessage::Drop { slot, at: Tile::default() });
        }
        kit.say(client, &format!("/setlevel {}", row[1]));
        for column in 2..7 {
            kit.say(client, &format!("/set {} {}", header[column], row[column]));
        }
        for (stat, expected) in header.iter().zip(&row).skip(7) {
            let found = kit.player(client).sheet().get(kit.world().data().stats.parse(stat).unwrap());
            let expected: f64 = expected.parse().unwrap();
            assert!(
                (found - expected).abs() < 0.002,
                "class {} level {}: {stat} is {found}, not {expected}",
                row[0],
                row[1]
            );
            checked += 1;
        }
    }
    assert_eq!(checked, 7 * 4 * 16);
}

#[test]
fn the_experience_table_is_the_clients() {
    let table =
        [(1, 0), (2, 100), (100, 10_585_080), (256, 171_666_000), (257, 173_680_400), (400, 3_822_148_080)];
    assert_eq!(table.map(|(level, _)| (level, experience_for_level(level))), table);
}

#[test]
fn experience_is_sent_one_level_at_a_time() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let id = kit.id(ann);
    kit.received(ann);
    kit.act(|world| world.give_experience(id, 450));
    let steps: Vec<_> = kit
        .received(ann)
        .into_iter()
        .filter_map(|message| match message {
            ServerMessage::Experience { gained, .. } => Some(format!("+{gained}")),
            ServerMessage::LevelUp { level, points, maximum, .. } => {
                Some(format!("level {level}, {points} points, {} life", maximum.health))
            }
            _ => None,
        })
        .collect();
    assert_eq!(steps, ["+100", "level 2, 5 points, 114 life", "+340", "level 3, 10 points, 116 life", "+10"]);
}

#[test]
fn experience_ends_at_the_highest_level() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let id = kit.id(ann);
    kit.act(|world| (0..2).for_each(|_| world.give_experience(id, u32::MAX)));
    let character = kit.player(ann).character();
    assert_eq!((character.level, character.experience, character.points), (400, 3_822_148_080, 399 * 5));
}

#[test]
fn points_are_spent_one_by_one_until_there_are_none() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setlevel 2");
    let mut add = |attribute| match kit.request(ann, ClientMessage::AddPoint(attribute))[0] {
        ServerMessage::PointAdded { added, maximum, .. } => added.then_some(maximum.health),
        ref other => panic!("{other:?}"),
    };
    assert_eq!(add(Attribute::Command), None, "knights have no command");
    let healths: Vec<_> = (0..6).map(|_| add(Attribute::Vitality)).collect();
    assert_eq!(healths, [Some(117), Some(120), Some(123), Some(126), Some(129), None]);
}

#[test]
fn add_spends_all_the_points_asked_for_or_none() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setlevel 400");
    let confirmed = kit.say(ann, "/add agi 30");
    assert_eq!(
        confirmed
            .iter()
            .filter(|reply| matches!(reply, ServerMessage::PointAdded { added: true, .. }))
            .count(),
        30
    );
    let anew = kit.say(ann, "/addstr 1900");
    assert!(
        anew.iter().any(|reply| matches!(reply, ServerMessage::EnteredWorld(sheet) if sheet.points == 65))
    );
    kit.say(ann, "/set ene 65500");
    for (command, refusal) in [
        ("/addvit 66", "You have 65 points"),
        ("/addvit -1", "POINTS"),
        ("/addcmd 1", "does not have that attribute"),
        ("/addene 36", "cannot pass"),
    ] {
        assert_told(&kit.say(ann, command), refusal);
    }
    let character = kit.player(ann).character();
    assert_eq!((character.attributes, character.points), ([1928, 50, 25, 65500, 0], 65));
}
