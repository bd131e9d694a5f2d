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
