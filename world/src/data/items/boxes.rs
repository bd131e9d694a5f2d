//! What each box can hold, from `boxes.csv`.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, Zen};

use super::definitions::Items;
use super::item::ItemState;
use super::pattern::ItemPattern;
use crate::data::supply::{Need, Supply};
use crate::seed::{Chance, Record, Seed};

/// One thing that a box may hold.
#[derive(Debug)]
pub(crate) struct Contents {
    pub(crate) chance: Chance,
    pub(crate) needs_level: u16,
    pub(crate) zen: Option<Zen>,
    pub(crate) items: Vec<ItemPattern>,
    pub(crate) excellent: bool,
    pub(crate) fireworks: Option<u8>,
}

impl Contents {
    fn read(row: &Record, items: &Items) -> Contents {
        let least = row.optional_as("min_item_level", 0..=15u8).unwrap_or(0);
        let levels = least..=row.optional_as("max_item_level", least..=15).unwrap_or(least);
        let patterns = row.list_as("items", items.patterns());
        let at_levels = |pattern: ItemPattern| {
            let highest = items.get(pattern.kind()).map_or(0, |definition| definition.max_level);
            // A bare item's level is cut down after it is drawn, which makes its highest level more likely.
            let cut = |level: u8| if pattern.is_bare() { level } else { level.min(highest) };
            let levels = cut(*levels.start())..=cut(*levels.end());
            pattern.or_levels(levels)
        };
        let contents = Contents {
            chance: row.get("chance"),
            needs_level: row.or_default("needs_level"),
            zen: row.optional("zen"),
            items: patterns.into_iter().map(at_levels).collect(),
            excellent: row.or_default("excellent"),
            fireworks: row.optional("fireworks"),
        };
        let given = [contents.zen.is_some(), !contents.items.is_empty(), contents.fireworks.is_some()];
        let is_one = given.into_iter().filter(|given| *given).count() == 1;
        row.require(is_one, "items", "a row holds `zen`, `items` or `fireworks`", "give exactly one of them");
        row.require(
            !contents.excellent || contents.items.iter().all(ItemPattern::is_bare),
            "excellent",
            "`excellent` is only for items that are given by their name alone",
            "empty it, and write excellent after each item",
        );
        contents
    }
}

/// What each box can hold, by the box's kind and level.
#[derive(Debug, Default)]
pub(crate) struct Boxes(pub(crate) BTreeMap<(ItemKind, u8), Vec<Contents>>);

impl Boxes {
    /// Reads `boxes.csv`, and notes in `supply` what can be got from each box.
    pub fn load(seed: &Seed, items: &Items, supply: &mut Supply) -> Boxes {
        let mut boxes = Boxes::default();
        let mut totals: BTreeMap<_, f64> = BTreeMap::new();
        for row in seed.table("seed-data/boxes.csv", "box") {
            let kind = row.get_as("box", items);
            let level = row.optional_as("level", 0..=15u8).unwrap_or(0);
            let contents = Contents::read(&row, items);
            let all = boxes.0.entry((kind, level)).or_default();
            supply.add(
                [Need::of(kind, level)],
                contents.items.iter().flat_map(|item| item.levels().map(|level| (item.kind(), level))),
            );
            let total = totals.entry((kind, level)).or_default();
            *total += contents.chance.value();
            all.push(contents);
            row.require(
                *total < 1.000_001,
                "chance",
                "this box's chances add up to over 100%",
                "lower one of them",
            );
        }
        boxes
    }

    /// Returns whether the item is a box.
    pub fn has(&self, item: ItemState) -> bool {
        self.0.contains_key(&(item.kind, item.level))
    }
}
