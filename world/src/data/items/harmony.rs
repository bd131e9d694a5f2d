//! The options that a Jewel of Harmony adds, from `harmony-options.csv`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::definitions::{ItemDefinition, Items};
use super::effects::LEVEL_COLUMNS;
use super::gear::Gear;
use super::item::ItemState;
use crate::data::stats::{Contribution, Giver, Mode, Stat, Stats, Term};
use crate::kernel::texts::Text;
use crate::seed::{Record, Seed};
use crate::text;

/// Clients have figures for the levels up to this one.
const HIGHEST_LEVEL: usize = 13;

/// One harmony option, as a row of `harmony-options.csv` says.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HarmonyOption {
    /// The value of [`Harmony::option`](devias_protocol::Harmony::option) that stands for it.
    pub number: u8,
    /// What it does, in a few English words.
    pub name: String,
    /// How likely a jewel draws it, beside the others that the item's level allows.
    pub weight: u32,
    /// Its levels. It begins at the first, and only an item of that level can get it.
    pub levels: RangeInclusive<u8>,
    stat: Stat,
    mode: Mode,
    /// The value at each of its levels.
    values: Vec<f64>,
}

impl HarmonyOption {
    fn read(row: &Record, stats: &Stats) -> HarmonyOption {
        let cells: Vec<Option<f64>> =
            LEVEL_COLUMNS[..=HIGHEST_LEVEL].iter().map(|key| row.optional(key)).collect();
        let first = cells.iter().position(Option::is_some).unwrap_or(0);
        let values: Vec<f64> = cells[first..].iter().map_while(|cell| *cell).collect();
        row.require(
            !values.is_empty() && values.len() == cells.iter().flatten().count(),
            LEVEL_COLUMNS[(first + values.len()).min(HIGHEST_LEVEL)],
            "this level of the option has no value",
            "fill every level from the option's first to its last",
        );
        let stat = stats.read_given(row);
        stats.note_gift(stat, Term::default(), Giver::ClassOrItem, row);
        HarmonyOption {
            number: row.get_as("number", 1..=10u8),
            name: row.get("name"),
            weight: row.get_as("weight", 0..=1_000_000u32),
            levels: first as u8..=(first + values.len().saturating_sub(1)) as u8,
            stat,
            mode: row.get_as("mode", Mode::NAMES),
            values,
        }
    }
}

impl ItemDefinition {
    /// Returns the harmony options that an item of this kind can have. A kind with sockets has none, since classic
    /// packets keep its bonus in the same byte.
    pub fn harmony_options(&self) -> &[HarmonyOption] {
        &self.harmony_options
    }

    /// Returns the harmony option that this very item has, whether it works at the item's level or not.
    pub fn harmony_option(&self, item: impl Into<ItemState>) -> Option<&HarmonyOption> {
        let number = item.into().harmony?.option;
        self.harmony_options.iter().find(|option| option.number == number)
    }

    /// Returns what the item's harmony option does. It does nothing while its level is above the item's.
    pub(super) fn harmony_effect(&self, item: ItemState) -> Option<Contribution> {
        let (option, value) = self.harmony_value(item)?;
        Some(Contribution { stat: option.stat, mode: option.mode, term: Term::constant(value) })
    }

    /// Returns what the item's harmony option gives of this stat.
    pub(super) fn harmony_gift(&self, item: ItemState, stat: Stat) -> f64 {
        self.harmony_value(item).filter(|(option, _)| option.stat == stat).map_or(0.0, |(_, value)| value)
    }

    fn harmony_value(&self, item: ItemState) -> Option<(&HarmonyOption, f64)> {
        let level = item.harmony?.level;
        let option = self.harmony_option(item).filter(|_| level <= item.level)?;
        let step = level.checked_sub(*option.levels.start())?;
        // An admin may have removed the highest levels since the item got one.
        Some((option, *option.values.get(usize::from(step)).or(option.values.last())?))
    }
}

impl ItemState {
    /// Fails if the item has a harmony option. Clients then say that it cannot be traded, sold or dropped.
    pub(crate) fn check_may_change_hands(&self) -> Result<(), Text> {
        if self.harmony.is_some() { Err(text!("core.reinforced")) } else { Ok(()) }
    }
}

impl Items {
    /// Reads `harmony-options.csv` into the definitions. Their sockets must be known by now.
    pub(super) fn load_harmony_options(&mut self, seed: &Seed, stats: &Stats) {
        let mut lists: [Vec<HarmonyOption>; Gear::NAMES.len()] = Default::default();
        for row in seed.table("seed-data/harmony-options.csv", "number") {
            let list = &mut lists[row.get_as("fits", Gear::NAMES) as usize];
            let option = HarmonyOption::read(&row, stats);
            let is_new = list.iter().all(|other| other.number != option.number);
            if row.require_new(is_new, "number", format!("harmony option {}", option.number)) {
                list.push(option);
            }
        }
        let lists = lists.map(Arc::<[HarmonyOption]>::from);
        for definition in self.by_kind.values_mut().filter(|definition| definition.sockets == 0) {
            if let Some(gear) = definition.gear() {
                definition.harmony_options = lists[gear as usize].clone();
            }
        }
    }
}
