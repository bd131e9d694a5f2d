//! What each jewel does to equipment, from `jewels.csv`.

use super::definitions::Items;
use crate::seed::{Chance, Seed};

/// The property of an item that a jewel improves.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Raises {
    #[default]
    Level,
    Option,
}

/// What a jewel does, as a row of `jewels.csv` says.
#[derive(Debug)]
pub(crate) struct Jewel {
    pub(crate) raises: Raises,
    /// The highest level or option that the jewel can give.
    pub(crate) up_to: u8,
    pub(crate) chance: Chance,
    /// This is added to the chance if the item has luck.
    pub(crate) luck_bonus: Chance,
    /// A failure at this step or above falls back to 0. Below it, a failure takes one step away.
    pub(crate) failure_resets_from: u8,
}

impl Items {
    /// Reads `jewels.csv` into the definitions.
    pub(super) fn load_jewels(&mut self, seed: &Seed) {
        for row in seed.table("seed-data/jewels.csv", "item") {
            let kind = row.get_as("item", &*self);
            let jewel = Jewel {
                raises: row.get_as("raises", [(Raises::Level, "level"), (Raises::Option, "option")]),
                up_to: row.get_as("up_to", 1..=15u8),
                chance: row.get("chance"),
                luck_bonus: row.or_default("luck_bonus"),
                failure_resets_from: row.optional("failure_resets_from").unwrap_or(u8::MAX),
            };
            self.by_kind.entry(kind).and_modify(|definition| definition.jewel = Some(jewel));
        }
    }
}
