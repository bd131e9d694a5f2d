use devias_protocol::{ItemView, MapId, MonsterKind};
use rand::Rng;
use rand::seq::IndexedRandom;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use smallvec::SmallVec;

use super::{Candidate, DropGroup, DropKind};
use crate::items::ItemDefinition;
use crate::{Chance, GameData};

/// One thing that a roll gave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prize {
    /// The amount follows from the experience that the kill gave.
    Zen,
    /// With its options.
    Item(ItemView),
}

#[derive(Debug)]
enum Outcome {
    Zen,
    /// Without candidates, nothing drops.
    OneOf(Vec<Candidate>),
}

/// The drop groups of one monster at one level, worked out so that a roll takes the same time however many there are.
#[derive(Debug)]
pub struct DropTable {
    turns: usize,
    /// These use a turn each, first.
    certain: Vec<Outcome>,
    outcomes: Vec<Outcome>,
    odds: Option<WeightedAliasIndex<f64>>,
}

impl DropTable {
    /// At the server's drop rate. If the raised chances total more than 100%, the largest are cut down to one
    /// common size, so that rare groups get their full rise.
    pub fn for_monster(data: &GameData, map: MapId, monster: MonsterKind, level: u16) -> DropTable {
        let groups = data.drops.iter().filter(|group| group.applies_to(map, monster, level));
        let turns = data.monsters.get(monster).map_or(0, |monster| monster.drops);
        DropTable::at_rate(data, groups, level, turns, data.rules.drop_rate)
    }

    /// Chances that add up to more than 100% are scaled down; what they leave over is no drop.
    pub fn new<'a>(
        data: &GameData,
        groups: impl Iterator<Item = &'a DropGroup>,
        level: u16,
        turns: u8,
    ) -> DropTable {
        DropTable::at_rate(data, groups, level, turns, 1.0)
    }

    fn at_rate<'a>(
        data: &GameData,
        groups: impl Iterator<Item = &'a DropGroup>,
        level: u16,
        turns: u8,
        rate: f64,
    ) -> DropTable {
        let (certain, possible): (Vec<_>, Vec<_>) = groups
            .filter(|group| group.chance.value() > 0.0)
            .partition(|group| group.chance == Chance::CERTAIN);
        let outcomes =
            |groups: &[&DropGroup]| groups.iter().map(|group| Outcome::of(group, data, level)).collect();
        let mut weights: Vec<f64> = possible.iter().map(|group| group.chance.value()).collect();
        apply_rate(&mut weights, rate);
        weights.push((1.0 - weights.iter().sum::<f64>()).max(0.0));
        let odds = WeightedAliasIndex::new(weights).ok();
        DropTable { turns: turns.into(), certain: outcomes(&certain), outcomes: outcomes(&possible), odds }
    }

    /// All that it can drop, without options.
    pub(crate) fn items(&self) -> impl Iterator<Item = ItemView> {
        let possible = self.outcomes.iter().filter(|_| self.turns > self.certain.len());
        self.certain
            .iter()
            .take(self.turns)
            .chain(possible)
            .flat_map(|outcome| match outcome {
                Outcome::Zen => &[][..],
                Outcome::OneOf(candidates) => candidates,
            })
            .map(|candidate| candidate.item)
    }

    /// The drops of one kill.
    pub fn roll(&self, rng: &mut impl Rng) -> SmallVec<[Prize; 2]> {
        let mut prizes = SmallVec::new();
        for turn in 0..self.turns {
            let outcome =
                self.certain.get(turn).or_else(|| self.outcomes.get(self.odds.as_ref()?.sample(rng)));
            match outcome {
                Some(Outcome::Zen) => prizes.push(Prize::Zen),
                Some(Outcome::OneOf(candidates)) => {
                    prizes.extend(candidates.choose(rng).map(|one| Prize::Item(one.roll(rng))))
                }
                None => {}
            }
        }
        prizes
    }
}

fn apply_rate(chances: &mut [f64], rate: f64) {
    let factor = rate / chances.iter().sum::<f64>().max(1.0);
    let (mut left, mut rarest_first) = (1.0, chances.iter_mut().collect::<Vec<_>>());
    rarest_first.sort_by(|a, b| a.total_cmp(b));
    for (sharers, chance) in (1..=rarest_first.len()).rev().zip(rarest_first) {
        *chance = (*chance * factor).min(left / sharers as f64);
        left -= *chance;
    }
}

impl Outcome {
    fn of(group: &DropGroup, data: &GameData, level: u16) -> Outcome {
        let candidates = match group.kind {
            DropKind::Zen => return Outcome::Zen,
            DropKind::Items => {
                // Of a mixed list, weak monsters drop only the lesser items.
                let whole_list = group.items.len() == 1 || !group.monsters.is_empty();
                let suits = |item: &&ItemDefinition| whole_list || item.drop_level <= level;
                let listed = group.items.iter().filter_map(|kind| data.items.get(*kind)).filter(suits);
                listed
                    .map(|item| Candidate::plain(data.items.fresh(item.kind, group.item_level.unwrap_or(0))))
                    .collect()
            }
            DropKind::Random | DropKind::Equipment | DropKind::Excellent => {
                let level = level.saturating_sub(group.levels_below);
                let suits = |item: &&ItemDefinition| {
                    item.random_drop
                        && (group.kind == DropKind::Random || !item.slots.is_empty())
                        && level.checked_sub(item.drop_level).is_some_and(|above| above < group.level_window)
                        && item.max_drop_level.is_none_or(|highest| level <= highest)
                };
                data.items
                    .iter()
                    .filter(suits)
                    .filter_map(|item| {
                        let is_excellent = group.kind == DropKind::Excellent;
                        let earned =
                            if is_excellent { 0 } else { ((level - item.drop_level) / 3).min(15) as u8 };
                        Candidate::equipment(item, group.item_level.unwrap_or(earned), is_excellent, data)
                    })
                    .collect()
            }
        };
        Outcome::OneOf(candidates)
    }
}
