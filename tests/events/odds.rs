//! The odds that `devias drops` prints, against what real kills leave.

use std::collections::BTreeMap;

use devias::world::drops::{Drop, DropTable, Prize};
use devias::world::rand::SeedableRng;
use devias::world::rand::rngs::ChaCha8Rng;

use crate::*;

#[test]
fn every_stated_chance_is_met_within_five_deviations() {
    const ROLLS: usize = 300_000;
    let raised = source(&[("seed-data/rules.toml", "drops = 1", "drops = 40")]).load().unwrap();
    for (data, map, monster) in
        [(game().data, 0, 3), (game().data, 4, 39), (game().data, 8, 59), (raised.data, 4, 39)]
    {
        let map = MapId(map);
        let monster = MonsterKind(monster);
        let place = &data.maps.get(map).unwrap().name;
        let stated = data
            .drop_sources()
            .into_iter()
            .find(|it| it.monster == monster && it.place == *place)
            .unwrap()
            .odds;
        let table =
            DropTable::for_monster(&data, map, monster, data.monsters.get(monster).unwrap().figures.level);
        let mut seen = BTreeMap::new();
        let mut rng = ChaCha8Rng::seed_from_u64(7);
        for prize in (0..ROLLS).flat_map(|_| table.roll(&mut rng)) {
            let drop = match prize {
                Prize::Item(item) if item.ancient.is_some() => Drop::Ancient(item.kind, item.level),
                Prize::Item(item) if item.excellent != 0 => Drop::Excellent(item.kind, item.level),
                Prize::Item(item) => Drop::Item(item.kind, item.level),
                _ => Drop::Zen,
            };
            assert!(stated.contains_key(&drop), "{drop:?} is not listed");
            *seen.entry(drop).or_insert(0.0) += 1.0;
        }
        for (drop, chance) in stated {
            let (expected, count): (f64, f64) =
                (chance * ROLLS as f64, seen.get(&drop).copied().unwrap_or(0.0));
            assert!(
                (count - expected).abs() <= 5.0 * expected.sqrt() + 2.0,
                "{drop:?}: {count}, not {expected}"
            );
        }
    }
}
