//! An owner's usual mistakes, and the one finding that names the cause of each.

use std::collections::BTreeSet;
use std::time::Duration;

use devias::world::LoadError;
use devias::world::seed::{Field, Finding};

use crate::*;

const DROPS: &str = "seed-data/drops.toml";
const GAION: &str = "seed-data/gaion/gaion.toml";
const MONSTERS: &str = "seed-data/monsters.csv";
const OPTIONS: &str = "seed-data/item-options.csv";
const RULES: &str = "seed-data/rules.toml";

fn text_of(source: &GameSource, file: &str) -> String {
    String::from_utf8(source.files.get(file).unwrap().to_vec()).unwrap()
}

fn with_file(file: &str, text: impl Into<Vec<u8>>) -> GameSource {
    let mut source = source(&[]);
    source.files.add_edited(file, text);
    source
}

fn shipped(file: &str) -> String {
    text_of(&source(&[]), file)
}

fn appended(file: &str, text: &str) -> GameSource {
    with_file(file, shipped(file) + text)
}

/// With this as the file's first group, whose chance is on line 2.
fn with_group(keys: &str) -> GameSource {
    with_file(DROPS, format!("[[drop]]\n{keys}\n{}", shipped(DROPS)))
}

/// What makes `devias check` fail: the mistakes or, if the data loads, its gaps.
fn findings(source: &GameSource) -> Vec<Finding> {
    match source.load() {
        Ok(game) => game.gaps(),
        Err(LoadError::Seed(findings)) => findings.0,
        Err(other) => panic!("{other}"),
    }
}

/// There is just one finding, and it has all these words.
#[track_caller]
fn assert_only(source: GameSource, words: &[&str]) {
    let found: Vec<_> = findings(&source).iter().map(ToString::to_string).collect();
    assert!(matches!(&found[..], [only] if words.iter().all(|part| only.contains(part))), "{found:#?}");
}

#[test]
fn a_missing_table_is_named_and_not_each_of_its_keys() {
    assert_only(
        source(&[(GAION, "otherwise = { items = [\"Imp\"] }", "")]),
        &["[[loot.source]] has no `otherwise`"],
    );
    assert_only(source(&[(GAION, "medic = ", "# ")]), &["the table [guards.medic] is missing"]);
}

#[test]
fn drops_over_100_percent_are_blamed_on_the_group_that_adds_too_much() {
    assert_only(
        with_group("chance = '40%'\nitems = ['Apple']\nmonsters = ['Gorgon']"),
        &["drops.toml:2: the chances of Gorgon's drops add up to 125.5%, of which 85.5% are"],
    );
    assert_only(
        with_group("chance = '40%'\nitems = ['Apple']\nmaps = ['Noria']"),
        &["drops.toml:2: the chances of"],
    );
    assert_only(source(&[(GAION, "\"40%\"", "\"99.5%\"")]), &["Gaion Kharein's drops add up to 100.5%"]);
    assert_only(
        source(&[(GAION, "\"0.4%\"", "\"30.4%\"")]),
        &["add up to 160.0% in the last band, where `chances_grow` multiplies them by 5"],
    );
}

#[test]
fn drops_over_100_percent_of_a_monster_on_no_map_are_a_warning() {
    let game =
        with_group("chance = '80%'\nitems = ['Apple']\nmonsters = ['Chaos Castle 13']").load().unwrap();
    assert_eq!(game.gaps(), []);
    assert!(
        matches!(&game.data.warnings[..], [only] if only.line == 2 && only.problem.contains("add up to 16"))
    );
}

#[test]
fn a_chance_of_1_is_named_and_not_all_that_it_keeps_from_dropping() {
    let found = findings(&with_group("chance = 1\nitems = ['Apple']"));
    let elsewhere = found.iter().filter(|finding| finding.file != DROPS).map(|finding| &finding.problem);
    // An event that nobody can enter any more is worth its own line.
    assert_eq!(Vec::from_iter(elsewhere), ["nothing gives Moonstone Pendant"], "{found:#?}");
    assert!(found[0].to_string().starts_with("seed-data/drops.toml:2: this chance is 100%"), "{found:#?}");
}

#[test]
fn a_key_under_the_wrong_heading_is_told_where_it_belongs() {
    assert_only(appended(RULES, "drops = 5"), &["\"drops\" does not belong in [blessing]", "into [rates]"]);
    assert_only(
        with_file(RULES, format!("experience = 100\n{}", shipped(RULES))),
        &[
            "rules.toml:1: \"experience\" stands above the heading that it belongs under; move it into [rates]",
        ],
    );
    assert_only(appended(RULES, "colour = 5"), &["unknown key \"colour\"; remove it"]);
}

#[test]
fn copies_and_misplaced_files_are_named() {
    let lorencia = "maps/00-lorencia.toml";
    let devil_square = "seed-data/mini-games/devil-square.toml";
    for (original, path, cause) in [
        (lorencia, "maps/00-lorencia - Copy.toml", "copy.toml:1: this is a copy of maps/00-lorencia.toml"),
        (devil_square, "seed-data/mini-games/devil-square (2).toml", "(2).toml:1: this is a copy of"),
        (MONSTERS, "seed-data/monsters - Cópia.csv", "cópia.csv:1: this is a copy of seed-data/monsters.csv"),
        (RULES, "seed-data/rules.toml.txt", "Windows may hide; rename it to rules.toml"),
        (GAION, "seed-data/gaion.toml", "wrong folder; move it to seed-data/gaion/gaion.toml"),
    ] {
        assert_only(with_file(path, shipped(original)), &[cause]);
    }
    for path in ["maps/lorencia.toml", "maps/0-lorencia.toml"] {
        let renamed = findings(&with_file(path, shipped(lorencia)));
        assert!(renamed.iter().all(|finding| finding.file == path), "{renamed:#?}");
        assert!(renamed[0].suggestion.starts_with("the built-in maps/00-lorencia.toml has it too"));
    }
}

#[test]
fn a_repeated_row_names_the_other_and_spoils_nothing_else() {
    let items = "seed-data/items.csv";
    let kris = shipped(items).lines().nth(1).unwrap().to_owned();
    assert_only(appended(items, &kris), &["item 0/0 is defined twice", "that on line 2"]);
}

#[test]
fn toml_that_does_not_parse_gets_the_remedy_for_its_mistake() {
    for (source, cause) in [
        (source(&[(RULES, "zen = 1", "zen = 1\nzen = 5")]), "\"zen\" is given twice; remove one"),
        (source(&[(RULES, "zen = 1", "// mine\nzen = 1")]), "start it with #"),
        (appended(DROPS, "[drop]\nchance = '1%'"), "use double brackets"),
        (appended(RULES, "path = \"C:\\mu\""), "a backslash is special"),
        (with_group("chance = '1%'\nitems = 'Apple, Ale'"), "is several values"),
    ] {
        assert_only(source, &[cause]);
    }
}

#[test]
fn a_time_may_be_in_days() {
    let hours = |text| Duration::parse(text).ok().map(|time| time.as_secs() / 3600);
    assert_eq!(
        ["30d", "1d 12h", "720h", "367d", "1mo", "-1d"].map(hours),
        [Some(720), Some(36), Some(720), None, None, None]
    );
}

#[test]
fn a_group_that_its_monsters_can_never_drop_is_a_finding() {
    let monsters = shipped(MONSTERS);
    let row = monsters.lines().find(|row| row.contains(",Golden Titan,")).unwrap();
    let place = monsters.lines().next().unwrap().split(',').position(|column| column == "drops").unwrap();
    let mut cells: Vec<_> = row.split(',').collect();
    cells[place] = "";
    assert_only(
        source(&[(MONSTERS, row, &cells.join(","))]),
        &["monsters.csv:", "Golden Titan's `drops` is empty"],
    );

    for (keys, cause) in [
        ("monsters = ['Gorgon']\nmaps = ['Lorencia']", "none of this group's `monsters` is on its `maps`"),
        ("monsters = ['Gorgon']\nmax_monster_level = 5", "within its levels"),
        ("monsters = ['Alex']", "cannot be killed"),
        ("monsters = ['Gaion Kharein']", "drops only what its [[loot.source]] says"),
    ] {
        assert_only(
            with_group(&format!("chance = '1%'\nitems = ['Apple']\n{keys}")),
            &["drops.toml:2: ", cause],
        );
    }
    assert_only(
        source(&[(GAION, "[\"Jerint\", ", "[\"Gaion Kharein\", \"Jerint\", ")]),
        &["only the first counts"],
    );
}

#[test]
fn an_empty_shop_is_a_finding() {
    let shops = "seed-data/shops.csv";
    let text = shipped(shops);
    let others: Vec<_> = text.lines().filter(|row| !row.starts_with("Alex,")).collect();
    assert_only(with_file(shops, others.join("\n")), &["Alex is a merchant, and shops.csv has nothing"]);
    // The Saucer answers for its host.
    assert_eq!(
        findings(&source(&[(MONSTERS, "Moss The Merchant,npc,,", "Moss The Merchant,npc,merchant,")])),
        []
    );
}

#[test]
fn what_lies_above_the_highest_level_is_a_finding() {
    let found = findings(&source(&[(RULES, "max_level = 400", "max_level = 300")]));
    let barred = found
        .iter()
        .filter_map(|finding| finding.problem.strip_prefix("nobody can enter ")?.split(':').next());
    let castles = ["Blood Castle 7", "Blood Castle 8", "Chaos Castle 7"];
    let squares = ["Devil Square 6", "Devil Square 7"];
    let temples = ["Illusion Temple 3", "Illusion Temple 4", "Illusion Temple 5", "Illusion Temple 6"];
    assert_eq!(Vec::from_iter(barred), [&castles[..], &squares, &temples].concat());
    for file in ["seed-data/quests.toml", "seed-data/resets/tiers.csv"] {
        assert!(
            found
                .iter()
                .any(|finding| finding.file == file && finding.problem.contains("nobody reaches level 400"))
        );
    }
}

#[test]
fn monsters_without_times_are_findings() {
    let bull = "6,100,16,20,6,28,6,,,,3,1,5,400,1600,3000,1";
    for (from, to, cause) in [
        (",400,", ",,", "Bull Fighter's `step_ms` is empty"),
        (",1600,", ",0,", "`attack_ms`"),
        (",3000,", ",3,", "`respawn_ms`"),
        (",16,", ",160,", "`min_damage` is above"),
    ] {
        assert_only(source(&[(MONSTERS, bull, &bull.replace(from, to))]), &["monsters.csv:2: ", cause]);
    }
}

/// A length of time in a shipped TOML file.
struct Time {
    file: String,
    line: usize,
    key: String,
    written: String,
}

fn shipped_times() -> Vec<Time> {
    let source = source(&[]);
    let mut times = Vec::new();
    for file in source.files.paths().into_iter().filter(|path| path.ends_with(".toml")) {
        for (line, text) in (1..).zip(text_of(&source, file).lines()) {
            let pieces: Vec<_> = text.split('"').collect();
            for pair in pieces.chunks_exact(2).filter(|pair| Duration::parse(pair[1]).is_ok()) {
                let Some(key) = pair[0].strip_suffix(" = ").and_then(|start| start.rsplit(' ').next()) else {
                    continue;
                };
                times.push(Time { file: file.into(), line, key: key.into(), written: pair[1].into() });
            }
        }
    }
    times
}

#[test]
fn every_interval_of_zero_is_a_finding() {
    // The first two are moments in a fight, and zero switches the others off.
    let may_be_zero = ["from", "until", "claim", "self_defence", "grace", "offline_time"];
    let mut unnamed = shipped_times();
    unnamed.retain(|time| !may_be_zero.contains(&time.key.as_str()));
    assert!(BTreeSet::from_iter(unnamed.iter().map(|time| &time.file)).len() >= 12);
    // The mistakes that keep the data from loading come first, and then the gaps.
    for _ in 0..2 {
        let mut source = source(&[]);
        for time in &unnamed {
            let mut lines: Vec<_> = text_of(&source, &time.file).lines().map(String::from).collect();
            let written = format!("{} = \"{}\"", time.key, time.written);
            lines[time.line - 1] = lines[time.line - 1].replace(&written, &format!("{} = \"0s\"", time.key));
            source.files.add_edited(&time.file, lines.join("\n"));
        }
        let found = findings(&source);
        unnamed.retain(|time| {
            let mut at_line =
                found.iter().filter(|finding| finding.file == time.file && finding.line == time.line);
            !at_line.any(|finding| {
                !finding.problem.starts_with('"') || finding.problem.contains(&format!("\"{}\"", time.key))
            })
        });
    }
    assert_eq!(Vec::from_iter(unnamed.iter().map(|time| (&time.file, &time.key))), []);
}

#[test]
fn a_point_that_a_spreadsheet_dropped_is_a_finding() {
    for (file, from, to) in [
        (OPTIONS, ",0.125,", ",125,"),
        ("seed-data/class-stats.csv", ",0.030303,", ",30.303,"),
        ("seed-data/doppelganger/chests.csv", ",0.0001,", ",1,"),
    ] {
        let mut source = source(&[]);
        source.files.add_patch(file, shipped(file).replacen(from, to, 1));
        assert_only(source, &[file, "by dropping its point"]);
    }
    // The owner's own figures have no built-in one to be compared with.
    assert_only(source(&[(OPTIONS, ",0.125,", ",150,")]), &["150 means 15000%", "write 0.15"]);
    assert_only(source(&[(OPTIONS, ",mul,1.02,", ",mul,1025,")]), &["write 1.025"]);
    assert_only(
        source(&[(OPTIONS, "critical_damage_chance,add,0.05", "critical_damage_chance,add,5")]),
        &["500%"],
    );
}

#[test]
fn copies_of_all_shipped_files_have_no_finding() {
    let mut source = source(&[]);
    for file in source.files.paths().into_iter().map(String::from).collect::<Vec<_>>() {
        source.files.add_edited(&file, text_of(&source, &file) + "\n");
    }
    assert_eq!(findings(&source), []);
}
