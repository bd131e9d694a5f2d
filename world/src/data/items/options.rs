//! Luck, and the normal, excellent and special options, from `item-options.csv`.

use devias_protocol::ItemKind;

use super::definitions::{ItemDefinition, Items};
use super::item::ItemState;
use crate::data::stats::{Contribution, Stat, Stats, Term};
use crate::seed::{NameIndex, Parser, Record, Seed};

/// The sort of an option, which decides where an item's state records it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum OptionKind {
    #[default]
    Luck,
    Normal,
    Excellent,
    /// These are numbered as excellent options are, but do not make the item excellent.
    Special,
    /// A Dinorant's three options are the bits of its normal option's level.
    Combined,
    /// Every item with this set has the option.
    BuiltIn,
}

impl OptionKind {
    const NAMES: [(OptionKind, &str); 6] = [
        (Self::Luck, "luck"),
        (Self::Normal, "normal"),
        (Self::Excellent, "excellent"),
        (Self::Special, "special"),
        (Self::Combined, "combined"),
        (Self::BuiltIn, "built_in"),
    ];
}

/// One row of `item-options.csv`.
#[derive(Debug)]
struct ItemOption {
    /// A normal option's level, or which one of its set it is.
    number: u8,
    /// See [`ItemState::option_kind`].
    variant: u8,
    contribution: Contribution,
    per_item_level: Option<f64>,
}

/// The position of a set in the list of all option sets.
pub(super) type OptionSetId = usize;

/// Options of one sort, which `items.csv` gives to an item by the set's name.
#[derive(Debug)]
pub(super) struct OptionSet {
    pub kind: OptionKind,
    options: Vec<ItemOption>,
}

/// All option sets, with the index that finds one by its name.
pub(super) struct OptionSets {
    pub sets: Vec<OptionSet>,
    pub names: NameIndex<OptionSetId>,
}

impl ItemOption {
    fn read(row: &Record, kind: OptionKind, stats: &mut Stats) -> ItemOption {
        let number = match kind {
            OptionKind::Luck | OptionKind::BuiltIn => row.or_default("number"),
            OptionKind::Normal => row.get_as("number", 1..=7u8),
            OptionKind::Combined => row.get_as("number", 1..=3u8),
            OptionKind::Excellent | OptionKind::Special => row.get_as("number", 1..=6u8),
        };
        ItemOption {
            number: number.max(1),
            variant: row.optional_as("variant", 0..=3u8).unwrap_or(0),
            contribution: stats.read_contribution(row),
            per_item_level: row.optional("per_item_level"),
        }
    }

    /// Returns whether the item has this option.
    fn is_on(&self, kind: OptionKind, item: ItemState) -> bool {
        match kind {
            OptionKind::Luck => item.luck,
            OptionKind::Normal => (item.option, item.option_kind) == (self.number, self.variant),
            OptionKind::Excellent | OptionKind::Special => item.excellent & 1 << (self.number - 1) != 0,
            OptionKind::Combined => item.option & 1 << (self.number - 1) != 0,
            OptionKind::BuiltIn => true,
        }
    }
}

impl OptionSets {
    /// Reads `item-options.csv`.
    pub fn load(seed: &Seed, stats: &mut Stats) -> OptionSets {
        let mut sets = Vec::new();
        let mut names = NameIndex::new("option set", "seed-data/item-options.csv");
        for row in seed.table("seed-data/item-options.csv", "set") {
            let name: String = row.get("set");
            let kind = row.get_as("kind", OptionKind::NAMES);
            let id = names.find(&name).unwrap_or_else(|| {
                names.add(&name, sets.len());
                sets.push(OptionSet { kind, options: Vec::new() });
                sets.len() - 1
            });
            if row.require(
                sets[id].kind == kind,
                "kind",
                "a set holds one kind of option",
                "start another set",
            ) {
                sets[id].options.push(ItemOption::read(&row, kind, stats));
            } else {
                row.skip();
            }
        }
        OptionSets { sets, names }
    }
}

fn distinct(numbers: impl Iterator<Item = u8>) -> Vec<u8> {
    let mut numbers: Vec<u8> = numbers.collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}

impl Items {
    fn possible_options(
        &self,
        definition: &ItemDefinition,
        kind: OptionKind,
    ) -> impl Iterator<Item = &ItemOption> {
        let sets = definition.options.iter().map(|id| &self.option_sets[*id]);
        sets.filter(move |set| set.kind == kind).flat_map(|set| &set.options)
    }

    /// Returns the numbers of this sort of option that the item can have, from the lowest.
    pub(crate) fn option_numbers(&self, definition: &ItemDefinition, kind: OptionKind) -> Vec<u8> {
        distinct(self.possible_options(definition, kind).map(|option| option.number))
    }

    /// Returns the excellent options that a kind can have: each one's number, and the name of the stat that it changes.
    pub fn excellent_options<'s>(&self, kind: ItemKind, stats: &'s Stats) -> Vec<(u8, &'s str)> {
        let options =
            self.get(kind).into_iter().flat_map(|item| self.possible_options(item, OptionKind::Excellent));
        options.map(|option| (option.number, stats.name(option.contribution.stat))).collect()
    }

    /// Returns the values of [`ItemState::option_kind`] that the item can have.
    pub(crate) fn option_variants(&self, definition: &ItemDefinition) -> Vec<u8> {
        distinct(self.possible_options(definition, OptionKind::Normal).map(|option| option.variant))
    }

    /// Returns whether the item's normal option changes this stat.
    pub(super) fn has_option_for(&self, definition: &ItemDefinition, stat: Stat) -> bool {
        self.possible_options(definition, OptionKind::Normal).any(|option| option.contribution.stat == stat)
    }

    /// Returns what the options of this very item do to stats.
    pub(super) fn options_of(
        &self,
        definition: &ItemDefinition,
        item: ItemState,
    ) -> impl Iterator<Item = Contribution> {
        let sets = definition.options.iter().map(|id| &self.option_sets[*id]);
        let present =
            sets.flat_map(move |set| set.options.iter().filter(move |option| option.is_on(set.kind, item)));
        present.flat_map(move |&ItemOption { contribution, per_item_level, .. }| {
            let growth = per_item_level.map(|step| Term::constant(step * f64::from(item.counted_level())));
            [contribution].into_iter().chain(growth.map(|term| Contribution { term, ..contribution }))
        })
    }
}
