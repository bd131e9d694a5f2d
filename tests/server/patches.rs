//! `devias init` and `devias data`, and the data files of a home that version 0.1.0 left.

use std::fs;

use crate::*;

const FIRST_MARKER: &str =
    "While this file is here, a missing database is an error instead of a new world.\n";

impl Home {
    /// A home with a copy of every data file, as `init` of version 0.1.0 wrote them.
    fn with_old_copies() -> Home {
        let home = Home::new();
        let packed = include_bytes!("../../migrations/data-0.1.0.tar.gz");
        tar::Archive::new(flate2::read::GzDecoder::new(&packed[..])).unpack(home.0.path()).unwrap();
        home
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        assert!(self.read(file).contains(from), "{file} does not say {from}");
        self.write(file, &self.read(file).replacen(from, to, 1));
    }

    fn shows(&self, file: &str) -> String {
        self.succeeds(&["data", "show", file])
    }
}

#[test]
fn the_examples_that_init_writes_change_nothing_until_they_are_used() {
    let home = Home::new();
    home.succeeds(&["init"]);
    assert!(!home.succeeds(&["check"]).contains("Your "));
    let listed = home.succeeds(&["data", "show"]);
    let examples: Vec<_> = listed.lines().filter(|line| line.ends_with("your patch")).collect();
    assert_eq!(examples.len(), 7);
    for file in examples.iter().map(|line| line.split(' ').next().unwrap()) {
        let text = home.read(file);
        assert!(text.lines().count() < 20, "{file}");
        home.write(file, &text.replace("\n# ", "\n"));
    }
    let checked = home.succeeds(&["check"]);
    assert_eq!(checked.matches("\nYour ").count(), examples.len(), "{checked}");
    assert!(checked.contains("Your seed-data/drops.toml: 1 changed, 1 added, 0 removed."), "{checked}");
    assert!(!checked.contains("Warning"), "{checked}");
}

#[test]
fn a_table_goes_out_to_a_spreadsheet_and_comes_back_as_a_short_patch() {
    const MONSTERS: &str = "seed-data/monsters.csv";
    let home = Home::new();
    let output = home.path(MONSTERS);
    let write_out = ["data", "show", "monsters", "--output", output.to_str().unwrap()];
    home.succeeds(&write_out);
    home.fails(&write_out, "cannot create");
    home.edit(MONSTERS, "0,Bull Fighter,monster,,6,100,", "0,Bull Fighter,monster,,6,250,");
    assert!(home.succeeds(&["check"]).contains("1 changed, 0 added, 0 removed. It repeats"));
    home.succeeds(&["data", "trim"]);
    assert!(home.read(MONSTERS).ends_with("monster,health,comes_from,patch\n0,250,Bull Fighter,\n"));
    home.fails(&["data", "show", "monstres.csv"], "did you mean \"monsters.csv\"");
    home.fails(
        &["data", "show", "gaion.toml"],
        "seed-data/gaion/gaion.toml, seed-data/mini-games/gaion.toml",
    );
}

#[test]
fn an_old_home_keeps_its_edits_and_follows_the_release_in_all_else() {
    // It was only written by `init`, it has been served, or its files were copied into a new folder.
    for (file, text) in
        [(".written-by-init", ""), ("database-was-created.txt", FIRST_MARKER), ("notes.txt", "")]
    {
        let home = Home::with_old_copies();
        home.write(file, text);
        if text == FIRST_MARKER {
            fs::copy(
                concat!(env!("CARGO_MANIFEST_DIR"), "/tests/databases/0.1.0.db"),
                home.path("devias.db"),
            )
            .unwrap();
        }
        home.edit("seed-data/rules.toml", "experience = 1", "experience = 50");
        home.edit("seed-data/warps.csv", "1,Arena,50,50,2000\n", "");
        home.edit("seed-data/drops.toml", "[[drop]]\nchance = \"0.01%\"\nkind = \"excellent\"\n", "");
        home.edit("maps/07-atlans.toml", "name = \"Atlans\"", "name = \"Atlantis\"");
        home.edit("seed-data/texts/core.toml", "\"Monday\"", "\"Segunda\"");
        fs::rename(home.path("seed-data/warps.csv"), home.path("seed-data/Warps.CSV")).unwrap();
        let rules = home.read("seed-data/rules.toml");
        let in_force = || ["rules", "warps", "drops", "07-atlans", "core"].map(|file| home.shows(file));

        let before = in_force();
        assert!(home.succeeds(&["check"]).contains("turns them into patches"));
        assert_eq!(home.read("seed-data/rules.toml"), rules, "a check changes nothing");
        drop(home.serve(&[]));
        assert_eq!(home.read("backups/data-0.1.0/seed-data/rules.toml"), rules);
        assert!(home.read("seed-data/rules.toml").ends_with("\n[rates]\nexperience = 50\n"));
        let checked = home.succeeds(&["check"]);
        assert!(checked.matches("\nYour ").count() == 5 && !checked.contains("0.1.0"), "{checked}");
        assert!(!home.path("seed-data/items.csv").exists());
        let after = in_force();
        assert_eq!(before, after);
        assert!(after[1].contains("1,Arena,,,,remove,removed by your file"), "{}", after[1]);
        assert!(after[3].contains("\"Atlantis\"") && after[3].contains("underwater = true"));

        // From now on a file is a patch, however much it looks like a copy.
        home.write("seed-data/resets/tiers.csv", "up_to_reset,level,fee,points\n100,400,1,1\n");
        home.succeeds(&["init"]);
        assert_eq!(home.shows("tiers").lines().count(), 5);
    }
}

#[test]
fn a_short_file_of_an_old_server_still_stands_for_the_whole_table() {
    let home = Home::new();
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/databases/0.1.0.db"), home.path("devias.db"))
        .unwrap();
    home.write("database-was-created.txt", FIRST_MARKER);
    home.write("seed-data/resets/tiers.csv", "up_to_reset;level;fee;points\r\n100;400;1;1\r\n");
    home.write("seed-data/rules.toml", "[rates]\nzen = 3\nbroken");
    home.fails(&ON_LOOPBACK, "rules.toml:3");
    assert!(!home.path("backups/data-0.1.0").exists());

    // Version 0.1.0 would have refused this file, so it can only be a patch.
    home.write("seed-data/rules.toml", "[rates]\nzen = 3");
    drop(home.serve(&[]));
    assert_eq!(home.read("seed-data/rules.toml"), "[rates]\nzen = 3");
    assert!(home.succeeds(&["check"]).contains("tiers.csv: 0 changed, 1 added, 3 removed."));
}

#[test]
fn a_short_name_means_the_data_before_its_texts_and_english_before_a_translation() {
    let home = Home::new();
    assert!(home.shows("rates.toml").contains("Bonuses to the rates of rules.toml"));
    assert!(home.shows("core").contains("\"Monday\""));
    assert!(!home.shows("pt/core").contains("\"Monday\""));
}

#[test]
fn a_home_is_still_a_new_one_after_its_line_ends_were_changed() {
    const MARKER: &str = "database-was-created.txt";
    let home = Home::new();
    drop(home.serve(&[]));
    home.write(MARKER, &home.read(MARKER).replace('\n', "\r\n"));
    home.write("seed-data/resets/tiers.csv", "up_to_reset,level,fee,points\n100,400,1,1\n");
    assert!(home.succeeds(&["check"]).contains("tiers.csv: 0 changed, 1 added, 0 removed."));
}

#[test]
fn an_old_homes_edits_reach_the_items_and_the_warp_that_were_renamed() {
    const STATS: &str = "seed-data/item-stats.csv";
    let home = Home::with_old_copies();
    home.write(".written-by-init", "");
    home.edit(STATS, "Katache,attack_speed_by_weapon,add,35", "Katache,attack_speed_by_weapon,add,99");
    // These two sets have traded their names.
    home.edit(STATS, "Phantom Armor,defense_base,add,66", "Phantom Armor,defense_base,add,166");
    home.edit(STATS, "Destroy Gloves,defense_base,add,49", "Destroy Gloves,defense_base,add,149");
    home.edit("seed-data/warps.csv", "37,Vulcanus,294,30,", "37,Vulcanus,294,77,");
    home.edit("seed-data/prices.csv", "Ale,item,750", "Ale,item,750\nphantom gloves,item,5");
    let in_force = || ["item-stats", "warps", "prices"].map(|file| home.shows(file));
    let before = in_force();
    for _ in 0..2 {
        home.succeeds(&["init"]);
        assert_eq!(in_force(), before);
    }
    for row in [
        "Katana,attack_speed_by_weapon,add,99",
        "8/48,defense_base,add,166",
        "8/47,defense_base,add,80",
        "10/47,defense_base,add,149",
        "10/48,defense_base,add,40",
    ] {
        assert!(before[0].contains(row), "{row}");
    }
    assert!(before[1].contains("42,Vulcanus,294,77,") && before[2].contains("\n10/48,item,5,"));
    let checked = home.succeeds(&["check"]);
    assert!(checked.contains("item-stats.csv: 3 changed, 0 added, 0 removed."), "{checked}");
    assert!(checked.contains("warps.csv: 1 changed, 0 added, 0 removed."), "{checked}");
}
