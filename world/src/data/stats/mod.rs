//! A character's derived figures, composed from its class's formulas and what it wears.
//!
//! `stat = (sum of add + largest best) x (product of mul) + sum of final`, limited by the stat's maximum.

mod boost;
mod names;
mod term;
mod usage;

pub use boost::StatBoost;
pub use names::Stat;
pub(crate) use term::{Formula, Term};
pub(crate) use usage::Giver;

use std::sync::Mutex;

use crate::seed::{Complaint, NameIndex, Parser, Record, Seed};
use usage::Usage;

/// How a contribution enters the formula of its stat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Mode {
    #[default]
    Add,
    Best,
    Multiply,
    Final,
}

impl Mode {
    pub const NAMES: [(Mode, &str); 4] =
        [(Mode::Add, "add"), (Mode::Best, "best"), (Mode::Multiply, "mul"), (Mode::Final, "final")];
}

/// What a class, item or option does to one stat.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Contribution {
    pub stat: Stat,
    pub mode: Mode,
    pub term: Term,
}

impl Contribution {
    /// Returns a contribution that adds a constant to a stat.
    pub fn add(stat: Stat, value: f64) -> Contribution {
        Contribution { stat, mode: Mode::Add, term: Term::constant(value) }
    }
}

/// Every stat that seed data may name, and the order in which they can be worked out.
#[derive(Debug)]
pub struct Stats {
    index: NameIndex<Stat>,
    maxima: Vec<f64>,
    /// For each stat, those that its terms read.
    inputs: Vec<Vec<Stat>>,
    /// A stat's rank is above those of all its inputs.
    ranks: Vec<u16>,
    names: Vec<String>,
    /// Where the data gives and reads stats. It is in a mutex because parsers add to it, and they have only a shared
    /// reference.
    usage: Mutex<Usage>,
}

impl Stats {
    /// Returns the name by which seed data knows a stat.
    pub(crate) fn name(&self, stat: Stat) -> &str {
        &self.names[stat.index()]
    }

    /// Reads `stats.csv`, and adds its stats to the built-in ones. Mistakes are reported to `seed`.
    pub(crate) fn load(seed: &Seed) -> Stats {
        let mut index = NameIndex::new("stat", "seed-data/stats.csv");
        for (stat, name) in Stat::BUILT_IN {
            index.add(name, *stat);
        }
        let mut maxima = vec![f64::MAX; Stat::BUILT_IN.len()];
        let mut names: Vec<String> = Stat::BUILT_IN.iter().map(|(_, name)| name.to_string()).collect();
        for row in seed.table("seed-data/stats.csv", "stat") {
            let name: String = row.get("stat");
            let maximum = row.optional("max").unwrap_or(f64::MAX);
            match Stat::BUILT_IN.iter().find(|(_, built_in)| built_in.eq_ignore_ascii_case(&name)) {
                Some((stat, _)) => maxima[stat.index()] = maximum,
                None if row.require(
                    maxima.len() < 10_000,
                    "stat",
                    "there are over 10,000 stats",
                    "remove some",
                ) =>
                {
                    row.require_new(index.add(&name, Stat(maxima.len() as u16)), "stat", &name);
                    maxima.push(maximum);
                    names.push(name);
                }
                None => {}
            }
        }
        Stats {
            index,
            inputs: vec![Vec::new(); names.len()],
            ranks: vec![0; names.len()],
            usage: Mutex::default(),
            maxima,
            names,
        }
    }

    fn all(&self) -> impl Iterator<Item = Stat> {
        (0..self.names.len() as u16).map(Stat)
    }

    /// Reads the column `stat` of a row that gives one.
    pub(crate) fn read_given(&self, row: &Record) -> Stat {
        row.get_as("stat", &self.index)
    }

    /// Returns whether both sets give every stat the same number.
    pub(crate) fn are_numbered_as(&self, other: &Stats) -> bool {
        self.index == other.index
    }

    /// Reads the columns `stat`, `mode` and `term`. A term that makes a stat depend on itself is reported as a mistake.
    pub(crate) fn read_contribution(&mut self, row: &Record) -> Contribution {
        self.read_contribution_in(row, "term")
    }

    /// Reads a contribution as [`read_contribution`](Self::read_contribution) does, with its term in another column.
    pub(crate) fn read_contribution_in(&mut self, row: &Record, column: &'static str) -> Contribution {
        let stat = self.read_given(row);
        let mode = row.get_as("mode", Mode::NAMES);
        let term = row.get_as(column, term::Terms(self));
        for input in term.inputs() {
            if self.inputs[stat.index()].contains(&input) {
                continue;
            }
            let circular = pathfinding::prelude::dfs_reach(input, |stat| self.inputs[stat.index()].clone())
                .any(|s| s == stat);
            if row.require(!circular, column, "this term makes the stat depend on itself", "break the circle")
            {
                self.inputs[stat.index()].push(input);
            }
        }
        self.note_gift(stat, term, Giver::ClassOrItem, row);
        Contribution { stat, mode, term }
    }

    /// Returns a parser that reads a formula over these stats.
    pub(crate) fn formulas(&self) -> impl Parser<Value = Formula> {
        term::Formulas(self)
    }

    /// Works out the order in which stats are calculated. Call it once every contribution has been read.
    pub(crate) fn settle_order(&mut self) {
        let all: Vec<Stat> = self.all().collect();
        let readers_first =
            pathfinding::prelude::topological_sort(&all, |stat| self.inputs[stat.index()].clone());
        for (rank, stat) in readers_first.unwrap_or_default().into_iter().rev().enumerate() {
            self.ranks[stat.index()] = rank as u16;
        }
    }

    /// Calculates a sheet from these contributions. A stat whose result is not a finite number becomes 0.
    pub(crate) fn evaluate(&self, mut contributions: Vec<Contribution>) -> Sheet {
        contributions.sort_by_key(|contribution| self.ranks[contribution.stat.index()]);
        let mut values = vec![0.0; self.maxima.len()];
        for group in contributions.chunk_by(|a, b| a.stat == b.stat) {
            let mut sum = 0.0;
            let mut best = 0.0f64;
            let mut product = 1.0;
            let mut last = 0.0;
            for contribution in group {
                let value = contribution.term.value(&values);
                match contribution.mode {
                    Mode::Add => sum += value,
                    Mode::Best => best = best.max(value),
                    Mode::Multiply => product *= value,
                    Mode::Final => last += value,
                }
            }
            let only_factors = group.iter().all(|contribution| contribution.mode == Mode::Multiply);
            let value = if only_factors { product } else { (sum + best) * product + last };
            let stat = group[0].stat.index();
            values[stat] = if value.is_finite() { value.min(self.maxima[stat]) } else { 0.0 };
        }
        Sheet(values.into())
    }
}

/// Reads the name of a stat that the caller will look up on sheets.
impl Parser for Stats {
    type Value = Stat;

    fn parse(&self, text: &str) -> Result<Stat, Complaint> {
        self.index.parse(text).inspect(|stat| self.note_reader(*stat))
    }
}

/// The value of every stat for one character.
#[derive(Debug, Clone, Default)]
pub struct Sheet(Box<[f64]>);

impl Sheet {
    /// Returns a stat's value, which is 0 if nothing contributes to it.
    pub fn get(&self, stat: Stat) -> f64 {
        self.0.get(stat.index()).copied().unwrap_or(0.0)
    }

    /// Sets one stat's value. Stats that depend on it are not calculated again.
    pub(crate) fn set(&mut self, stat: Stat, value: f64) {
        if let Some(held) = self.0.get_mut(stat.index()) {
            *held = value;
        }
    }

    /// Returns a stat's value, rounded down. A floating-point error does not cost a whole point: 57 + 1.3 x 10 is 70.
    pub fn whole(&self, stat: Stat) -> u32 {
        (self.get(stat) + 1e-6) as u32
    }
}
