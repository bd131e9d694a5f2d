//! The Fortress of Imperial Guardian.

mod day;
mod garrison;
mod guards;
mod layout;
mod loot;
mod run;
mod scaling;
mod stragglers;

use std::collections::BTreeMap;

pub use day::Day;
use devias_world::GameData;
use devias_world::protocol::MapId;
use devias_world::seed::{Record, Seed};
pub use layout::{GateOpens, Layout, Zone, ZoneGate};

/// The data that the fortresses of all days share.
pub(crate) struct Fortress {
    layouts: BTreeMap<MapId, Layout>,
    garrisons: garrison::Garrisons,
    scaling: scaling::Scaling,
    guards: guards::Guards,
    loot: loot::LootRules,
}

impl Fortress {
    /// Returns whether a `[[loot.source]]` replaces this monster's ordinary drop.
    pub fn has_loot_for(&self, kind: devias_world::protocol::MonsterKind) -> bool {
        self.loot.covers(kind)
    }

    /// Reads the fortress's tables and its sections of `gaion.toml`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, settings: &Record, data: &GameData) -> Fortress {
        Fortress {
            layouts: layout::load(seed, data),
            garrisons: garrison::Garrisons::load(seed, data),
            scaling: scaling::Scaling::load(seed),
            guards: guards::Guards::load(seed, &settings.section("guards"), data),
            loot: loot::LootRules::read(&settings.section("loot"), data),
        }
    }
}
