use devias_protocol::{ItemView, MapId, MonsterKind};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;
use smallvec::SmallVec;

use super::{DropGroup, DropKind};
use crate::items::{ItemDefinition, OptionKind};
use crate::{Chance, GameData};

/// The highest level of the normal option that drops.
const HIGHEST_OPTION: u8 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prize {
    /// The amount follows from the experience that the kill gave.
    Zen,
    Item(ItemView),
}

/// An item that can come of a group, and the chances of what it may come with.
#[derive(Debug)]
struct Candidate {
    item: ItemView,
    skill: Chance,
    luck: Chance,
    option: Chance,
    /// The bits of its excellent options, if it drops with one.
    excellent: SmallVec<[u8; 6]>,
    second_excellent: Chance,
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
        let (certain, possible): (Vec<_>, Vec<_>) = groups.partition(|group| group.chance == Chance::CERTAIN);
        let outcomes =
            |groups: &[&DropGroup]| groups.iter().map(|group| Outcome::of(group, data, level)).collect();
        let mut weights: Vec<f64> = possible.iter().map(|group| group.chance.value()).collect();
        apply_rate(&mut weights, rate);
        weights.push((1.0 - weights.iter().sum::<f64>()).max(0.0));
        let odds = WeightedAliasIndex::new(weights).ok();
        DropTable { turns: turns.into(), certain: outcomes(&certain), outcomes: outcomes(&possible), odds }
    }

    pub fn roll(&self, rng: &mut impl Rng) -> SmallVec<[Prize; 2]> {
        let mut prizes = SmallVec::new();
        for turn in 0..self.turns {
            let outcome =
                self.certain.get(turn).or_else(|| self.outcomes.get(self.odds.as_ref()?.sample(rng)));
            match outcome {
                Some(Outcome::Zen) => prizes.push(Prize::Zen),
                Some(Outcome::OneOf(candidates)) => {
                    prizes.extend(candidates.choose(rng).map(|one| one.roll(rng)))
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
                    .filter_map(|item| Candidate::equipment(item, group, data, level))
                    .collect()
            }
        };
        Outcome::OneOf(candidates)
    }
}

impl Candidate {
    fn plain(item: ItemView) -> Candidate {
        let never = Chance::default();
        Candidate {
            item,
            skill: never,
            luck: never,
            option: never,
            excellent: SmallVec::new(),
            second_excellent: never,
        }
    }

    fn equipment(
        definition: &ItemDefinition,
        group: &DropGroup,
        data: &GameData,
        level: u16,
    ) -> Option<Candidate> {
        let (rules, is_excellent) = (&data.rules, group.kind == DropKind::Excellent);
        let numbers = |kind| data.items.option_numbers(definition, kind);
        let given = |possible: bool, chance| if possible { chance } else { Chance::default() };
        let earned = if is_excellent { 0 } else { ((level - definition.drop_level) / 3).min(15) as u8 };
        let mut item =
            data.items.fresh(definition.kind, group.item_level.unwrap_or(earned).min(definition.max_level));
        let mut excellent = SmallVec::new();
        if is_excellent {
            excellent.extend(numbers(OptionKind::Excellent).into_iter().map(|number| 1 << (number - 1)));
            item.durability =
                definition.maximum_durability(ItemView { excellent: *excellent.first()?, ..item });
        }
        let skill = if is_excellent { Chance::CERTAIN } else { rules.drop_skill_chance };
        Some(Candidate {
            item,
            skill: given(definition.skill.is_some() && !definition.slots.is_empty(), skill),
            luck: given(!numbers(OptionKind::Luck).is_empty(), rules.drop_luck_chance),
            option: given(!numbers(OptionKind::Normal).is_empty(), rules.drop_option_chance),
            excellent,
            second_excellent: rules.drop_second_excellent_chance,
        })
    }

    fn roll(&self, rng: &mut impl Rng) -> Prize {
        let mut item = ItemView { skill: self.skill.happens(rng), luck: self.luck.happens(rng), ..self.item };
        if self.option.happens(rng) {
            item.option = rng.random_range(1..=HIGHEST_OPTION);
        }
        if !self.excellent.is_empty() {
            let count = if self.second_excellent.happens(rng) { 2 } else { 1 };
            item.excellent = self.excellent.sample(rng, count).sum();
        }
        Prize::Item(item)
    }
}
