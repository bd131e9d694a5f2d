//! How often and when a skill strikes each victim, from `skill-hits.csv`.

use std::time::Duration;

use crate::seed::{Chance, Record};

/// A hit that came later than this could not be told from the next cast's.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// The point from which a victim's distance counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum MeasuredFrom {
    #[default]
    Caster,
    Aim,
}

/// A row of `skill-hits.csv`. A skill without one strikes each victim once, and at once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HitPattern {
    /// So many hits reach each victim at any distance.
    pub sure_hits: u8,
    pub most_hits: u8,
    /// Each further hit lands with this chance, to the power of the distance in tiles.
    pub chance_per_tile: Chance,
    pub measured_from: MeasuredFrom,
    pub time_per_tile: Duration,
    pub time_between: Duration,
    /// Once so many victims are struck, each further one is struck half of the time.
    pub sure_victims: usize,
    /// Whether the skill's `most_targets` are arrows that share its cone. Each strikes the first victim in its way.
    pub fans_out: bool,
}

impl Default for HitPattern {
    fn default() -> HitPattern {
        HitPattern {
            sure_hits: 1,
            most_hits: 1,
            chance_per_tile: Chance::CERTAIN,
            measured_from: MeasuredFrom::Caster,
            time_per_tile: Duration::ZERO,
            time_between: Duration::ZERO,
            sure_victims: usize::MAX,
            fans_out: false,
        }
    }
}

impl HitPattern {
    /// Reads all of a row but its `skill`.
    pub fn read(row: &Record) -> HitPattern {
        let time = |key: &'static str| {
            let time: Duration = row.or_default(key);
            row.require(time <= LONGEST_WAIT, key, format!("\"{key}\" is too long"), "use 2s or less");
            time
        };
        let sure_hits = row.optional_as("sure_hits", 0..=10u8).unwrap_or(1);
        let least = sure_hits.max(1);
        HitPattern {
            sure_hits,
            most_hits: row.optional_as("most_hits", least..=10).unwrap_or(least),
            chance_per_tile: row.optional("chance_per_tile").unwrap_or(Chance::CERTAIN),
            measured_from: row
                .optional_as("measured_from", [(MeasuredFrom::Caster, "caster"), (MeasuredFrom::Aim, "aim")])
                .unwrap_or_default(),
            time_per_tile: time("time_per_tile"),
            time_between: time("time_between"),
            sure_victims: row.optional_as("sure_victims", 1..=u16::MAX).map_or(usize::MAX, usize::from),
            fans_out: row.or_default("fans_out"),
        }
    }

    /// Returns the chance that a hit lands on a victim at this distance. `number` counts the hits from 0.
    pub fn chance_of(&self, number: u8, distance: f64) -> f64 {
        if number < self.sure_hits { 1.0 } else { self.chance_per_tile.value().powf(distance) }
    }

    /// Returns how often the victim at whom the skill is aimed is struck on average, from this many tiles away.
    pub fn mean_hits(&self, from_caster: u8) -> f64 {
        let distance = if self.measured_from == MeasuredFrom::Aim { 0.0 } else { from_caster.into() };
        (0..self.most_hits).map(|number| self.chance_of(number, distance)).sum()
    }
}
