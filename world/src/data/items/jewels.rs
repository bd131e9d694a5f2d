//! What each jewel does to equipment, from `jewels.csv`.

use super::definitions::Items;
use super::item::ItemState;
use crate::seed::{Chance, Seed};

/// The property of an item that a jewel improves.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Raises {
    #[default]
    Level,
    Option,
    /// It adds a harmony option to an item that has none.
    Harmony,
    HarmonyLevel,
}

impl Raises {
    const NAMES: [(Raises, &str); 4] = [
        (Raises::Level, "level"),
        (Raises::Option, "option"),
        (Raises::Harmony, "harmony"),
        (Raises::HarmonyLevel, "harmony_level"),
    ];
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

impl Jewel {
    /// Returns the chance of success on this item.
    pub(crate) fn chance_on(&self, item: ItemState) -> Chance {
        Chance::new(self.chance.value() + if item.luck { self.luck_bonus.value() } else { 0.0 })
    }

    /// Returns the level or option to which a success or a failure leads from `step`.
    pub(crate) fn step_after(&self, step: u8, succeeded: bool) -> u8 {
        match succeeded {
            true => step + 1,
            false if step >= self.failure_resets_from => 0,
            false => step.saturating_sub(1),
        }
    }
}

impl Items {
    /// Reads `jewels.csv` into the definitions.
    pub(super) fn load_jewels(&mut self, seed: &Seed) {
        for row in seed.table("seed-data/jewels.csv", "item") {
            let kind = row.get_as("item", &*self);
            let jewel = Jewel {
                raises: row.get_as("raises", Raises::NAMES),
                up_to: row.optional_as("up_to", 1..=15u8).unwrap_or(15),
                chance: row.get("chance"),
                luck_bonus: row.or_default("luck_bonus"),
                failure_resets_from: row.optional("failure_resets_from").unwrap_or(u8::MAX),
            };
            self.by_kind.entry(kind).and_modify(|definition| definition.jewel = Some(jewel));
        }
    }
}
