//! What `devias check` finds in data that loads.

use std::collections::BTreeMap;

use devias::world::maps::Terrain;

use crate::*;

const DAYS: &str = "seed-data/mini-games/gaion.toml";
const GAION: &str = "seed-data/gaion/gaion.toml";
const MONSTERS: &str = "seed-data/monsters.csv";

fn gaps(source: &GameSource) -> Vec<String> {
    source.load().unwrap().gaps().iter().map(ToString::to_string).collect()
}

#[track_caller]
fn assert_named(source: GameSource, expected: &[&str]) {
    let found = gaps(&source);
    for words in expected {
        assert!(found.iter().any(|gap| gap.contains(words)), "no {words:?} in {found:#?}");
    }
}

/// Without the lines that start so.
fn without(file: &str, start: &str) -> GameSource {
    let mut source = source(&[]);
    let text = String::from_utf8(source.files.get(file).unwrap().to_vec()).unwrap();
    source.files.add_edited(
        file,
        text.lines().filter(|line| !line.starts_with(start)).collect::<Vec<_>>().join("\n"),
    );
    source
}

#[test]
fn the_shipped_data_has_no_gap_and_no_warning() {
    assert_eq!((game().gaps(), game().data.warnings.clone()), (vec![], vec![]));
}

#[test]
fn no_npc_takes_scraps() {
    assert_named(
        source(&[(GAION, "npcs = [\"Adviser Jerinteu\", \"Lugard\"]", "npcs = []")]),
        &["gaion/gaion.toml:12: "],
    );
}

#[test]
fn nothing_varies_by_weekday() {
    assert_named(
        without(DAYS, "weekdays"),
        &["Tuesday's fortress can never be entered, since Monday's fortress takes"],
    );
}

#[test]
fn no_fragment_drops() {
    let lacking = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"]
        .map(|nth| format!("nothing drops, sells or makes {nth} Secromicon Fragment"));
    assert_named(without(DAYS, "fragment"), &lacking.each_ref().map(String::as_str));
}

#[test]
fn there_is_no_sunday() {
    let mut source = source(&[]);
    let text = String::from_utf8(source.files.get(DAYS).unwrap().to_vec()).unwrap();
    source.files.add_edited(DAYS, text.split("[[game]]\nid = \"gaion-sunday\"").next().unwrap());
    assert_named(
        source,
        &["Sunday has no fortress, and so no boss", "Complete Secromicon opens no fortress"],
    );
}

#[test]
fn the_entry_npcs_are_wired_to_nothing() {
    let monsters = String::from_utf8(source(&[]).files.get(MONSTERS).unwrap().to_vec()).unwrap();
    let jerint = 1 + monsters.lines().position(|line| line.contains("jerint_gaion_event_entry")).unwrap();
    assert_named(
        source(&[(MONSTERS, "jerint_gaion_event_entry", ""), (MONSTERS, "lugard_doppelganger_entry", "")]),
        &[
            &format!("monsters.csv:{jerint}: no NPC on any map opens the window jerint_gaion_event_entry"),
            "did you mean to give it to Lugard?",
        ],
    );
    assert_named(
        without("maps/02-devias.toml", "    { monster = \"Adviser"),
        &["add Adviser Jerinteu to a map's `spawns`"],
    );
    let lugard = 1 + monsters.lines().position(|line| line.contains("lugard_doppelganger_entry")).unwrap();
    let mut without_handlers = source(&[]);
    without_handlers.plugins.clear();
    without_handlers.files.keep_mini_games(&[]);
    assert_named(
        without_handlers,
        &[&format!(
            "monsters.csv:{lugard}: Lugard opens the window lugard_doppelganger_entry, which nothing"
        )],
    );
}

#[test]
fn odds_above_certainty_and_waves_after_the_end_are_named() {
    assert_named(
        source(&[("seed-data/drops.toml", "\"50%\"", "\"90%\"")]),
        &["seed-data/drops.toml:5: the chances of"],
    );
    assert_named(
        source(&[("seed-data/mini-games/devil-square.toml", "fight = \"20m\"", "fight = \"2m\"")]),
        &["a wave of Devil Square 1 is due after the fight has ended"],
    );
}

#[test]
fn ground_is_judged_by_the_terrain() {
    let with_walls = |walls: &[&str], holes: &[&str]| {
        let mut file = [vec![0x00, 0xFF, 0xFF], vec![0; 65536]].concat();
        for (areas, flag) in [(walls, 0x04), (holes, 0x00)] {
            let tiles = areas
                .iter()
                .flat_map(|area| <Rect as devias::world::seed::Field>::parse(area).unwrap().tiles());
            for tile in tiles {
                file[3 + 256 * usize::from(tile.y) + usize::from(tile.x)] = flag;
            }
        }
        GameSource {
            terrain: BTreeMap::from([(MapId(0), Terrain::from_file(&file).unwrap())]),
            ..source(&[])
        }
    };
    assert_eq!(gaps(&with_walls(&[], &[])), [""; 0]);
    assert_named(
        with_walls(&["235,13-239,13"], &[]),
        &["maps/00-lorencia.toml:11: the arrival has no walkable tile; did you mean \"2"],
    );
    assert_named(
        with_walls(&["140,117-144,121"], &["142,119"]),
        &["maps/00-lorencia.toml:8: whoever arrives at 142,119 has no way out"],
    );
    assert_named(with_walls(&["0,0-255,100"], &[]), &["the spawn area has no walkable tile"]);
}

#[test]
fn machines_and_quest_givers_must_stand_somewhere() {
    assert_named(
        source(&[(MONSTERS, "chaos_machine", "")]),
        &["no NPC on any map opens the window chaos_machine, so none of its recipes"],
    );
    assert_named(
        without("maps/02-devias.toml", "    { monster = \"Sevina"),
        &["Sevina the Priestess stands on no map"],
    );
}

#[test]
fn a_listed_item_above_its_monsters_is_named() {
    let group =
        "[[drop]]\nchance = '5%'\nmaps = ['Lorencia']\nitems = ['Apple', 'Jewel of Life']\n[[drop]]\n";
    assert_named(
        source(&[("seed-data/drops.toml", "[[drop]]\n", group)]),
        &["drops.toml:5: Jewel of Life drops from level 72"],
    );
}
