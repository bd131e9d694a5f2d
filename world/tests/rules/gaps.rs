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

struct Ferry;

impl devias_world::Plugin for Ferry {
    fn name(&self) -> &'static str {
        "ferry"
    }

    fn register(&self, registry: &mut devias_world::Registry) -> Result<(), devias_world::PluginError> {
        registry.seed_data(|_, data| data.maps.add_way_to(MapId(24)));
        Ok(())
    }
}

#[test]
fn a_map_is_a_source_only_if_something_leads_there() {
    let mut source =
        edited(&[("seed-data/drops.toml", "maps = [\"Kanturu Relics\"]", "maps = [\"Kalima 1\"]")]);
    let look = |source: &GameSource| {
        let game = source.load().unwrap();
        let lacks_gemstones = game.gaps().iter().any(|gap| gap.problem.ends_with("makes Gemstone"));
        let is_named =
            game.data.remarks.iter().any(|it| it.starts_with("No gate") && it.contains("Kalima 1"));
        (lacks_gemstones, is_named, game.data.drop_sources_on(|map| map == MapId(24)).len())
    };
    assert_eq!(look(&source), (true, true, 0));
    source.plugins.push(std::sync::Arc::new(Ferry));
    assert_eq!(look(&source), (false, false, 8));
}

#[test]
fn a_quests_door_leads_on_only_from_a_map_that_can_be_reached() {
    let reaches_refuge =
        |source: GameSource| source.load().unwrap().data.reachable_maps().contains(&MapId(42));
    assert!(reaches_refuge(source()));
    // The Gatekeeper still stands in the Barracks, but nobody lets players into those.
    assert!(!reaches_refuge(edited(&[(
        "maps/34-crywolf-fortress.toml",
        "Werewolf Quarrel",
        "Baz The Vault Keeper"
    )])));
}
