//! Rolling what a dead monster leaves.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_protocol::{Loot, MapId, MonsterKind, Tile, Zen};

use jiff::civil::Date;

use crate::actors::Ctx;
use crate::data::drops::{Bearer, DropTable, Find, Prize};
use crate::features::ground;
use crate::kernel::{InstanceId, MonsterId, PlayerId};
use crate::ledger::FeatureState;

/// What a kill decides about the drop that follows it: whose the loot is, how much a heap of Zen holds, and the rate.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spoils {
    pub killer: PlayerId,
    pub zen: Zen,
    pub drop_rate: f64,
}

/// The drop tables by map, monster and level. Each is built at the first such kill of the day, since some drops have a
/// season.
#[derive(Default)]
pub(crate) struct DropTables {
    day: Date,
    tables: BTreeMap<(MapId, MonsterKind, u16), Arc<DropTable>>,
}

impl FeatureState for DropTables {}

/// Empties the cache of tables, so that they are built again from data that has changed.
pub(crate) fn forget_drop_tables(cx: &mut Ctx) {
    cx.features.get_mut::<DropTables>().tables.clear();
}

/// Rolls a dead monster's drops, and lays them where it died.
pub(crate) fn drop_monster_loot(cx: &mut Ctx, id: MonsterId, spoils: Spoils) {
    let Some(monster) = cx.monsters.get(id) else { return };
    let instance = monster.instance();
    let tile = monster.tile();
    let map = cx.instances[instance].map;
    let kind = monster.kind();
    let level = monster.figures.level;
    let today = cx.calendar.today();
    let cache = cx.features.get_mut::<DropTables>();
    if std::mem::replace(&mut cache.day, today) != today {
        cache.tables.clear();
    }
    let build = || DropTable::in_seasons(&cx.data, map, kind, level, |season| season.includes(today));
    let table = cache.tables.entry((map, kind, level)).or_insert_with(|| Arc::new(build())).clone();
    for prize in table.roll_at(spoils.drop_rate, &mut cx.rng) {
        let loot = match prize {
            Prize::Item(item) => Loot::Item(item),
            Prize::Zen if spoils.zen == Zen(0) => continue,
            Prize::Zen => Loot::Zen(spoils.zen),
        };
        ground::lay_loot(cx, instance, tile, loot, Some(spoils.killer));
    }
    empty_bags(cx, Bearer { map, kind, level }, instance, tile, spoils);
}

/// Rolls a dead monster's own bags, and lays what they give near a tile.
fn empty_bags(cx: &mut Ctx, bearer: Bearer, instance: InstanceId, tile: Tile, spoils: Spoils) {
    let data = cx.data.clone();
    let killer = Some(spoils.killer);
    for bag in data.bags.of(bearer.map, bearer.kind) {
        for find in bag.roll(&data, bearer, &mut cx.rng) {
            match find {
                Find::Prize(Prize::Item(item)) => {
                    ground::lay_loot(cx, instance, tile, Loot::Item(item), killer)
                }
                // What the kill is worth has been multiplied by the rate already.
                Find::Prize(Prize::Zen) => {
                    ground::lay_loot(cx, instance, tile, Loot::Zen(spoils.zen), killer)
                }
                Find::Zen(zen) => ground::drop_loot(cx, instance, tile, Loot::Zen(zen), killer),
            }
        }
    }
}
