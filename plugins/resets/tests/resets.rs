//! Resets, played through the test kit.

use std::path::Path;
use std::sync::Arc;

use devias_resets::Resets;
use devias_world::GameSource;
use devias_world::protocol::*;
use devias_world::seed::SeedFiles;
use devias_world::testkit::{Client, Kit, notices};

fn source(tiers: &str) -> GameSource {
    let mut files =
        SeedFiles::built_in_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))).unwrap();
    files.keep_mini_games(&[]);
    files.add_edited("seed-data/resets/tiers.csv", format!("up_to_reset,level,fee,points\n{tiers}"));
    GameSource { files, plugins: vec![Arc::new(Resets)], ..GameSource::default() }
}

fn kit() -> Kit {
    Kit::new(source("2,100,1000,300\n3,200,5000,50").load().unwrap())
}

fn undress(kit: &mut Kit, client: Client) {
    let from = (Storage::INVENTORY, Slot::WEAPON);
    let to = (Storage::INVENTORY, Slot(39));
    kit.send(client, ClientMessage::MoveItem { from, to });
}

fn figures(kit: &Kit, client: Client) -> (u16, u16, u32, u32) {
    let character = kit.player(client).character();
    (character.level, character.attributes[0], character.points, character.zen.0)
}

#[test]
fn points_add_up_over_the_tiers_until_they_end() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    undress(&mut kit, ann);
    kit.say(ann, "/setmoney 10000");
    assert_eq!(
        notices(&kit.say(ann, "/reset info")),
        "Reset 1 takes level 100 and 1,000 Zen, and leaves you 300 points."
    );
    for (level, points, zen) in [(100, 300, 9000), (100, 600, 8000), (200, 650, 3000)] {
        kit.say(ann, &format!("/setlevel {}", level - 1));
        assert!(notices(&kit.say(ann, "/reset")).contains(&format!("takes level {level}.")));
        for command in [&format!("/setlevel {level}"), "/addstr 40", "/move Tarkan 190 60", "/reset"] {
            kit.say(ann, command);
        }
        assert_eq!((figures(&kit, ann), kit.place(ann).0), ((1, 28, points, zen), MapId(0)));
    }
    assert!(kit.store.scores.values().map(|score| score.value).eq([3]));
    kit.say(ann, "/setlevel 400");
    assert_eq!(notices(&kit.say(ann, "/reset")), "You have 3 resets, and there are no more.");
}

#[test]
fn a_refused_reset_costs_nothing_and_a_crash_keeps_all_of_one_or_none() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setlevel 100");
    kit.say(ann, "/setmoney 999");
    assert!(notices(&kit.say(ann, "/reset")).contains("Take off"));
    undress(&mut kit, ann);
    assert!(notices(&kit.say(ann, "/reset")).contains("1,000 Zen"));
    kit.say(ann, "/setmoney 1000");
    kit.wait_seconds(2);

    kit.pause_store(true);
    assert_eq!(kit.say(ann, "/reset"), []);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(figures(&kit, ann), (100, 28, 495, 1000));
    assert!(notices(&kit.say(ann, "/reset")).starts_with("That was reset 1."));
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(figures(&kit, ann), (1, 28, 300, 0));
    assert!(notices(&kit.say(ann, "/reset info")).starts_with("Reset 2 "));
}

#[test]
fn resets_give_more_points_than_a_packet_holds() {
    let mut kit = Kit::new(source("2,100,0,70000").load().unwrap());
    let ann = kit.join("Ann");
    undress(&mut kit, ann);
    for command in ["/setlevel 100", "/reset", "/setlevel 100", "/reset"] {
        kit.say(ann, command);
    }
    assert_eq!(kit.player(ann).character().points, 140_000);
}

#[test]
fn tiers_must_rise_and_their_points_must_fit_a_character() {
    let findings = source("10,400,0,100\n10,400,0,100\n20,400,0,100000000").load().err().unwrap().to_string();
    assert!(findings.contains("tiers.csv:3: the tiers do not rise"), "{findings}");
    assert!(findings.contains("tiers.csv:4: the resets up to here give 1000001000 points"), "{findings}");
}

#[test]
fn a_class_that_was_unlocked_stays_so() {
    let mut kit = Kit::new(source("1,220,0,0").load().unwrap());
    let ann = kit.join_as("Ann", ClassId(0), devias_world::Role::Player);
    let id = kit.id(ann);
    kit.act(|world| world.give_experience(id, devias_world::characters::experience_for_level(220) as u32));
    kit.say(ann, "/reset");
    assert_eq!(kit.player(ann).level(), 1);
    kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
    // The Summoner, the Magic Gladiator and the Rage Fighter.
    assert!(matches!(
        kit.request(ann, ClientMessage::ListCharacters)[..],
        [ServerMessage::Characters { unlocked: 13, .. }]
    ));
}

#[test]
fn the_client_is_told_that_it_has_level_1_again() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    undress(&mut kit, ann);
    kit.say(ann, "/setmoney 1000");
    kit.say(ann, "/setlevel 100");
    let replies = kit.say(ann, "/reset");
    assert!(replies.iter().any(|it| matches!(it, ServerMessage::LevelUp { level: 1, points: 300, .. })));
}

#[test]
fn the_character_sheet_has_the_count_of_resets() {
    let shown = |messages: &[ServerMessage]| {
        messages.iter().find_map(|message| match message {
            ServerMessage::EnteredWorld(sheet) => Some(sheet.resets),
            _ => None,
        })
    };
    let mut kit = kit();
    let mut ann = kit.join("Ann");
    undress(&mut kit, ann);
    kit.say(ann, "/setmoney 10000");
    for count in [1, 2] {
        kit.say(ann, "/setlevel 100");
        assert_eq!(shown(&kit.say(ann, "/reset")), Some(count));
        kit.crash();
        ann = kit.return_as(ann);
        assert_eq!(shown(&kit.received(ann)), Some(count));
    }
}

#[test]
fn a_grand_reset_takes_resets_and_pays_once_through_a_crash() {
    let mut source = source("9,100,0,300");
    let grand = "up_to_grand_reset,resets,level,fee,points,items\n1,2,150,700,5000,Jewel of Bless x2";
    source.files.add_patch("seed-data/resets/grand.csv", grand);
    let mut kit = Kit::new(source.load().unwrap());
    let mut ann = kit.join("Ann");
    undress(&mut kit, ann);
    let level_up = |kit: &mut Kit, ann| {
        kit.send(ann, ClientMessage::Ready);
        kit.say(ann, "/setlevel 150");
    };
    kit.say(ann, "/setmoney 1000");
    for _ in 0..3 {
        level_up(&mut kit, ann);
        kit.say(ann, "/reset");
        kit.expect(ann, "/grandreset now", "takes 2 resets and level 150");
    }
    level_up(&mut kit, ann);
    kit.expect(ann, "/grandreset", "It leaves you 5300 points.\nIt also brings: Jewel of Bless x2");
    kit.wait_seconds(5);
    for is_lost in [true, false] {
        kit.pause_store(is_lost);
        kit.say(ann, "/grandreset now");
        kit.crash();
        ann = kit.return_as(ann);
    }
    let (level, _, points, zen) = figures(&kit, ann);
    assert_eq!((level, points, zen), (1, 5300, 300));
    assert_eq!(kit.count(ann, ItemKind::new(14, 13)), 2);
    kit.expect(ann, "/reset info", "Reset 2 takes level 100 and 0 Zen, and leaves you 5600 points.");
    kit.expect(ann, "/grandreset now", "no further grand reset");
}
