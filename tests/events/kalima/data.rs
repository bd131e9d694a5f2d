//! What owners are told of their mistakes, and what their settings do.

use super::*;

#[test]
fn a_mistake_is_named_with_its_file() {
    let mistakes = [
        (SETTINGS, "per_map = 5", "per_map = 0", "per_map"),
        (SETTINGS, "lost_map = \"Lost Map\"", "lost_map = \"Symbol of Kundun\"", "their own map"),
        (SETTINGS, "lasts = \"60s\"", "lasts = \"3s\"", "close before it has risen"),
        (FILE, "\"Gate to Kalima 1\"", "\"Spider\"", "portal"),
        (FILE, "gate = 88", "gate = 9999", "arrival gate"),
    ];
    for (file, from, to, words) in mistakes {
        let error = source(&[(file, from, to)]).load().unwrap_err().to_string();
        assert!(error.contains(file) && error.contains(words), "{error}");
    }
}

#[test]
fn check_finds_a_missing_symbol_boss_or_way_in() {
    let edits = [
        ("seed-data/drops.toml", "[\"Symbol of Kundun\"]\nitem_level = 3", "[\"Ale\"]\nitem_level = 0"),
        (FILE, "boss = \"Illusion of Kundun 2\"", "boss = \"Spider\""),
        (FILE, "map_level = 6", "map_level = 5"),
    ];
    let gaps = source(&edits).load().unwrap().gaps();
    let mut problems: Vec<_> =
        gaps.iter().filter(|gap| gap.file.ends_with("kalima.toml")).map(|gap| gap.problem.as_str()).collect();
    problems.sort_unstable();
    let expected = [
        "Lost Map +5 opens an earlier game, and never Kalima 6",
        "Lost Map +6 opens nothing",
        "Spider is not on the map Kalima 2",
        "nothing drops, sells or makes Symbol of Kundun +3",
    ];
    assert_eq!(problems.len(), expected.len(), "{problems:?}");
    assert!(problems.iter().zip(expected).all(|(found, words)| found.contains(words)), "{problems:?}");
}

#[test]
fn with_a_timetable_portals_open_only_at_its_times_and_a_kill_does_not_shut_them() {
    let times = "series = \"Kalima\"\nstarts = [\"20:01\"]\nopen_for = \"10m\"";
    let mut kit = kit_with(&[(FILE, "series = \"Kalima\"", times)]);
    let [ann, bob] = ["Ann", "Bob"].map(|name| traveller(&mut kit, name, 100));
    assert_told(&throw_map(&mut kit, ann, 1, HERE), "It opens in");
    kit.wait_seconds(62);
    throw_map(&mut kit, ann, 1, HERE);
    kit.wait_seconds(3);
    assert_eq!(kit.kill(ann, 1, |monster| monster.kind() == MonsterKind(161)), 1);
    assert_told(&throw_map(&mut kit, bob, 1, HERE), "has opened a portal");
}

#[test]
fn an_owner_can_put_those_who_log_in_again_out_of_kalima() {
    let mut kit =
        kit_with(&[("maps/24-kalima-1.toml", "underwater = true", "underwater = true\nevent_only = true")]);
    let ann = traveller(&mut kit, "Ann", 100);
    throw_map(&mut kit, ann, 1, HERE);
    kit.wait_seconds(3);
    assert_eq!((kit.place(ann).0, kit.monsters(ann).count()), (FIRST, 62));
    kit.disconnect(ann);
    let ann = kit.return_as(ann);
    assert_eq!(kit.place(ann).0, MapId(0));
}

#[test]
fn kunduns_old_name_still_works_in_patches() {
    let mut source = source(&[(FILE, "boss = \"Kundun\"", "boss = \"Illusion of Kundun 7\"")]);
    source.files.add_patch("seed-data/monsters.csv", "name,health\nIllusion of Kundun 7,77\n");
    assert_eq!(source.load().unwrap().data.monsters.get(MonsterKind(275)).unwrap().figures.health, 77);
}
