//! What each potion does, from `potions.csv`.

use std::sync::Arc;

use super::definitions::Items;
use crate::data::buffs::{BuffDefinition, BuffDefinitions};
use crate::data::pools::Pool;
use crate::seed::{Chance, Seed};

/// A row of `potions.csv`. An item with several rows does all of them.
#[derive(Debug)]
pub(crate) struct Potion {
    /// If this is set, the row applies only to items of that level.
    pub(crate) level: Option<u8>,
    pub(crate) gives: Option<Arc<BuffDefinition>>,
    pub(crate) cures: Option<Arc<BuffDefinition>>,
    pub pool: Option<Pool>,
    /// The share of the pool's maximum that the potion restores.
    pub(crate) share: Chance,
    pub(crate) share_per_level: Chance,
    /// It restores this many more points, less one for each level of the drinker.
    pub(crate) bonus: u16,
}

impl Items {
    /// Reads `potions.csv` into the definitions.
    pub(super) fn load_potions(&mut self, seed: &Seed, buffs: &BuffDefinitions) {
        for row in seed.table("seed-data/potions.csv", "item") {
            let kind = row.get_as("item", &*self);
            let potion = Potion {
                level: row.optional_as("level", 0..=15u8),
                gives: row.optional_as("gives", buffs),
                cures: row.optional_as("cures", buffs),
                pool: row.optional_as("restores", Pool::NAMES),
                share: row.or_default("share"),
                share_per_level: row.or_default("share_per_level"),
                bonus: row.or_default("bonus"),
            };
            let works = potion.pool.is_some() || potion.gives.is_some() || potion.cures.is_some();
            row.require(
                works,
                "restores",
                "the potion does nothing",
                "fill in `restores`, `gives` or `cures`",
            );
            if let Some(definition) = self.by_kind.get_mut(&kind) {
                definition.potion.push(potion);
            }
        }
    }
}
