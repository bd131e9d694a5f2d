//! Monsters' own bags, and the notation in `drops.toml`.

use std::collections::BTreeMap;

use devias_world::drops::{Drop, DropTable, Prize, Source};
use devias_world::monsters::NewMonster;
use devias_world::protocol::*;
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;

use crate::*;

const KRIS: ItemKind = ItemKind::new(0, 0);
const SPIDERS: &str = "[[bag]]\nname = 'Spiders'\nmonsters = ['Spider']\n";

fn with_bags(bags: &str) -> GameSource {
    let mut source = source();
    source.files.add_patch("seed-data/drop-bags.toml", bags);
    source
}

fn odds(game: &Game, map: MapId) -> BTreeMap<Drop, f64> {
    Source::ordinary(&game.data, String::new(), map, SPIDER, 2).odds
}

/// Kills spiders one after another, and returns what each has left.
fn kill_spiders(game: Game, count: usize) -> Vec<Vec<Loot>> {
    let mut kit = Kit::new(game);
    let ann = loner(&mut kit, "Ann");
    let instance = kit.player(ann).instance();
    let mut kills = Vec::new();
    for _ in 0..count {
        kit.act(|world| world.spawn_monster(instance, NewMonster::new(SPIDER, HERE, Direction::default())));
        assert_eq!(kit.kill(ann, 1, |_| true), 1);
        kit.wait_seconds(2);
        kills.push(kit.drops(ann).iter().map(|drop| drop.loot).collect());
        kit.wait(kit.world().data().rules.drop_lifetime);
    }
    kills
}

#[test]
fn a_bag_replaces_the_worlds_drops_and_gives_at_its_stated_odds() {
    let bag = "world_drops = false\nalways = ['Jewel of Bless x2']\nzen = '100-200'\ndraws = '2-3'\n\
        [[bag.drop]]\nchance = '40%'\nitems = ['Kris']\nwith = '+7-8 luck option 2-4 excellent any 2 25%'\n\
        [[bag.drop]]\nchance = '10%'\nitems = ['Dragon Armor']\n";
    let mut source = with_bags(&format!("{SPIDERS}{bag}"));
    source.files.add_patch("seed-data/rules.toml", "[rates]\nzen = 10\ndrops = 50");
    let game = source.load().unwrap();
    let stated = odds(&game, LORENCIA);
    let in_one_draw: f64 = 0.4 * 0.5 * 0.75;
    let expected = 1.0 - ((1.0 - in_one_draw).powi(2) + (1.0 - in_one_draw).powi(3)) / 2.0;
    assert!((stated[&Drop::Item(KRIS, 7)] - expected).abs() < 1e-9, "{stated:?}");

    let kills = kill_spiders(game, 500);
    let as_drop = |loot: &Loot| match *loot {
        Loot::Item(item) => Drop::from(Prize::Item(item)),
        Loot::Zen(_) => Drop::Zen,
    };
    for (drop, chance) in &stated {
        let share =
            kills.iter().filter(|left| left.iter().any(|loot| as_drop(loot) == *drop)).count() as f64 / 500.0;
        assert!((share - chance).abs() < 0.07, "{drop:?}: {share} for {chance}");
    }
    for left in &kills {
        assert_eq!(left.iter().filter(|loot| as_drop(loot) == Drop::Item(BLESS, 0)).count(), 2);
        for loot in left {
            assert!(stated.contains_key(&as_drop(loot)), "{loot:?}");
            match loot {
                Loot::Zen(zen) => assert!((1000..=2000).contains(&zen.0)),
                Loot::Item(item) if item.kind == KRIS => {
                    assert!(item.luck && item.option >= 2 && [0, 2].contains(&item.excellent.count_ones()));
                }
                Loot::Item(_) => {}
            }
        }
    }
}

#[test]
fn a_bag_adds_to_the_worlds_drops_on_its_maps_only() {
    let with_bag = with_bags(&format!("{SPIDERS}maps = ['Lorencia']\nalways = ['Rena +2']")).load().unwrap();
    let mut expected = odds(&game(), LORENCIA);
    expected.insert(Drop::Item(ItemKind::new(14, 21), 2), 1.0);
    assert_eq!(odds(&with_bag, LORENCIA), expected);
    assert_eq!(odds(&with_bag, MapId(3)), odds(&game(), MapId(3)));
}

#[test]
fn check_counts_a_bag_as_a_source_and_misses_what_it_replaces() {
    let lacks_splinters = |source: GameSource| {
        source.load().unwrap().gaps().iter().any(|gap| gap.problem.ends_with("makes Splinter of Armor"))
    };
    let without = || edited(&[("seed-data/drops.toml", "\"Splinter of Armor\", ", "")]);
    assert!(lacks_splinters(without()));
    let mut mended = without();
    mended.files.add_patch("seed-data/drop-bags.toml", format!("{SPIDERS}always = ['Splinter of Armor']"));
    assert!(!lacks_splinters(mended));

    let data = game().data;
    let all = data.monsters.iter().filter(|monster| monster.drops > 0).map(|monster| monster.kind.0);
    let bag = format!("[[bag]]\nname = 'None'\nworld_drops = false\nmonsters = {:?}", Vec::from_iter(all));
    assert!(lacks_splinters(with_bags(&bag)));
}

#[test]
fn a_bags_mistakes_are_named() {
    for (bag, expected) in [
        ("", "the bag holds nothing"),
        ("zen = '9-5'", "runs backwards"),
        ("zen = 5\ndraws = 3", "nothing to draw"),
        ("always = ['Kris x26']", "more than 25 things on the ground"),
        ("drop = [{ chance = '60%', zen = 1 }, { chance = '50%', zen = 2 }]", "add up to 110.0%"),
        ("drop = [{ chance = '60%', zen = 1, items = ['Kris'] }]", "either `zen` or items"),
        ("drop = [{ chance = '60%', items = ['Apple'], with = 'luck' }]", "Apple cannot have luck"),
    ] {
        let error = with_bags(&format!("{SPIDERS}{bag}")).load().expect_err(expected).to_string();
        assert!(error.contains(expected) && error.starts_with("1 mistake"), "{error}");
    }
}

#[test]
fn groups_of_one_item_keep_their_own_options() {
    let groups = "[[drop]]\nchance = '50%'\nitems = ['Kris luck']\nitem_level = 3\n\
        [[drop]]\nchance = '50%'\nitems = ['Kris +9 x2']\nitem_level = 3\n";
    let mut source = source();
    source.files.add_edited("seed-data/drops.toml", groups);
    let data = source.load().unwrap().data;
    let table = DropTable::for_monster(&data, LORENCIA, SPIDER, 2);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..50 {
        let item = |prize| if let Prize::Item(item) = prize { Some(item) } else { None };
        let items: Vec<_> = table.roll(&mut rng).into_iter().filter_map(item).collect();
        seen.extend(data.items.write_all(&items));
    }
    assert_eq!(Vec::from_iter(seen), ["Kris +3 luck", "Kris +9 x2"]);
}
