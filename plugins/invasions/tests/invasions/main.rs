//! Invasions and wandering merchants, played through the test kit on the shipped data.

mod data;
mod restarts;
mod shipped;
mod wanderers;

use std::sync::Arc;

use devias_invasions::Invasions;
use devias_world::monsters::Monster;
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{Game, GameSource, MonsterId};

const LORENCIA: MapId = MapId(0);
const NORIA: MapId = MapId(3);
const RED_DRAGON: MonsterKind = MonsterKind(44);
const GOLDEN_GOBLIN: MonsterKind = MonsterKind(78);
const BERLIN: &str = "Europe/Berlin";
const OWN_FILE: &str = "seed-data/mini-games/friday.toml";

/// A boss with three goblins, on Friday at 21:00. The 8th of January 2027 is a Friday.
const FRIDAY: &str = r#"
[[game]]
id = "friday"
name = "Friday Night"
kind = "invasion"
weekdays = ["friday"]
starts = ["21:00"]
open_for = "5m"
reminders = ["1m"]
maps = ["Lorencia", "Noria"]
invaders = [{ monster = "Red Dragon", dragons = "red" }, { monster = "Golden Goblin", count = 3 }]
"#;

fn source(mini_games: &[&str]) -> GameSource {
    source_with(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."), vec![Arc::new(Invasions)], mini_games, &[])
}

/// Returns a source whose only game is [`FRIDAY`], with these replacements in its text.
fn friday_source(edits: &[(&str, &str)]) -> GameSource {
    let mut text = FRIDAY.to_owned();
    for (from, to) in edits {
        assert!(text.contains(from), "{from}");
        text = text.replace(from, to);
    }
    let mut source = source(&[]);
    source.files.add_patch(OWN_FILE, text);
    source
}

fn friday(edits: &[(&str, &str)]) -> Game {
    friday_source(edits).load().unwrap()
}

/// Starts a world on Friday at 21:00, and waits until the invaders have come.
fn invaded(game: Game) -> Kit {
    let mut kit = Kit::at(game, "2027-01-08T21:00", BERLIN, 0);
    kit.wait_seconds(3);
    kit
}

/// Returns the living monsters of a kind on all maps.
fn living(kit: &Kit, kind: MonsterKind) -> Vec<(MapId, MonsterId, &Monster)> {
    let world = kit.world();
    let mut found = Vec::new();
    for map in world.data().maps.iter() {
        let monsters = world.monsters_in(world.standing_instance(map.id).unwrap());
        let of_kind = monsters.filter(|(_, monster)| monster.kind() == kind && monster.is_alive());
        found.extend(of_kind.map(|(id, monster)| (map.id, id, monster)));
    }
    found
}

fn dragons_and_goblins(kit: &Kit) -> [usize; 2] {
    [RED_DRAGON, GOLDEN_GOBLIN].map(|kind| living(kit, kind).len())
}

/// Takes a game master to a monster of this kind and kills it. Returns what the game master was told of the kill.
fn slay(kit: &mut Kit, client: Client, kind: MonsterKind) -> String {
    let (map, id, monster) = living(kit, kind)[0];
    let tile = monster.tile();
    kit.say(client, "/set vit 60000");
    kit.say(client, "/set agi 60000");
    kit.say(client, &format!("/move {} {} {}", map.0, tile.x, tile.y));
    let killer = kit.id(client);
    assert!(kit.act(|world| world.kill_monster(id, killer)));
    notices(&kit.received(client))
}

fn skies(messages: &[ServerMessage]) -> Vec<(Dragons, bool)> {
    let sky = |message: &ServerMessage| match message {
        ServerMessage::Sky { dragons, are_flying } => Some((*dragons, *are_flying)),
        _ => None,
    };
    messages.iter().filter_map(sky).collect()
}

#[test]
fn an_invasion_is_announced_comes_to_one_map_and_leaves_at_its_end() {
    let mut kit = Kit::at(friday(&[]), "2027-01-08T20:58:50", BERLIN, 0);
    let ann = kit.join("Ann");
    kit.expect(ann, "/events", "Friday Night begins in 70 s.");
    kit.expect(ann, "/invasions", "No invasion");
    kit.wait_seconds(70);
    assert_eq!(dragons_and_goblins(&kit), [0, 0], "the notice comes first");
    kit.wait_seconds(3);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
    let map = living(&kit, RED_DRAGON)[0].0;
    assert!(living(&kit, GOLDEN_GOBLIN).iter().all(|(own, ..)| *own == map));
    let name = kit.world().data().maps.get(map).unwrap().name.clone();
    assert_eq!(
        notices(&kit.received(ann)),
        format!("Friday Night begins in 60 s.\nFriday Night has begun in {name}!")
    );
    kit.expect(ann, "/events", "Friday Night is under way.");
    kit.expect(ann, "/invasions", &format!("Monsters left: 4 in {name}."));

    kit.wait_seconds(296);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
    kit.wait_seconds(1);
    assert_eq!(dragons_and_goblins(&kit), [0, 0]);
    assert_eq!(notices(&kit.received(ann)), "Friday Night is over.");
    assert_eq!(kit.world().sessions().count(), 0);
    kit.expect(ann, "/events", "Friday Night begins in");
}

#[test]
fn each_of_the_maps_is_drawn_and_no_other_day() {
    let game = friday(&[]);
    let mut maps = std::collections::BTreeSet::new();
    let mut kit = Kit::at(game, "2027-01-07T21:00", BERLIN, 0);
    let ann = kit.join("Ann");
    kit.wait_seconds(3);
    assert_eq!(dragons_and_goblins(&kit), [0, 0], "it is Thursday");
    for _ in 0..12 {
        kit.expect(ann, "/event start friday", "has begun");
        kit.wait_seconds(3);
        kit.expect(ann, "/event start friday", "is under way");
        kit.wait_seconds(3);
        assert_eq!(dragons_and_goblins(&kit), [1, 3]);
        maps.insert(living(&kit, RED_DRAGON)[0].0);
        kit.expect(ann, "/event stop friday night", "has been stopped");
        assert_eq!(dragons_and_goblins(&kit), [0, 0]);
    }
    assert_eq!(Vec::from_iter(maps), [LORENCIA, NORIA]);
}

#[test]
fn the_killers_of_a_boss_and_of_the_last_invader_are_named() {
    let mut kit = invaded(friday(&[]));
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    assert!(!slay(&mut kit, bob, GOLDEN_GOBLIN).contains("has killed"));
    kit.received(bob);
    slay(&mut kit, ann, RED_DRAGON);
    assert!(notices(&kit.received(bob)).starts_with("Ann has killed Red Dragon in "));
    slay(&mut kit, bob, GOLDEN_GOBLIN);
    let last = slay(&mut kit, bob, GOLDEN_GOBLIN);
    assert!(last.contains("Bob has killed Golden Goblin") && last.contains("has been beaten"), "{last}");
    assert_eq!(kit.world().sessions().count(), 0);

    // The end of the session must not take the last corpse away before its loot has fallen.
    let lying = kit.drops(bob).len();
    kit.wait_seconds(1);
    assert!(kit.drops(bob).len() > lying);
}

#[test]
fn dragons_fly_for_those_on_their_map_until_the_end() {
    let mut kit = Kit::at(friday(&[("\"Lorencia\", ", "")]), "2027-01-08T20:59:59", BERLIN, 0);
    let ann = kit.join("Ann");
    let bob = kit.join("Bob");
    assert_eq!(skies(&kit.say(ann, "/move Noria 176 110")), []);
    kit.wait_seconds(4);
    assert_eq!(skies(&kit.received(ann)), [(Dragons::Red, true)]);
    assert_eq!(skies(&kit.received(bob)), []);
    assert_eq!(skies(&kit.say(bob, "/move Noria 176 110")), [(Dragons::Red, true)]);

    let dragon = living(&kit, RED_DRAGON)[0].1;
    kit.say(bob, "/move Noria 60 60");
    let victim = kit.id(bob);
    kit.act(|world| world.wound(dragon, victim, devias_world::Chance::CERTAIN));
    kit.wait_seconds(10);
    assert_eq!(skies(&kit.received(bob)), [(Dragons::Red, false), (Dragons::Red, true)]);
    assert_eq!(skies(&kit.say(ann, "/event stop friday")), [(Dragons::Red, false)]);
}

#[test]
fn a_start_during_the_last_one_brings_the_dead_back_and_doubles_nobody() {
    let mut kit = invaded(friday(&[("[\"21:00\"]", "[\"21:00\", \"21:02\"]")]));
    let ann = kit.join("Ann");
    let dragon = living(&kit, RED_DRAGON)[0].1;
    slay(&mut kit, ann, GOLDEN_GOBLIN);
    kit.disconnect(ann);
    kit.wait_seconds(120);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
    assert_eq!(living(&kit, RED_DRAGON)[0].1, dragon);
    kit.wait_seconds(296);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
    kit.wait_seconds(1);
    assert_eq!(dragons_and_goblins(&kit), [0, 0]);
}

#[test]
fn a_start_at_the_very_end_of_the_last_one_is_a_new_invasion() {
    let mut kit = invaded(friday(&[("[\"21:00\"]", "[\"21:00\", \"21:05\"]")]));
    let dragon = living(&kit, RED_DRAGON)[0].1;
    kit.wait_seconds(300);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
    assert_ne!(living(&kit, RED_DRAGON)[0].1, dragon);
}

#[test]
fn a_jump_of_the_calendar_ends_an_invasion_and_the_repeated_hour_has_none() {
    let mut kit = invaded(friday(&[]));
    let ann = kit.join("Ann");
    kit.expect(ann, "/clock 2027-01-09T12:00", "Friday Night is over");
    assert_eq!(dragons_and_goblins(&kit), [0, 0]);

    // On Sunday, 31 October 2027, Berlin has 02:59 twice.
    let game = friday(&[("[\"friday\"]", "[\"sunday\"]"), ("21:00", "02:59")]);
    let mut kit = Kit::at(game, "2027-10-31T02:58", BERLIN, 0);
    let ann = kit.join("Ann");
    kit.wait_seconds(65 * 60);
    assert_eq!(notices(&kit.received(ann)).matches("has begun").count(), 1);
}

#[test]
fn more_events_than_fit_the_log_are_on_further_pages() {
    let mut source = source(&[]);
    let game = |number| {
        FRIDAY.replace("\"friday\"\n", &format!("\"g{number}\"\n")).replace("Night", &format!("{number}"))
    };
    source.files.add_patch(OWN_FILE, (10..20).map(game).collect::<String>());
    let mut kit = Kit::new(source.load().unwrap());
    let ann = kit.join("Ann");
    let first = kit.expect(ann, "/events", "/events 2 lists more.");
    let second = notices(&kit.say(ann, "/events 2"));
    assert_eq!([&first, &second].map(|page| page.lines().count()), [4, 2]);
    let both = first + &second;
    assert!((10..20).all(|number| both.matches(&format!("Friday {number} ")).count() == 1), "{both}");
}
