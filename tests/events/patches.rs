//! An admin's files as patches to the shipped ones, judged by what is loaded.

use devias::world::seed::{Missing, Seed, SeedFiles};

use crate::resaved::{SAVINGS, world_of};
use crate::*;

const MONSTERS: &str = "seed-data/monsters.csv";
const SHOPS: &str = "seed-data/shops.csv";
const RULES: &str = "seed-data/rules.toml";
const DROPS: &str = "seed-data/drops.toml";
const LORENCIA: &str = "maps/00-lorencia.toml";

/// A patch of every kind: changed, added and removed rows, keys, entries, lists and files.
const PATCHES: [(&str, &str); 11] = [
    (MONSTERS, "name,health,drops,notes\nBull Fighter,777,,tougher\nHound,,-,\n"),
    ("seed-data/items.csv", "group,number,name,random_drop\n0.0,00,Adaga Élfica,no\n"),
    (SHOPS, "npc,slot,item,luck,patch\nAlex,,,,remove\nAlex,0,0/1,yes,\n253,0,Jewel of Bless,,\n"),
    (
        "seed-data/class-stats.csv",
        "stat,mode,term,classes,patch\nability_recovery_absolute,add,2.5,all,add\n",
    ),
    ("seed-data/resets/tiers.csv", "up_to_reset,level,fee,points\n5,350,1000,100\n"),
    ("seed-data/jewels.csv", "item,raises,up_to,chance,patch\n,,,,remove all\nJewel of Bless,level,9,90%,\n"),
    (RULES, "[rates]\nexperience = 100\n\n[[blessing]]\nnpc = 'Elf Soldier'\npatch = 'remove'\n"),
    (DROPS, "[[drop]]\nkind = 'zen'\nchance = '40%'\n\n[[drop]]\nitems = 'Ale'\nchance = '1%'\n"),
    (LORENCIA, "spawns = [{ monster = 'Lich', patch = 'remove' }, { monster = 'Yeti', area = '9,9' }]\n"),
    ("maps/05-exile.toml", "name = 'Prison'\n"),
    (
        "seed-data/mini-games/gaion.toml",
        "[defaults.entry]\nmin_party = 2\npass = { patch = 'remove' }\n\n[[game]]\nid = 'gaion-sunday'\nname = 'Finale'\n",
    ),
];

fn patched(patches: &[(&str, &str)]) -> GameSource {
    let mut source = source(&[]);
    for (path, text) in patches {
        source.files.add_patch(path, *text);
    }
    source
}

fn mistakes(patches: &[(&str, &str)]) -> String {
    patched(patches).load().err().unwrap().to_string()
}

fn warnings(patches: &[(&str, &str)]) -> String {
    patched(patches).load().unwrap().data.warnings.iter().map(|warning| format!("{warning}\n")).collect()
}

/// Returns one column of a table as it is in force.
fn column(files: &SeedFiles, path: &str, name: &'static str) -> Vec<String> {
    let seed = Seed::new(files);
    seed.table(path, name).into_iter().map(|row| row.or_default(name)).collect()
}

#[test]
fn a_patch_changes_what_it_names_and_nothing_else() {
    let shipped = game().data;
    let source = patched(&PATCHES);
    let data = source.load().unwrap().data;
    assert_eq!(data.warnings, []);
    assert_eq!(column(&source.files, MONSTERS, "health")[..3], ["777", "140", "60"]);
    assert_eq!(column(&source.files, MONSTERS, "drops")[..3], ["1", "", "1"]);
    assert_eq!(data.monsters.iter().count(), shipped.monsters.iter().count());
    // The built-in stats and shops still call it Kris.
    assert_eq!(data.items.get(ItemKind::new(0, 0)).unwrap().name, "Adaga Élfica");

    let npcs = column(&source.files, SHOPS, "npc");
    let goods = npcs.iter().zip(column(&source.files, SHOPS, "item"));
    let of =
        |name: &str| goods.clone().filter(|(npc, _)| *npc == name).map(|(_, item)| item).collect::<Vec<_>>();
    assert_eq!(of("Alex"), ["0/1"]);
    assert_eq!(of("Potion Girl Amy")[..2], ["Jewel of Bless", "Small Healing Potion"]);
    assert_eq!(column(&source.files, "seed-data/resets/tiers.csv", "up_to_reset"), ["5", "10", "30", "50"]);
    assert_eq!(column(&source.files, "seed-data/jewels.csv", "up_to"), ["9"]);

    assert_eq!(data.drops.len(), shipped.drops.len() + 1);
    let spawned = |kind| data.maps.get(MapId(0)).unwrap().spawns.iter().any(|spawn| spawn.monster.0 == kind);
    assert_eq!([6, 19, 3].map(spawned), [false, true, true], "Lich, Yeti and Spider");
    let sunday = data.mini_games.iter().find(|game| game.id == "gaion-sunday").unwrap();
    assert_eq!((&*sunday.name, sunday.entry.min_party), ("Finale", 2));
    let monday = data.mini_games.iter().find(|game| game.id == "gaion-monday").unwrap();
    assert_eq!((monday.entry.pass, monday.entry.max_players), (None, 5));

    let summary = data.patches.iter().find(|summary| summary.path == DROPS).unwrap();
    assert_eq!([summary.changed, summary.added, summary.removed], [1, 1, 0]);
}

#[test]
fn a_whole_file_can_be_removed_or_replaced() {
    let without = patched(&[("seed-data/mini-games/poker.toml", "patch = 'remove'")]).load().unwrap();
    assert_eq!(without.data.mini_games.len(), game().data.mini_games.len() - 1);
    let only_zen = patched(&[(DROPS, "patch = 'replace'\n[[drop]]\nkind = 'zen'\nchance = '9%'")]);
    let emptied =
        patched(&[(DROPS, "[[drop]]\npatch = 'remove all'\n[[drop]]\nkind = 'zen'\nchance = '9%'")]);
    assert!(world_of(&only_zen) == world_of(&emptied) && world_of(&only_zen) != world_of(&source(&[])));
    assert!(mistakes(&[(RULES, "patch = 'remove'")]).contains("rules.toml:1: the server cannot do without"));
}

#[test]
fn what_is_in_force_can_be_put_back_and_trimmed_and_nothing_changes() {
    let source = patched(&PATCHES);
    let mut shown = source.clone();
    // All maps have one form, so the first ten stand for the others.
    let is_left_out = |path: &str| {
        path.starts_with("seed-data/keys")
            || path.ends_with(".lua")
            || path.starts_with("maps/") && path > "maps/1"
    };
    for path in source.files.paths().into_iter().filter(|path| !is_left_out(path)) {
        shown.files.add_patch(path, source.files.in_force(path).unwrap());
    }
    let mut trimmed = source.clone();
    let mut kept = 0;
    for path in shown.files.patches() {
        let patch = shown.files.trimmed(path).unwrap();
        kept += usize::from(patch.is_some());
        trimmed.files.add_patch(path, patch.unwrap_or_default());
    }
    assert_eq!(kept, source.files.patches().count());
    let world = world_of(&source);
    assert!(world_of(&shown) == world && world_of(&trimmed) == world);
    assert_eq!(shown.load().unwrap().data.warnings, []);

    let files = source.files;
    let monsters = files.in_force(MONSTERS).unwrap();
    let sources: Vec<_> = monsters.lines().take(4).map(|row| row.rsplit(',').next().unwrap()).collect();
    assert_eq!(sources, ["comes_from", "your line 2", "your line 3", "built in"]);
    assert!(files.in_force(RULES).unwrap().contains("experience = 100  # your line 2\nzen = 1\n"));
}

#[test]
fn every_kind_of_patch_loads_the_same_however_it_was_saved() {
    let source = patched(&PATCHES);
    let world = world_of(&source);
    let written_out: Vec<_> = PATCHES.iter().map(|(path, _)| source.files.in_force(path).unwrap()).collect();
    for saving in SAVINGS {
        let mut by_hand = source.clone();
        let mut exported = source.clone();
        for ((path, patch), whole) in PATCHES.iter().zip(&written_out) {
            by_hand.files.add_patch(path, saving.save(path, patch));
            exported.files.add_patch(path, saving.save(path, whole));
        }
        assert!(world_of(&by_hand) == world && world_of(&exported) == world, "{}", saving.name);
    }
}

#[test]
fn a_mistake_in_a_patch_is_named_at_its_own_line() {
    for (path, patch, finding) in [
        (
            MONSTERS,
            "name,health\nBul Fighter,5",
            ":2: there is no built-in row called \"Bul Fighter\"; did you mean",
        ),
        (MONSTERS, "monster,helth\n0,5", ":1: unknown column \"helth\"; did you mean \"health\""),
        (MONSTERS, "monster,health\n\n0,lots", ":3: health: \"lots\" is not a number"),
        (MONSTERS, "monster,health\n0,5\n0,6", ":3: this has the same monster as line 2"),
        (
            MONSTERS,
            "monster,health\n999,5",
            ":2: \"name\" has no value; give it one; nothing built in has this key",
        ),
        (MONSTERS, "monster,patch\n0,delete", ":2: patch: \"delete\" is not one of the choices"),
        (SHOPS, "npc,patch\n,remove", ":2: this does not say what to remove"),
        (
            "seed-data/potions.csv",
            "item,bonus\nSmall Complex Potion,1",
            ":2: 2 built-in rows have this item, level",
        ),
        ("seed-data/class-stats.csv", "stat,mode,term,classes\nability_recovery_absolute,add,x y,all", ":2:"),
        (RULES, "\n[rates]\nexperiance = 5", ":3: unknown key \"experiance\"; did you mean \"experience\""),
        (RULES, "[party]\nsize = { patch = 'remove' }", ":1: \"size\" has no value"),
        (
            "maps/lorencia.toml",
            "spawns = []",
            ":1: \"name\" has no value; give it one; or, to change maps/00-lorencia.toml",
        ),
        (
            "seed-data/mini-games/gaion.toml",
            "[[game]]\nid = 'gaion-sundy'",
            ":1: \"name\" has no value; give it one; nothing built in has this key",
        ),
        ("seed-data/keys.toml", "lists = []", ":1: this file is part of the server"),
    ] {
        let found = mistakes(&[(path, patch)]);
        assert!(found.contains(&format!("\n{path}{finding}")), "{found}");
    }
    // The line of a built-in row must not be mistaken for one of the patch.
    let found =
        mistakes(&[(MONSTERS, "name,patch\nAlex,remove"), (SHOPS, "npc,slot,level\nPotion Girl Amy,0,1")]);
    assert!(found.contains("seed-data/shops.csv (built in):2: npc: there is no monster \"Alex\""), "{found}");
}

#[test]
fn a_patch_that_may_not_do_what_was_meant_gets_a_warning() {
    let warps = String::from_utf8(source(&[]).files.get("seed-data/warps.csv").unwrap().into()).unwrap();
    for (patch, warning) in [
        (warps.replace("1,Arena,50,50,2000\n", ""), "leaves out 1, which stay in force"),
        (
            "index,name,gate,level,fee\n1,Arena,50,50,".into(),
            "warps.csv:2: \"fee\" is empty, so its built-in value stays",
        ),
        ("name,patch\nAreena,remove".into(), "warps.csv:2: nothing built in matches this removal"),
    ] {
        let found = warnings(&[("seed-data/warps.csv", &patch)]);
        assert!(found.contains(warning), "{found}");
    }
}

/// An admin edits a copy, a release changes the file too, and the patch must keep both.
#[test]
fn a_patch_made_from_an_edited_copy_keeps_the_edits_and_follows_the_release() {
    let mut files = SeedFiles::default();
    files.add_built_in(
        "seed-data/fish.csv",
        b"fish,price,depth,season\nCarp,5,2,all\nPike,9,3,all\nEel,8,1,all\nCod,1,1,all\n",
    );
    let original = b"fish,price,depth\nCarp,5,1\nPike,7,3\nEel,8,1\nRay,2,2\nSole,3,3\n";
    files.add_patch(
        "seed-data/fish.csv",
        "Fish;Price;Depth\nCarp;6;1\nPike;7;\nRay;2;2\nSole;4;3\nTuna;9;9\n",
    );
    let patch = files.patch_from_copy("seed-data/fish.csv", original, Missing::IsRemoved).unwrap().unwrap();
    files.add_patch("seed-data/fish.csv", patch);
    let cells = |name| column(&files, "seed-data/fish.csv", name).join(",");
    assert_eq!(
        ["fish", "price", "depth", "season"].map(cells),
        ["Carp,Pike,Cod,Sole,Tuna", "6,9,1,4,9", "2,,1,3,9", "all,all,all,,"]
    );
}

#[test]
fn a_gate_that_an_old_copy_has_moved_keeps_its_place_in_its_zone() {
    const GATES: &str = "seed-data/gaion/gates.csv";
    let mut files = source(&[]).files;
    let original = String::from_utf8(files.get(GATES).unwrap().into()).unwrap();
    files.add_patch(GATES, original.replacen(",234,28,", ",235,28,", 1));
    let patch = files.patch_from_copy(GATES, original.as_bytes(), Missing::IsRemoved).unwrap().unwrap();
    files.add_patch(GATES, patch);
    assert_eq!(column(&files, GATES, "x")[..4], ["235", "233", "216", "194"]);
}

#[test]
fn a_removal_spares_the_rows_that_share_its_key_but_not_its_other_cells() {
    const STATS: &str = "seed-data/class-stats.csv";
    let count = |files: &SeedFiles| column(files, STATS, "stat").len();
    let shipped = count(&source(&[]).files);
    for (term, removed) in [("35", 1), ("", 3)] {
        let patch = format!("stat,mode,term,classes,patch\nmaximum_health,add,{term},DK BK BM,remove");
        assert_eq!(count(&patched(&[(STATS, &patch)]).files), shipped - removed, "{term}");
    }
}

#[test]
fn each_entry_of_a_list_that_is_not_built_in_counts_as_added() {
    let bonuses = "[[bonus]]\nname = 'One'\nzen = 2\n[[bonus]]\nname = 'Two'\nzen = 3";
    let data = patched(&[("seed-data/rates.toml", bonuses)]).load().unwrap().data;
    assert_eq!(data.patches.iter().map(|summary| summary.added).sum::<usize>(), 2);
}

#[test]
fn a_default_that_every_game_overrides_gets_a_warning() {
    const INVASIONS: &str = "seed-data/mini-games/invasions.toml";
    let found = warnings(&[(INVASIONS, "[defaults]\nstarts = ['20:00']\nopen_for = '20m'")]);
    assert!(found.contains("invasions.toml:2: every [[game]] has its own \"starts\""), "{found}");
    assert!(!found.contains("open_for"), "{found}");
    let found = warnings(&[("seed-data/mini-games/devil-square.toml", "[defaults.entry]\nticket_level = 1")]);
    assert!(found.contains("devil-square.toml:2: every [[game]] has its own \"ticket_level\""), "{found}");
}

#[test]
fn every_item_name_of_the_first_release_still_finds_its_item() {
    let packed = include_bytes!("../../migrations/data-0.1.0.tar.gz");
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(&packed[..]));
    let mut entries = archive.entries().unwrap().map(Result::unwrap);
    let file = entries.find(|entry| *entry.path_bytes() == *b"seed-data/items.csv").unwrap();
    let game = game();
    let mut lost = Vec::new();
    for row in std::io::read_to_string(file).unwrap().lines().skip(1) {
        let cells: Vec<&str> = row.split(',').collect();
        let kind = ItemKind::new(cells[0].parse().unwrap(), cells[1].parse().unwrap());
        if devias::world::seed::Parser::find(&game.data.items, cells[2]) != Some(kind) {
            lost.push(cells[2].to_owned());
        }
    }
    // An old home's files are rewritten for these.
    assert_eq!(lost, ["Phantom Armor", "Phantom Pants", "Destroy Gloves", "Phantom Gloves", "Phantom Boots"]);
}

#[test]
fn a_patch_finds_a_row_by_its_former_name_or_key() {
    let source = patched(&[
        ("seed-data/items.csv", "name,durability\nPaewang Armor,7\n"),
        ("seed-data/prices.csv", "item,prices\nPacked Jewel of Bless,300\n"),
        ("seed-data/warps.csv", "index,fee\n37,1\n"),
    ]);
    let data = source.load().unwrap().data;
    assert_eq!(data.items.get(ItemKind::new(8, 51)).unwrap().durability, 7);
    assert_eq!(data.items.buying_price(data.items.fresh(ItemKind::new(12, 30), 0)), Zen(300));
    assert_eq!(data.maps.warps[&42].fee, Zen(1));
    assert!(data.patches.iter().all(|patch| (patch.changed, patch.added) == (1, 0)), "{:?}", data.patches);
}
