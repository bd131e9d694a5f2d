//! What an owner hands out for nothing: a reward for each day on which a player logs in, and gifts for codes.

mod codes;
mod daily;
mod gift;

use devias_world::seed::Seed;
use devias_world::{GameData, Plugin, PluginError, Registry};
pub use gift::Gift;

/// The plugin that adds `/daily` and `/redeem`. Both tables ship empty.
pub struct Rewards;

/// All seed data of the plugin.
struct Tables {
    calendar: daily::Calendar,
    codes: codes::Codes,
}

impl Tables {
    fn load(seed: &Seed, data: &mut GameData) -> Tables {
        let settings = seed.document("seed-data/rewards/rewards.toml");
        Tables {
            calendar: daily::Calendar::load(seed, data, &settings.section("daily")),
            codes: codes::Codes::load(seed, data, &settings.section("codes")),
        }
    }
}

impl Plugin for Rewards {
    fn name(&self) -> &'static str {
        "rewards"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let tables = registry.seed_data(Tables::load);
        daily::register(registry, tables)?;
        codes::register(registry, tables)
    }
}
