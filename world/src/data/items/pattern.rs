//! An item as the notation describes it, with the ranges and chances that a drop may have.

use std::ops::RangeInclusive;
use std::sync::Arc;

use devias_protocol::{Ancient, ItemKind, ItemView};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::definitions::ItemDefinition;
use super::late_options::LateOptions;
use crate::seed::Chance;

/// A choice of excellent options, or of the special options of wings.
#[derive(Debug, Clone)]
pub(super) struct ExcellentChoice {
    /// The bit of each option that may be chosen.
    pub bits: Vec<u8>,
    /// How many of them the item gets.
    pub counts: RangeInclusive<u8>,
    pub chance: Chance,
}

/// An item whose level, options and count may be left to chance, such as `Kris +7-9 luck 25%`.
///
/// Read one with [`Items::patterns`](super::Items::patterns). What it does not name, the item does not get, except that
/// a kind with sockets gets from one to all of them.
#[derive(Debug, Clone)]
pub struct ItemPattern {
    pub(super) kind: ItemKind,
    /// The words that it was read from.
    pub(super) written: Arc<str>,
    /// Whether nothing follows the name.
    pub(super) is_bare: bool,
    pub(super) levels: Option<RangeInclusive<u8>>,
    pub(super) skill: Chance,
    pub(super) luck: Chance,
    pub(super) option: Option<(RangeInclusive<u8>, Chance)>,
    pub(super) variant: u8,
    pub(super) excellent: Option<ExcellentChoice>,
    pub(super) late: LateOptions,
    pub(super) durability: Option<u8>,
    pub(super) counts: RangeInclusive<u16>,
    /// The size of a full stack, or `None` for a kind that does not stack.
    stack_size: Option<u8>,
    /// The full durability at each level, of a plain, an excellent and an ancient item. A roll so needs no other data.
    full_durability: [[u8; 3]; 16],
}

/// Draws from a range. A range of one value uses no random number.
pub(super) fn draw<T: Copy + PartialOrd + rand::distr::uniform::SampleUniform>(
    range: &RangeInclusive<T>,
    rng: &mut impl Rng,
) -> T {
    if range.start() < range.end() { rng.random_range(range.clone()) } else { *range.start() }
}

impl ItemPattern {
    /// Makes the pattern of one plain piece.
    pub(super) fn bare(definition: &ItemDefinition, written: &str) -> ItemPattern {
        let kind = definition.kind;
        let full = |level: usize, excellent, ancient| {
            definition.maximum_durability(ItemView {
                kind,
                level: level as u8,
                excellent,
                ancient,
                ..ItemView::default()
            })
        };
        ItemPattern {
            kind,
            written: written.into(),
            is_bare: true,
            levels: None,
            skill: Chance::default(),
            luck: Chance::default(),
            option: None,
            variant: 0,
            excellent: None,
            late: LateOptions::default(),
            durability: None,
            counts: 1..=1,
            stack_size: definition.stacks().then_some(definition.durability),
            full_durability: std::array::from_fn(|level| {
                [
                    full(level, 0, None),
                    full(level, 1, None),
                    full(level, 0, Some(Ancient { variant: 1, bonus: 0 })),
                ]
            }),
        }
    }

    /// Returns the kind of item.
    pub fn kind(&self) -> ItemKind {
        self.kind
    }

    /// Returns whether it is only a name. The file that lists it then decides its level and options.
    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// Returns the pattern with these levels, unless it names its own.
    pub fn or_levels(mut self, levels: RangeInclusive<u8>) -> ItemPattern {
        self.levels.get_or_insert(levels);
        self
    }

    /// Returns the levels that the item can have. All are equally likely.
    pub fn levels(&self) -> RangeInclusive<u8> {
        self.levels.clone().unwrap_or(0..=0)
    }

    pub(crate) fn written(&self) -> &str {
        &self.written
    }

    /// Returns the chance that the item gets an excellent or special option.
    pub(crate) fn excellent_chance(&self) -> Chance {
        self.excellent.as_ref().map(|choice| choice.chance).unwrap_or_default()
    }

    /// Returns whether the item is a piece of an ancient set.
    pub(crate) fn is_ancient(&self) -> bool {
        self.late.is_ancient()
    }

    /// Returns the most stacks or single items that one roll gives.
    pub(super) fn most_items(&self) -> u16 {
        self.counts.end().div_ceil(self.stack_size.unwrap_or(1).into())
    }

    /// Returns whether every roll gives the same.
    pub(super) fn is_fixed(&self) -> bool {
        let is_sure = |chance: Chance| chance == Chance::CERTAIN || chance == Chance::default();
        let takes_all = |choice: &ExcellentChoice| usize::from(*choice.counts.start()) == choice.bits.len();
        self.levels().len() == 1
            && self.counts.len() == 1
            && self.late.is_fixed()
            && is_sure(self.skill)
            && is_sure(self.luck)
            && self.option.as_ref().is_none_or(|(levels, chance)| levels.len() == 1 && is_sure(*chance))
            && self.excellent.as_ref().is_none_or(|choice| takes_all(choice) && is_sure(choice.chance))
    }

    /// Returns the least that a roll gives: the lowest level and count, and only the options that are certain.
    pub(crate) fn least(&self) -> Vec<ItemView> {
        let mut item = ItemView { kind: self.kind, level: *self.levels().start(), ..ItemView::default() };
        item.skill = self.skill == Chance::CERTAIN;
        item.luck = self.luck == Chance::CERTAIN;
        if let Some((levels, _)) = self.option.as_ref().filter(|(_, chance)| *chance == Chance::CERTAIN) {
            item.option = *levels.start();
            item.option_kind = self.variant;
        }
        if let Some(choice) = self.excellent.as_ref().filter(|choice| choice.chance == Chance::CERTAIN) {
            item.excellent = choice.bits.iter().take(usize::from(*choice.counts.start())).sum();
        }
        self.stacks_of(self.late.add_least(item), *self.counts.start())
    }

    /// Draws the level, the options and the count. Returns the stacks or pieces, which are all alike.
    pub fn roll(&self, rng: &mut impl Rng) -> Vec<ItemView> {
        let mut item = ItemView { kind: self.kind, level: draw(&self.levels(), rng), ..ItemView::default() };
        item.skill = self.skill.happens(rng);
        item.luck = self.luck.happens(rng);
        if let Some((levels, chance)) = &self.option
            && chance.happens(rng)
        {
            item.option = draw(levels, rng);
            item.option_kind = self.variant;
        }
        if let Some(choice) = &self.excellent
            && choice.chance.happens(rng)
        {
            let count = draw(&choice.counts, rng);
            item.excellent = choice.bits.sample(rng, count.into()).sum();
        }
        let item = self.late.add_rolled(item, rng);
        self.stacks_of(item, draw(&self.counts, rng))
    }

    /// Returns the full durability of an item of this pattern's kind.
    pub(super) fn full_durability_of(&self, item: ItemView) -> u8 {
        let rarity = if item.ancient.is_some() { 2 } else { usize::from(item.excellent != 0) };
        self.full_durability[usize::from(item.level.min(15))][rarity]
    }

    /// Makes up a count of pieces, with the full stacks first.
    fn stacks_of(&self, item: ItemView, count: u16) -> Vec<ItemView> {
        let Some(size) = self.stack_size else {
            let durability = self.durability.unwrap_or(self.full_durability_of(item));
            return vec![ItemView { durability, ..item }; count.into()];
        };
        let mut stacks = vec![ItemView { durability: size, ..item }; usize::from(count / u16::from(size))];
        let rest = (count % u16::from(size)) as u8;
        if rest > 0 {
            stacks.push(ItemView { durability: rest, ..item });
        }
        stacks
    }
}
