//! Rolling the drops of one kill, and working out their odds.

use std::collections::{BTreeMap, HashMap};

use devias_protocol::{ItemKind, ItemView, MapId, MonsterKind};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use smallvec::SmallVec;

use super::candidate::Candidate;
use super::group::{DropGroup, DropKind};
use super::season::Season;
use crate::data::GameData;
use crate::seed::Chance;

/// One thing that a roll gave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prize {
    /// A heap of Zen, whose amount follows from the experience that the kill gave.
    Zen,
    /// A new item, with its options.
    Item(ItemView),
}

/// A [`Prize`] without the options that it may have been rolled with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drop {
    /// Any amount of Zen.
    Zen,
    /// An item of this kind and level.
    Item(ItemKind, u8),
    /// An item of this kind and level, with excellent options.
    Excellent(ItemKind, u8),
    /// An item of this kind and level that is a piece of an ancient set.
    Ancient(ItemKind, u8),
}

impl From<Prize> for Drop {
    fn from(prize: Prize) -> Drop {
        match prize {
            Prize::Zen => Drop::Zen,
            Prize::Item(item) if item.ancient.is_some() => Drop::Ancient(item.kind, item.level),
            Prize::Item(item) if item.excellent != 0 => Drop::Excellent(item.kind, item.level),
            Prize::Item(item) => Drop::Item(item.kind, item.level),
        }
    }
}

/// What one turn can give.
#[derive(Debug)]
enum Outcome {
    Zen,
    /// Without candidates, nothing drops.
    OneOf(Vec<Candidate>),
}

/// The drop groups of one monster at one level, worked out so that a roll takes the same time however many there are.
#[derive(Debug)]
pub struct DropTable {
    /// How often one kill rolls.
    turns: usize,
    /// The outcomes with a chance of 100%. Each uses up one turn, before any is rolled.
    certain: Vec<Outcome>,
    outcomes: Vec<Outcome>,
    /// The chance of each outcome in one turn.
    chances: Vec<f64>,
    /// This draws an index into `outcomes`. The index past the end means that nothing drops.
    odds: Option<WeightedAliasIndex<f64>>,
    /// The server's drop rate, for which `chances` and `odds` are worked out.
    rate: f64,
    /// Each group's index into `outcomes`, and its chance at a rate of 1. The rarest comes first.
    groups: Vec<(usize, f64)>,
}

impl DropTable {
    /// Builds the table from the groups that apply to this monster all year. Its bags are not in the table, and
    /// [`Source::ordinary`](super::Source::ordinary) has the odds with them.
    pub fn for_monster(data: &GameData, map: MapId, monster: MonsterKind, level: u16) -> DropTable {
        DropTable::in_seasons(data, map, monster, level, |_| false)
    }

    /// Builds the table from the groups that apply to this monster all year, and those whose season `is_on`.
    pub(crate) fn in_seasons(
        data: &GameData,
        map: MapId,
        monster: MonsterKind,
        level: u16,
        is_on: impl Fn(&Season) -> bool,
    ) -> DropTable {
        let groups = data.drops.iter().filter(|group| {
            group.applies_to(map, monster, level) && group.season.as_ref().is_none_or(&is_on)
        });
        let rolling = data.monsters.get(monster).filter(|_| !data.bags.replace_drops_of(map, monster));
        let turns = rolling.map_or(0, |monster| monster.drops);
        DropTable::new(data, groups, level, turns)
    }

    /// Builds a table from any groups. Chances that add up to more than 100% are scaled down. If they add up to
    /// less, a turn can drop nothing.
    ///
    /// The server's drop rate then raises them. If the raised chances total more than 100%, the largest are cut
    /// down to one common size, so that rare groups get their full rise.
    pub fn new<'a>(
        data: &GameData,
        groups: impl Iterator<Item = &'a DropGroup>,
        level: u16,
        turns: u8,
    ) -> DropTable {
        let (certain, possible): (Vec<_>, Vec<_>) = groups
            .filter(|group| group.chance.value() > 0.0)
            .partition(|group| group.chance == Chance::CERTAIN);
        let total = possible.iter().map(|group| group.chance.value()).sum::<f64>().max(1.0);
        // Groups that drop the same share one outcome, since a world keeps a table for each monster on each map.
        let mut places = HashMap::new();
        let mut outcomes = Vec::new();
        let mut groups = Vec::new();
        for group in possible {
            let place = *places.entry(group.candidates_key()).or_insert_with(|| {
                outcomes.push(Outcome::of(group, data, level));
                outcomes.len() - 1
            });
            groups.push((place, group.chance.value() / total));
        }
        groups.sort_by(|a, b| a.1.total_cmp(&b.1));
        let rate = data.rules.drop_rate;
        let mut chances = vec![0.0; outcomes.len()];
        for (place, chance) in chances_at(&groups, rate) {
            chances[place] += chance;
        }
        let mut weights = chances.clone();
        weights.push((1.0 - chances.iter().sum::<f64>()).max(0.0));
        let odds = WeightedAliasIndex::new(weights).ok();
        DropTable {
            turns: turns.into(),
            certain: certain.iter().take(turns.into()).map(|group| Outcome::of(group, data, level)).collect(),
            outcomes,
            chances,
            odds,
            rate,
            groups,
        }
    }

    /// Returns, for each thing, the chance that one kill leaves it at least once.
    pub fn odds(&self) -> BTreeMap<Drop, f64> {
        let rolled = self.outcomes.iter().zip(self.chances.iter().copied());
        let mut missed: BTreeMap<Drop, f64> = BTreeMap::new();
        let mut take_turns = |outcomes: Vec<(&Outcome, f64)>, turns: usize| {
            let mut in_one_turn: BTreeMap<Drop, f64> = BTreeMap::new();
            for (drop, chance) in outcomes.into_iter().flat_map(|(outcome, chance)| outcome.shares(chance)) {
                *in_one_turn.entry(drop).or_default() += chance;
            }
            for (drop, chance) in in_one_turn {
                *missed.entry(drop).or_insert(1.0) *= (1.0 - chance).powi(turns as i32);
            }
        };
        for outcome in &self.certain {
            take_turns(vec![(outcome, 1.0)], 1);
        }
        take_turns(rolled.collect(), self.turns.saturating_sub(self.certain.len()));
        missed
            .into_iter()
            .map(|(drop, missed)| (drop, 1.0 - missed))
            .filter(|(_, chance)| *chance > 0.0)
            .collect()
    }

    /// Draws the drops of one kill, at the drop rate of `rules.toml`.
    pub fn roll(&self, rng: &mut impl Rng) -> SmallVec<[Prize; 2]> {
        self.roll_at(self.rate, rng)
    }

    /// Draws the drops of one kill at another drop rate, such as [the killer's](crate::World::rates_of). That rate
    /// takes the place of the server's.
    pub fn roll_at(&self, rate: f64, rng: &mut impl Rng) -> SmallVec<[Prize; 2]> {
        let mut prizes = SmallVec::new();
        for turn in 0..self.turns {
            let outcome = self.certain.get(turn).or_else(|| self.outcomes.get(self.draw(rate, rng)?));
            match outcome {
                Some(Outcome::Zen) => prizes.push(Prize::Zen),
                Some(Outcome::OneOf(candidates)) => {
                    if let Some(candidate) = candidates.choose(rng) {
                        prizes.extend(candidate.roll(rng).into_iter().map(Prize::Item));
                    }
                }
                None => {}
            }
        }
        prizes
    }

    /// Draws an index into `outcomes` for one turn. `None`, or an index past the end, means that nothing drops.
    fn draw(&self, rate: f64, rng: &mut impl Rng) -> Option<usize> {
        if rate == self.rate {
            return Some(self.odds.as_ref()?.sample(rng));
        }
        // Each player can have a rate of its own, so tables for other rates are not kept. This walks the groups.
        let mut left: f64 = rand::RngExt::random(rng);
        chances_at(&self.groups, rate).find_map(|(place, chance)| {
            left -= chance;
            (left < 0.0).then_some(place)
        })
    }
}

/// Multiplies the groups' chances by the rate. From the rarest on, none gets more than an equal share of what is left
/// of 100%.
fn chances_at(rarest_first: &[(usize, f64)], rate: f64) -> impl Iterator<Item = (usize, f64)> {
    let mut left = 1.0;
    (1..=rarest_first.len()).rev().zip(rarest_first).map(move |(sharers, &(place, chance))| {
        let raised = (chance * rate).min(left / sharers as f64);
        left -= raised;
        (place, raised)
    })
}

impl Outcome {
    /// Divides the outcome's chance evenly among the things that it can drop.
    fn shares(&self, chance: f64) -> Vec<(Drop, f64)> {
        let Outcome::OneOf(candidates) = self else { return vec![(Drop::Zen, chance)] };
        let each = chance / candidates.len() as f64;
        candidates.iter().flat_map(Candidate::shares).map(|(drop, share)| (drop, each * share)).collect()
    }

    fn of(group: &DropGroup, data: &GameData, level: u16) -> Outcome {
        match group.kind {
            DropKind::Zen => Outcome::Zen,
            _ => Outcome::OneOf(group.candidates(data, level)),
        }
    }
}
