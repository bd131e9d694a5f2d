//! The section `[personal_stores]` of `seed-data/rules.toml`.

use std::time::Duration;

use crate::seed::Record;

const LONGEST_OFFLINE: Duration = Duration::from_secs(30 * 24 * 3600);
/// An offline keeper keeps one of the ids by which clients know players, and a channel has about 16,000 of those.
const MOST_OFFLINE: u16 = 2000;

/// The rules of the stores in which players sell to each other.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PersonalStoreRules {
    /// Whether players can stock and open stores. They can always take their items out again.
    pub enabled: bool,
    /// The level that a keeper must have. Anyone may buy.
    pub min_level: u16,
    /// How long a store stays open after its keeper has left the game. With zero it closes at once.
    pub offline_time: Duration,
    /// The most stores that stay open on one channel while their keepers are offline.
    pub most_offline: u16,
}

impl PersonalStoreRules {
    /// Reads the section, and reports its mistakes.
    pub(super) fn read(section: &Record) -> PersonalStoreRules {
        PersonalStoreRules {
            enabled: section.get("enabled"),
            min_level: section.get("min_level"),
            offline_time: read_offline_time(section),
            most_offline: section.get_as("most_offline", 0..=MOST_OFFLINE),
        }
    }
}

/// Reads for how long a character may stay in the world without its client.
pub(super) fn read_offline_time(section: &Record) -> Duration {
    let offline_time = section.get("offline_time");
    section.require(
        offline_time <= LONGEST_OFFLINE,
        "offline_time",
        "\"offline_time\" is too long",
        "use 30d or less",
    );
    offline_time
}
