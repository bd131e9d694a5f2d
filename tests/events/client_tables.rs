//! The comparison with a real client's tables. They are no part of the project, so this runs only beside `../shared`.

use std::path::Path;

use devias::world::host::client::{ClientTables, Table, TableError};
use devias::world::rand::rngs::ChaCha8Rng;
use devias::world::rand::{RngExt, SeedableRng};

use crate::*;

fn real_files() -> Option<[(Table, Vec<u8>); Table::ALL.len()]> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/reference/client/Data");
    if !data.is_dir() {
        eprintln!("skipped a comparison with the client: there is no ../shared");
        return None;
    }
    Some(Table::ALL.map(|table| (table, std::fs::read(data.join(table.paths()[0])).unwrap())))
}

fn differences(files: &[(Table, Vec<u8>)], source: &GameSource) -> Vec<String> {
    let mut tables = ClientTables::default();
    for (table, bytes) in files {
        tables.read(*table, bytes, true).unwrap();
    }
    let comparison = tables.compare(&source.load().unwrap().data, &source.all_files().unwrap());
    comparison.differences.iter().map(ToString::to_string).collect()
}

#[test]
fn the_shipped_data_agrees_with_the_client_and_accepts_nothing_in_vain() {
    let Some(files) = real_files() else { return };
    let mut source = source(&[]);
    assert_eq!(differences(&files, &source), [""; 0]);
    const ACCEPTED: &str = "seed-data/client-differences.csv";
    let rows = source.files.text(ACCEPTED).unwrap().lines().count() - 1;
    source.files.add_patch(ACCEPTED, "thing,patch\n,remove all\n");
    assert_eq!(differences(&files, &source).len(), rows);
}

#[test]
fn each_kind_of_difference_is_named_with_its_line_and_both_values() {
    let Some(files) = real_files() else { return };
    let mut source = source(&[]);
    for (path, patch) in [
        (
            "seed-data/items.csv",
            "group,number,name,width,classes,needs_energy\n0,17,Axe,1,DK BK BM,\n15,28,,,,118\n",
        ),
        ("seed-data/item-stats.csv", "item,stat,value\nKris,attack_speed_by_weapon,51\n"),
        ("seed-data/prices.csv", "item,prices\nGemstone,5\n"),
        ("seed-data/skills.csv", "skill,needs_energy,needs_command,delay\n30,90,,\n78,,150,\n62,,,-\n"),
        ("seed-data/warps.csv", "index,fee,patch\n2,1,\n3,,remove\n"),
        ("maps/57-raklion.toml", "gates = [{ gate = 288, level = 240 }, { gate = 290, patch = 'remove' }]"),
        (
            "seed-data/recipes.toml",
            "[[recipe]]\nnumber = 6\nfee = 7\nchance = '5%'\n[[recipe]]\nnumber = 30\ningredients = [{ item = 'Apple' }]",
        ),
        // The second row has another value than the server, and so accepts nothing.
        (
            "seed-data/client-differences.csv",
            "thing,field,server,client,reason\nitem 0/17,width,1,2,x\nwarp 2,fee,9,2000,x\n",
        ),
    ] {
        source.files.add_patch(path, patch);
    }
    let expected = [
        "seed-data/item-stats.csv:2: item 0/0 (Kris): attack_speed_by_weapon: the server has 51, the client 50",
        "seed-data/items.csv:2: item 0/17 (Axe): name: the server has Axe, the client Dark Breaker",
        "seed-data/items.csv:2: item 0/17 (Axe): classes: the server has DK BK BM, the client BK BM",
        "seed-data/prices.csv:2: item 14/41 (Gemstone): price: the server has 5, the client 18700",
        "seed-data/items.csv:3: item 15/28 (Scroll of Wizardry Enhance): needs_energy: the server has 118, the client 1058",
        "seed-data/skills.csv:2: skill 30 (Summon Goblin): needs_energy: the server has 90, the client 30",
        "seed-data/skills.csv:4: skill 62 (Earthshake): delay: the server has 0ms, the client 10000ms",
        "seed-data/skills.csv:3: skill 78 (Fire Scream): needs_command: the server has 150, the client 70",
        "seed-data/warps.csv:2: warp 2 (Lorencia): fee: the server has 1, the client 2000",
        "seed-data/warps.csv:1: warp 3 (Noria): entry: the server has none, the client one",
        "maps/57-raklion.toml:1: gate 288 (Raklion): level: the server has 240, the client 270",
        "maps/57-raklion.toml:1: gate 290 (Raklion): entry: the server has none, the client one",
        "seed-data/recipes.toml:2: mix 6: chance for Jewel of Creation, Jewel of Chaos: the server has 5%, the client 90%",
        "seed-data/recipes.toml:2: mix 6: fee for Jewel of Creation, Jewel of Chaos: the server has 7, the client 3000000",
        "seed-data/recipes.toml:6: mix 30: recipe for Large Healing Potion x3: the server has none, the client 30",
    ];
    assert_eq!(differences(&files, &source), expected);
}

#[test]
fn differences_in_the_master_tree_are_named() {
    let Some(files) = real_files() else { return };
    let mut source = source(&[]);
    source.files.add_patch("seed-data/master/skills.csv", "skill,needs,mana,base\n326,22 325,11,15.1\n");
    source
        .files
        .add_patch("seed-data/master/tree.csv", "skill,classes,place,patch\n327,BM,,remove\n326,BM,42,\n");
    let cyclone = "master skill 326 of the Blade Master (Cyclone Strengthener)";
    let expected = [
        "skills.csv:2: skill 326 (Cyclone Strengthener): mana: the server has 11, the client 9".to_owned(),
        format!("skills.csv:2: {cyclone}: needs: the server has 325, the client none"),
        format!("skills.csv:2: {cyclone}: figure at level 1: the server has 16.32, the client 6.32"),
        format!("tree.csv:3: {cyclone}: place: the server has 42, the client 41"),
        "tree.csv:1: master skill 327 of the Blade Master: entry: the server has none, the client one".into(),
    ];
    assert_eq!(differences(&files, &source), expected.map(|line| format!("seed-data/master/{line}")));
}

#[test]
fn a_quests_page_that_the_client_lacks_is_named() {
    let Some(files) = real_files() else { return };
    let mut source = source(&[]);
    source.files.add_patch("seed-data/side-quests.csv", "group,number,refusal\n18,1,900\n");
    let expected = "seed-data/side-quests.csv:2: quest 1 of group 18 (Spider Hunt!): refusal: the server has page 900, the client none";
    assert_eq!(differences(&files, &source), [expected]);
}

#[test]
fn noise_of_the_right_size_is_no_table_of_quests() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let noise: Vec<u8> = (0..41 * 100).map(|_| rng.random()).collect();
    let read = ClientTables::default().read(Table::Quests, &noise, true);
    assert!(matches!(read, Err(TableError::Impossible(_, "window"))), "{read:?}");
}

#[test]
fn a_damaged_table_is_refused_or_compared_but_never_panics() {
    let Some(files) = real_files() else { return };
    let game = game();
    let seed_files = source(&[]).all_files().unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (table, whole) in files {
        let mut tables = ClientTables::default();
        let short = whole.len() - 1;
        assert_eq!(tables.read(table, &whole[..short], true), Err(TableError::WrongSize(short)));
        let has_checksum = matches!(table, Table::Items | Table::Skills | Table::MasterTree);
        for _ in 0..if has_checksum { 3 } else { 30 } {
            let mut file = whole.clone();
            for _ in 0..8 {
                file[rng.random_range(0..whole.len())] ^= rng.random_range(1..=u8::MAX);
            }
            match tables.read(table, &file, true) {
                outcome if has_checksum => assert_eq!(outcome, Err(TableError::WrongChecksum)),
                Ok(()) => assert!(tables.compare(&game.data, &seed_files).values > 0),
                Err(_) => {}
            }
        }
    }
}
