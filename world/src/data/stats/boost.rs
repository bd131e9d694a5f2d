//! What a plugin contributes to a stat.

use super::{Contribution, Giver, Mode, Stat, Stats, Term};
use crate::seed::Record;

/// A contribution to one stat. It enters the stat's formula as a row of `item-stats.csv` does.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StatBoost {
    stat: Stat,
    mode: Mode,
    value: f64,
}

impl StatBoost {
    /// Returns a boost that adds to a stat, before the stat's factors are applied.
    pub fn adding(stat: Stat, amount: f64) -> StatBoost {
        StatBoost { stat, mode: Mode::Add, value: amount }
    }

    /// Returns a boost that multiplies a stat.
    pub fn multiplying(stat: Stat, factor: f64) -> StatBoost {
        StatBoost { stat, mode: Mode::Multiply, value: factor }
    }

    /// Reads the keys `stat`, `value` and `mode`, which is `add` if it is left out.
    pub fn read(record: &Record, stats: &Stats) -> StatBoost {
        let stat = stats.read_given(record);
        stats.note_gift(stat, Term::default(), Giver::ClassOrItem, record);
        let mode = record.optional_as("mode", Mode::NAMES).unwrap_or_default();
        StatBoost { stat, mode, value: record.get("value") }
    }

    /// Returns the boost as a part of a sheet's calculation. Returns `None` if a reload has removed its stat.
    pub(crate) fn contribution(self, stats: &Stats) -> Option<Contribution> {
        let contribution =
            Contribution { stat: self.stat, mode: self.mode, term: Term::constant(self.value) };
        (self.stat.index() < stats.names.len()).then_some(contribution)
    }
}
