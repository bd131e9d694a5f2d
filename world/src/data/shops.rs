//! Merchants, from `shops.csv`.

use std::collections::BTreeMap;

use devias_protocol::{ItemView, MonsterKind, NpcWindow, Slot, Storage};

use crate::data::items::{Belongings, Item, Items};
use crate::data::monsters::Monsters;
use crate::data::skills::Skills;
use crate::kernel::ItemId;
use crate::seed::Seed;

/// A shop's grid has the shape of a vault's.
pub(crate) const SHELVES: Storage = Storage::VAULT;

/// Each merchant's goods, as items without ids.
#[derive(Debug)]
pub(crate) struct Shops(pub(crate) BTreeMap<MonsterKind, Belongings>);

impl Shops {
    /// Reads `shops.csv`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, items: &Items, monsters: &Monsters, skills: &Skills) -> Shops {
        let mut shops: BTreeMap<MonsterKind, Belongings> = BTreeMap::new();
        for row in seed.table("seed-data/shops.csv", "npc") {
            let npc = row.get_as("npc", monsters.npcs());
            let slot = Slot(row.get("slot"));
            let written = row.get_as("item", items.single("sell several at once in merchants.toml"));
            let fresh = items.fresh(written.item.kind, row.optional_as("level", 0..=15u8).unwrap_or(0));
            let by_columns = ItemView {
                durability: row.optional_as("count", 1..=u8::MAX).unwrap_or(fresh.durability),
                skill: row.or_default("skill"),
                luck: row.or_default("luck"),
                option: row.optional_as("option", 0..=7u8).unwrap_or(0),
                ..fresh
            };
            // A patch that writes an item out must not inherit the options of the row that it changes.
            let view = if written.is_bare { by_columns } else { written.item };
            let is_merchant = monsters.get(npc).is_some_and(|npc| npc.window == Some(NpcWindow::Merchant));
            row.require(
                is_merchant,
                "npc",
                "this NPC has no shop",
                "set its window in monsters.csv to merchant",
            );
            // A scroll of a skill that the server lacks is left out, since its buyer would pay for nothing.
            let teaches = items.get(view.kind).and_then(|item| item.teaches(view.level));
            if teaches.is_some_and(|skill| !skills.has(skill)) {
                continue;
            }
            let shelves = shops.entry(npc).or_default();
            let fits = shelves.fits(SHELVES, slot, view.kind, items);
            if row.require(
                fits,
                "slot",
                "the item does not fit there",
                "choose free cells of the 8 x 15 grid",
            ) {
                shelves.put(SHELVES, slot, Item { id: ItemId(0), state: view.into() });
            }
        }
        Shops(shops)
    }

    /// Returns a merchant's goods with their slots. The list is empty for an NPC without a shop.
    pub fn goods(&self, merchant: MonsterKind) -> Vec<(Slot, ItemView)> {
        self.0.get(&merchant).map_or_else(Vec::new, |shelves| shelves.views(SHELVES))
    }
}
