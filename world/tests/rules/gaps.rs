//! What is needed and has no source.

use crate::*;

fn gaps(edits: &[(&str, &str, &str)]) -> Vec<String> {
    let all = edited(edits).load().unwrap().gaps();
    // Without the events nothing gives Gaion's fragments, or handles their windows.
    all.iter()
        .map(|gap| format!("{}: {}", gap.file, gap.problem))
        .filter(|gap| !gap.contains("Secromicon") && !gap.contains("nothing handles"))
        .collect()
}

#[test]
fn the_shipped_recipes_and_quests_can_all_be_done() {
    assert_eq!(gaps(&[]), [""; 0]);
}

#[test]
fn a_steward_of_the_gens_must_stand_on_a_map_unless_they_are_off() {
    let gone = ("maps/03-noria.toml", "{ monster = \"Gens Vanert\", area = \"187,125\", facing = 1 },", "");
    assert_eq!(gaps(&[gone]), ["seed-data/gens.toml: Gens Vanert stands on no map"]);
    assert_eq!(gaps(&[gone, ("seed-data/gens.toml", "enabled = true", "enabled = false")]), [""; 0]);
}

#[test]
fn a_missing_source_is_named_with_all_that_follows_from_it() {
    let lacking = |item| format!("seed-data/recipes.toml: nothing drops, sells or makes {item}");
    assert_eq!(
        gaps(&[("seed-data/drops.toml", "\"Splinter of Armor\", ", "")]),
        ["Splinter of Armor", "Fragment of Horn", "Broken Horn", "Horn of Fenrir", "Horn of Fenrir"]
            .map(lacking)
    );
    assert_eq!(
        gaps(&[(
            "seed-data/drops.toml",
            "item_level = 1\nmin_monster_level = 96",
            "item_level = 1\nmin_monster_level = 960"
        )]),
        [lacking("Spirit +1")]
    );
    assert_eq!(
        gaps(&[("seed-data/quests.toml", "monsters = [309]", "monsters = [\"Golden Titan\"]")]),
        ["seed-data/quests.toml: no monster on any map drops Hell-Miner Horn"]
    );
}

#[test]
fn late_mixes_need_a_source_of_ancient_items_and_of_gemstones() {
    let has = |found: &[String], item: &str| {
        found.contains(&format!("seed-data/recipes.toml: nothing drops, sells or makes {item}"))
    };
    let found = gaps(&[("seed-data/drops.toml", "items = [\"Gemstone\"]", "items = [\"Ale\"]")]);
    assert!(has(&found, "Gemstone") && has(&found, "Jewel of Harmony"), "{found:?}");

    let mut source = source();
    while source.files.replace("seed-data/drops.toml", "kind = \"ancient\"", "kind = \"equipment\"") {}
    let lacks_ancients = |source: &GameSource| {
        source.load().unwrap().gaps().iter().any(|gap| gap.problem.ends_with("makes an ancient item"))
    };
    assert!(lacks_ancients(&source));
    assert!(source.files.replace("seed-data/drops.toml", "\"Ale\",", "\"Leather Armor ancient Warrior\","));
    assert!(!lacks_ancients(&source));
}

/// `devias check` counts every map, since a script may take players anywhere.
#[test]
fn no_ingredient_and_no_machine_is_only_on_a_map_to_which_no_way_leads() {
    let mut source = source();
    let kalima = ["24-kalima-1", "25-kalima-2", "26-kalima-3", "27-kalima-4", "28-kalima-5", "29-kalima-6"];
    for map in kalima.into_iter().chain(["36-kalima-7", "31-land-of-trials", "39-kanturu-tower"]) {
        let path = format!("maps/{map}.toml");
        let whole = std::fs::read_to_string(checkout().join(&path)).unwrap();
        let spawns = &whole[whole.find("spawns = [").unwrap()..];
        assert!(source.files.replace(&path, spawns, ""));
    }
    let found = source.load().unwrap().gaps();
    let of_recipes = found.iter().filter(|gap| gap.file.ends_with("recipes.toml"));
    let of_recipes: Vec<_> = of_recipes.filter(|gap| !gap.problem.contains("Secromicon")).collect();
    assert!(of_recipes.is_empty(), "{of_recipes:?}");
}
