//! One `[[bonus]]` of `rates.toml`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use devias_world::GameData;
use devias_world::protocol::MapId;
use devias_world::rates::Rates;
use devias_world::seed::Record;

use crate::Situation;
use crate::timing::Timing;
use crate::vip::Tiers;

/// Every bonus is looked at for each kill, so their number has a limit.
const MOST_BONUSES: usize = 500;

/// Factors for the rates, and the conditions under which they apply. An empty list or `None` is no condition.
pub(crate) struct Bonus {
    pub name: String,
    pub rates: Rates,
    pub timing: Timing,
    pub maps: Vec<MapId>,
    /// Whether players hear when it begins and ends.
    pub is_announced: bool,
    levels: Option<RangeInclusive<u16>>,
    resets: Option<RangeInclusive<u16>>,
    tiers: Vec<String>,
}

/// Reads the two ends of a range, either of which may be left out. Returns `None` if both are.
fn read_range(
    record: &Record,
    [least_key, most_key]: [&'static str; 2],
    allowed: RangeInclusive<u16>,
) -> Option<RangeInclusive<u16>> {
    let least = record.optional_as(least_key, &allowed);
    let most = record.optional_as(most_key, &allowed);
    let range = least.unwrap_or(0)..=most.unwrap_or(u16::MAX);
    record.require(!range.is_empty(), most_key, format!("`{most_key}` is below `{least_key}`"), "swap them");
    least.or(most).map(|_| range)
}

impl Bonus {
    /// Reads all bonuses, whose names must differ.
    pub fn read_all(records: &[Record], data: &GameData, tiers: &Tiers) -> Vec<Bonus> {
        if let Some(surplus) = records.get(MOST_BONUSES) {
            surplus.require(false, "name", format!("there are over {MOST_BONUSES} bonuses"), "remove some");
        }
        let mut names = BTreeSet::new();
        let read = |record: &Record| {
            let bonus = Bonus::read(record, data, tiers);
            let problem = format!("there are two bonuses called {}", bonus.name);
            record.require(names.insert(bonus.name.to_lowercase()), "name", problem, "rename one of them");
            bonus
        };
        records.iter().map(read).collect()
    }

    fn read(record: &Record, data: &GameData, tiers: &Tiers) -> Bonus {
        let timing = Timing::read(record);
        let bonus = Bonus {
            name: record.get("name"),
            rates: Rates::read(record),
            maps: record.list_as("maps", &data.maps),
            is_announced: record.optional("announce").unwrap_or(true) && !timing.is_always_on(),
            levels: read_range(record, ["min_level", "max_level"], 1..=400),
            resets: read_range(record, ["min_resets", "max_resets"], 0..=u16::MAX),
            tiers: record.list_as("vip", tiers),
            timing,
        };
        for (key, is_empty) in [("maps", bonus.maps.is_empty()), ("vip", bonus.tiers.is_empty())] {
            let problem = format!("with an empty `{key}` this bonus never applies");
            record.require(!is_empty || !record.has(key), key, problem, "list some, or remove the key");
        }
        record.require(
            bonus.rates != Rates::ONE,
            "name",
            "this bonus changes no rate",
            "give `experience`, `zen` or `drops` a factor other than 1",
        );
        if let Some(levels) = &bonus.levels {
            data.rules.flag_unreachable_level(record, "min_level", *levels.start());
        }
        bonus
    }

    /// Returns whether the number of resets is one of its conditions.
    pub fn depends_on_resets(&self) -> bool {
        self.resets.is_some()
    }

    /// Returns whether the bonus is for such a character and account, at the right time and place.
    pub fn is_for(&self, situation: Situation) -> bool {
        let is_within = |range: &Option<RangeInclusive<u16>>, value: Option<u16>| {
            range.as_ref().is_none_or(|range| value.is_some_and(|value| range.contains(&value)))
        };
        is_within(&self.levels, situation.level)
            && is_within(&self.resets, situation.resets)
            && (self.tiers.is_empty() || self.tiers.iter().any(|tier| Some(tier.as_str()) == situation.tier))
    }

    /// Returns whether all its conditions hold.
    pub fn applies_in(&self, situation: Situation) -> bool {
        (self.maps.is_empty() || situation.map.is_some_and(|map| self.maps.contains(&map)))
            && self.is_for(situation)
            && self.timing.includes(situation.time)
    }
}
