//! The section `[helper]` of `seed-data/rules.toml`.

use std::time::Duration;

use devias_protocol::{ItemKind, Zen};

use crate::data::items::Items;
use crate::data::personal_stores::read_offline_time;
use crate::seed::Record;

/// An offline hunter keeps one of the ids by which clients know players, and a channel has about 16,000 of those.
const MOST_OFFLINE: u16 = 4000;

/// The rules of the MU Helper, and of hunting offline with it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HelperRules {
    /// Whether players can start the Helper.
    pub enabled: bool,
    /// The level that a character needs for that.
    pub min_level: u16,
    /// The time between two charges. The first is due at the start.
    pub charge_interval: Duration,
    /// The Zen that one charge takes for each level and master level, in each stage. The last stage has no end.
    pub zen_per_level: Vec<Zen>,
    /// How long the Helper runs in each stage.
    pub stage_time: Duration,
    /// The longest offline hunt. With zero there are none.
    pub offline_time: Duration,
    /// The most offline hunters on one channel.
    pub most_offline: u16,
    /// What an offline hunter picks up if its settings ask for jewels.
    pub jewels: Vec<ItemKind>,
}

impl HelperRules {
    /// Reads the section, and reports its mistakes.
    pub(super) fn read(section: &Record, items: &Items) -> HelperRules {
        let zen_per_level: Vec<Zen> = section.list("zen_per_level");
        section.require(
            !zen_per_level.is_empty(),
            "zen_per_level",
            "\"zen_per_level\" has no stage",
            "write [0] for a Helper that costs nothing",
        );
        HelperRules {
            enabled: section.get("enabled"),
            min_level: section.get_as("min_level", 1..=400u16),
            charge_interval: section.time("charge_interval"),
            zen_per_level,
            stage_time: section.time("stage_time"),
            offline_time: read_offline_time(section),
            most_offline: section.get_as("most_offline", 0..=MOST_OFFLINE),
            jewels: section.list_as("jewels", items),
        }
    }

    /// Returns one charge for a character with this sum of levels and master levels, whose Helper has run for so long.
    pub fn charge(&self, levels: u32, running_for: Duration) -> Zen {
        let stage = running_for.as_millis() / self.stage_time.as_millis().max(1);
        let of_stage = usize::try_from(stage).ok().and_then(|stage| self.zen_per_level.get(stage));
        let each = of_stage.or(self.zen_per_level.last()).copied().unwrap_or_default();
        Zen(each.0.saturating_mul(levels)).min(Zen::MAX)
    }

    /// Returns whether characters can hunt offline.
    pub fn allows_offline(&self) -> bool {
        self.enabled && !self.offline_time.is_zero()
    }
}
