use devias_world::drops::{DropTable, Prize};
use devias_world::protocol::*;
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;

use crate::*;

const ROLLS: usize = 200_000;

fn items_and_zen(map: u8, monster: u16) -> (Vec<ItemView>, usize) {
    items_and_zen_in(game(), map, monster)
}

fn items_and_zen_in(game: Game, map: u8, monster: u16) -> (Vec<ItemView>, usize) {
    let data = game.data;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let level = data.monsters.get(MonsterKind(monster)).unwrap().figures.level;
    let table = DropTable::for_monster(&data, MapId(map), MonsterKind(monster), level);
    let prizes: Vec<Prize> = (0..ROLLS).flat_map(|_| table.roll(&mut rng)).collect();
    let items: Vec<_> = prizes
        .iter()
        .filter_map(|prize| if let Prize::Item(item) = prize { Some(*item) } else { None })
        .collect();
    let zen = prizes.len() - items.len();
    (items, zen)
}

/// OpenMU drops 34.3% items and 50.0% Zen for this monster.
#[test]
fn a_poison_shadow_drops_as_on_openmu() {
    let (items, zen) = items_and_zen(4, 39);
    let percent = |count: usize| count as f64 * 100.0 / ROLLS as f64;
    assert!((percent(items.len()) - 34.3).abs() < 0.4, "{}", percent(items.len()));
    assert!((percent(zen) - 50.0).abs() < 0.4, "{}", percent(zen));

    let data = game().data;
    let equipment: Vec<_> = items.iter().filter(|item| item.kind.group < 12).collect();
    for item in &equipment {
        let drop_level = data.items.get(item.kind).unwrap().drop_level;
        if item.excellent == 0 {
            assert!(
                (39..=50).contains(&drop_level) && u16::from(item.level) == (50 - drop_level) / 3,
                "{item:?}"
            );
        } else {
            assert!((14..=25).contains(&drop_level) && item.level == 0, "{item:?}");
        }
    }
    assert!(equipment.iter().any(|item| item.excellent != 0));
    let lucky = equipment.iter().filter(|item| item.luck).count() as f64 / equipment.len() as f64;
    assert!((lucky - 0.25).abs() < 0.01, "{lucky}");
}

#[test]
fn strong_monsters_still_drop_every_jewel() {
    let (items, _) = items_and_zen(8, 57);
    for jewel in
        [BLESS, ItemKind::new(14, 14), ItemKind::new(12, 15), ItemKind::new(14, 16), ItemKind::new(14, 22)]
    {
        let count = items.iter().filter(|item| item.kind == jewel).count();
        assert!((7..=40).contains(&count), "{jewel}: {count}, where a tenth of 0.1% is 20");
    }
}

#[test]
fn a_certain_group_takes_the_turn() {
    let (items, zen) = items_and_zen(0, 43);
    assert_eq!((items.iter().filter(|item| item.kind == ItemKind::new(14, 11)).count(), zen), (ROLLS, 0));
}

#[test]
fn a_drop_rate_raises_rare_groups_at_the_expense_of_common_ones() {
    let groups =
        [("50%", "kind = 'zen'"), ("30%", "items = ['Apple']"), ("1%", "items = ['Jewel of Bless']")];
    let groups =
        groups.map(|(chance, outcome)| format!("[[drop]]\nchance = '{chance}'\n{outcome}\n")).concat();
    for (rate, expected) in [
        ("0", [0.0; 3]),
        ("0.5", [25.0, 15.0, 0.5]),
        ("1.5", [53.5, 45.0, 1.5]),
        ("10", [45.0, 45.0, 10.0]),
        ("1000", [33.3; 3]),
    ] {
        let mut source = edited(&[("seed-data/rules.toml", "drops = 1", &format!("drops = {rate}"))]);
        source.files.add_edited("seed-data/drops.toml", groups.clone());
        let (items, zen) = items_and_zen_in(source.load().unwrap(), 0, 3);
        let jewels = items.iter().filter(|item| item.kind == BLESS).count();
        let found = [zen, items.len() - jewels, jewels].map(|count| count as f64 * 100.0 / ROLLS as f64);
        assert!(
            found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= b.sqrt() / 15.0),
            "{rate}: {found:?}"
        );
    }
}

#[test]
fn the_drop_rate_raises_a_games_own_table_too() {
    let mut source = edited(&[("seed-data/rules.toml", "drops = 1", "drops = 10")]);
    source.files.add_edited("seed-data/drops.toml", "[[drop]]\nchance = '1%'\nitems = ['Jewel of Bless']\n");
    let data = source.load().unwrap().data;
    let odds = DropTable::new(&data, data.drops.iter(), 50, 1).odds();
    let chance: f64 = odds.values().sum();
    assert!((chance - 0.1).abs() < 1e-9, "{odds:?}");
}
