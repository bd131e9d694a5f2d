//! Finding the stats that the data gives and that change nothing in the game.

use std::collections::{BTreeMap, HashSet};
use std::sync::{MutexGuard, PoisonError};

use super::Stats;
use super::names::Stat;
use super::term::Term;
use crate::seed::{Finding, Origin, Record};

/// What gives a stat. The rules do not read every stat from every source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Giver {
    ClassOrItem,
    Buff,
    BuffOnMonsters,
}

/// One row of the data that gives a stat.
#[derive(Debug)]
struct Gift {
    stat: Stat,
    term: Term,
    giver: Giver,
    origin: Origin,
}

/// Where the data gives stats and where it reads them, gathered while it is loaded.
#[derive(Debug, Default)]
pub(super) struct Usage {
    gifts: Vec<Gift>,
    /// The stats that something other than a term names.
    read: HashSet<Stat>,
}

impl Stats {
    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes a row that gives a stat. `term` tells which other stats the row reads from the same sheet.
    pub(crate) fn note_gift(&self, stat: Stat, term: Term, giver: Giver, row: &Record) {
        self.usage().gifts.push(Gift { stat, term, giver, origin: row.origin("stat") });
    }

    /// Notes that a skill, a buff, a map or a plugin reads this stat.
    pub(crate) fn note_reader(&self, stat: Stat) {
        self.usage().read.insert(stat);
    }

    /// Returns warnings about stats that are given but have no effect, and about stats that are read but never given.
    /// Call it once, when all data has been read.
    pub(crate) fn take_warnings(&self) -> Vec<Finding> {
        let Usage { mut gifts, read } = std::mem::take(&mut *self.usage());
        gifts.sort_by_key(|gift| self.ranks[gift.stat.index()]);
        let mut is_given: Vec<bool> = self.all().map(Stat::is_built_in).collect();
        for gift in &gifts {
            is_given[gift.stat.index()] |= !gift.term.is_always_zero(&is_given);
        }
        let mut is_read: Vec<bool> =
            self.all().map(|stat| stat.is_read_from_sheets() || read.contains(&stat)).collect();
        // In this order, all that reads a stat comes before the stat.
        for gift in gifts.iter().rev() {
            if is_read[gift.stat.index()] && !gift.term.is_always_zero(&is_given) {
                for input in gift.term.inputs() {
                    is_read[input.index()] = true;
                }
            }
        }
        let is_idle = |gift: &&Gift| match gift.giver {
            Giver::ClassOrItem => !is_read[gift.stat.index()],
            Giver::Buff => !is_read[gift.stat.index()] && !Stat::ONLY_FROM_BUFFS.contains(&gift.stat),
            Giver::BuffOnMonsters => !gift.stat.is_heeded_by_monsters(),
        };
        let mut warnings = self.warn_of_idle(gifts.iter().filter(is_idle));
        for stat in self.all().filter(|stat| read.contains(stat) && !is_given[stat.index()]) {
            let problem =
                format!("a skill, buff or map reads {}, which nothing gives", self.names[stat.index()]);
            let file = Origin::of_file("seed-data/stats.csv");
            warnings.push(file.finding(problem, "give it to a class, an item or a buff"));
        }
        warnings
    }

    /// Returns one warning for each file, at the first of its rows that has no effect.
    fn warn_of_idle<'a>(&self, idle: impl Iterator<Item = &'a Gift>) -> Vec<Finding> {
        let suggestion =
            "remove the rows, or use the stat in a term, a skill or a map (docs/seed-data.md, Stats)";
        let mut rows: Vec<_> =
            idle.map(|gift| (gift.origin.finding(String::new(), suggestion), gift.stat)).collect();
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        let mut warnings = Vec::new();
        for file in rows.chunk_by(|a, b| a.0.file == b.0.file) {
            let mut first_lines = BTreeMap::new();
            for (row, stat) in file {
                first_lines.entry(&self.names[stat.index()]).or_insert(row.line);
            }
            let listed: Vec<_> =
                first_lines.iter().map(|(name, line)| format!("{name} (line {line})")).collect();
            let problem = format!("giving {} has no effect", listed.join(", "));
            warnings.push(Finding { problem, ..file[0].0.clone() });
        }
        warnings
    }
}
