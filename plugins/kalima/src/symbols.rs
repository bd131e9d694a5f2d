//! Symbols of Kundun, and how they become a Lost Map.

use std::ops::RangeInclusive;

use devias_world::items::BagChange;
use devias_world::protocol::ItemKind;
use devias_world::seed::{Origin, Record};
use devias_world::{GameData, Need, PlayerId, World, text};

/// `[symbols]` of `kalima.toml`.
pub(crate) struct Symbols {
    pub item: ItemKind,
    pub per_map: u8,
    pub lost_map: ItemKind,
    /// The levels of which symbols make a map.
    pub levels: RangeInclusive<u8>,
    pub levels_origin: Origin,
}

impl Symbols {
    pub fn read(record: &Record, data: &mut GameData) -> Symbols {
        let levels = record.range("levels");
        record.require(*levels.end() <= 15, "levels", "no item has a level above 15", "lower it");
        let level = |level: &u16| (*level).min(15) as u8;
        let symbols = Symbols {
            item: record.get_as("item", &data.items),
            per_map: record.get_as("per_map", 1..=u8::MAX),
            lost_map: record.get_as("lost_map", &data.items),
            levels: level(levels.start())..=level(levels.end()),
            levels_origin: record.origin("levels"),
        };
        let differ = symbols.item != symbols.lost_map;
        record.require(differ, "lost_map", "the symbols cannot be their own map", "name another item");
        for level in symbols.levels.clone() {
            let need = Need::of(symbols.item, level).named_at(record, "item");
            data.supply.add([need], [(symbols.lost_map, level)]);
        }
        symbols
    }

    /// Makes as many Lost Maps as the player's symbols allow. They need not lie in one stack.
    pub fn combine(&self, world: &mut World, player: PlayerId) {
        if world.count_items(player, self.item) < self.per_map.into() {
            return;
        }
        for level in self.levels.clone() {
            let items = &world.data().items;
            let one = items.fresh(self.item, level);
            let mut changes = vec![BagChange::Take(one); self.per_map.into()];
            changes.push(BagChange::Give(items.fresh(self.lost_map, level)));
            while world.change_bag(player, &changes).is_ok() {
                world.tell(player, text!("kalima.map_made", item = self.lost_map, level = level));
            }
        }
    }
}
