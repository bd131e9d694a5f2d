//! The settings of `master.toml`.

use crate::data::rates::Rates;
use crate::seed::Seed;

/// How master levels are earned.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MasterRules {
    /// The highest master level that a character can reach.
    pub max_level: u16,
    /// The points for the tree that each master level gives.
    pub points_per_level: u16,
    /// Multiplies master experience, on top of all other rates.
    pub experience_rate: f64,
    /// The level of the weakest monster that gives master experience.
    pub min_monster_level: u16,
    /// Whether a character keeps its master levels and its tree when it starts over.
    pub kept_by_resets: bool,
    /// The level at which a skill opens the next rank, and the skills that need it.
    pub(crate) opening_level: u8,
}

impl MasterRules {
    /// The highest that [`max_level`](Self::max_level) can be.
    pub const HIGHEST_LEVEL: u16 = 1000;

    /// Reads `master.toml`. Mistakes are reported to `seed`.
    pub(crate) fn load(seed: &Seed) -> MasterRules {
        let file = seed.document("seed-data/master/master.toml");
        MasterRules {
            max_level: file.get_as("max_level", 0..=MasterRules::HIGHEST_LEVEL),
            // All levels together then give no more points than a packet holds.
            points_per_level: file.get_as("points_per_level", 0..=30u16),
            experience_rate: file.get_as("experience_rate", 0.0..=Rates::HIGHEST),
            min_monster_level: file.get("min_monster_level"),
            kept_by_resets: file.get("kept_by_resets"),
            opening_level: file.get_as("opening_level", 1..=u8::MAX),
        }
    }
}
