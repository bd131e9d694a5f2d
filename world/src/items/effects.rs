//! What worn items and their options do to stats.

use devias_protocol::ItemView;

use super::{ItemDefinition, Items};
use crate::seed::{NameIndex, Parser, Seed};
use crate::stats::{Contribution, Mode, Stat, Stats, Term};

const LEVEL_COLUMNS: [&str; 16] = [
    "level_0", "level_1", "level_2", "level_3", "level_4", "level_5", "level_6", "level_7", "level_8",
    "level_9", "level_10", "level_11", "level_12", "level_13", "level_14", "level_15",
];

/// A row of `item-stats.csv`.
#[derive(Debug)]
pub(super) struct WornEffect {
    stat: Stat,
    mode: Mode,
    by_level: [f64; 16],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum OptionKind {
    #[default]
    Luck,
    Normal,
    Excellent,
}

pub(super) type OptionSetId = usize;

/// Rows of `item-options.csv` that items take on together.
#[derive(Debug)]
pub(super) struct OptionSet {
    kind: OptionKind,
    /// By a normal option's level, or an excellent option's number.
    options: Vec<(u8, Contribution)>,
}

pub(super) struct OptionSets {
    pub sets: Vec<OptionSet>,
    pub names: NameIndex<OptionSetId>,
}

impl OptionSets {
    pub fn load(seed: &Seed, stats: &mut Stats) -> OptionSets {
        const KINDS: [(OptionKind, &str); 3] = [
            (OptionKind::Luck, "luck"),
            (OptionKind::Normal, "normal"),
            (OptionKind::Excellent, "excellent"),
        ];
        let (mut sets, mut names) = (Vec::new(), NameIndex::new("option set", "seed-data/item-options.csv"));
        for row in seed.table("seed-data/item-options.csv", "set") {
            let (name, kind): (String, _) = (row.get("set"), row.get_as("kind", KINDS));
            let id = names.parse(&name).unwrap_or_else(|_| {
                names.add(&name, sets.len());
                sets.push(OptionSet { kind, options: Vec::new() });
                sets.len() - 1
            });
            let number = match kind {
                OptionKind::Luck => row.or_default("number"),
                OptionKind::Normal => row.get_as("number", 1..=7u8),
                OptionKind::Excellent => row.get_as("number", 1..=6u8).max(1),
            };
            if row.require(
                sets[id].kind == kind,
                "kind",
                "a set holds one kind of option",
                "start another set",
            ) {
                sets[id].options.push((number, stats.read_contribution(&row)));
            } else {
                row.skip();
            }
        }
        OptionSets { sets, names }
    }
}

impl ItemDefinition {
    /// Whether wearing it touches this stat.
    pub fn affects(&self, stat: Stat) -> bool {
        self.effects.iter().any(|effect| effect.stat == stat)
    }
}

impl Items {
    pub(super) fn load_effects(&mut self, seed: &Seed, stats: &Stats) {
        let (mut tables, mut names) = (Vec::new(), NameIndex::new("table", "seed-data/item-levels.csv"));
        for row in seed.table("seed-data/item-levels.csv", "table") {
            let name: String = row.get("table");
            row.require_new(names.add(&name, tables.len()), "table", &name);
            tables.push(LEVEL_COLUMNS.map(|key| row.get::<f64>(key)));
        }
        for row in seed.table("seed-data/item-stats.csv", "item") {
            let (kind, value): (_, f64) = (row.get_as("item", &*self), row.get("value"));
            let bonus = row.optional_as("per_level", &names).map_or([0.0; 16], |table| tables[table]);
            let effect = WornEffect {
                stat: row.get_as("stat", stats),
                mode: row.get_as("mode", Mode::NAMES),
                by_level: bonus.map(|bonus| value + bonus),
            };
            if let Some(definition) = self.by_kind.get_mut(&kind) {
                definition.effects.push(effect);
            }
        }
    }

    /// The numbers of this kind of option that the item can have.
    pub(crate) fn option_numbers(&self, definition: &ItemDefinition, kind: OptionKind) -> Vec<u8> {
        let sets = definition.options.iter().map(|id| &self.option_sets[*id]).filter(|set| set.kind == kind);
        let mut numbers: Vec<u8> = sets.flat_map(|set| &set.options).map(|(number, _)| *number).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }

    /// A broken item gives nothing.
    pub(crate) fn add_contributions(&self, item: ItemView, all: &mut Vec<Contribution>) {
        let Some(definition) = self.get(item.kind).filter(|_| item.durability > 0) else { return };
        all.extend(definition.effects.iter().map(|effect| Contribution {
            stat: effect.stat,
            mode: effect.mode,
            term: Term::constant(effect.by_level[usize::from(item.level.min(15))]),
        }));
        for set in definition.options.iter().map(|id| &self.option_sets[*id]) {
            let present = |number: u8| match set.kind {
                OptionKind::Luck => item.luck,
                OptionKind::Normal => item.option == number,
                OptionKind::Excellent => item.excellent & 1 << (number - 1) != 0,
            };
            all.extend(set.options.iter().filter(|(number, _)| present(*number)).map(|(_, option)| *option));
        }
    }
}
