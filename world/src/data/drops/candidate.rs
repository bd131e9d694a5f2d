//! One item that a monster or a box can drop, before its options are rolled.

use devias_protocol::{ItemKind, ItemView, Sockets};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use smallvec::{SmallVec, smallvec};

use super::table::{Drop, Prize};
use crate::data::GameData;
use crate::data::items::{AncientPiece, ItemDefinition, ItemPattern, Items, OptionKind, with_random_bonus};
use crate::seed::Chance;

/// The highest level of the normal option that drops.
const HIGHEST_OPTION: u8 = 3;

/// An item that can drop, and the chances of what it may come with.
#[derive(Debug)]
pub(crate) enum Candidate {
    /// An item with the server's chances of options.
    Usual(Usual),
    /// An item whose options or count an admin has written out.
    Written(Box<ItemPattern>),
}

/// An item of one level, with the chances of each option.
#[derive(Debug)]
pub(crate) struct Usual {
    item: ItemView,
    skill: Chance,
    luck: Chance,
    option: Chance,
    /// The bits of its excellent options, if it drops with one.
    excellent: SmallVec<[u8; 6]>,
    second_excellent: Chance,
    /// It gets from one to this many sockets.
    most_sockets: u8,
}

impl Candidate {
    /// Makes a candidate that never comes with options. A kind with sockets still gets those.
    pub(super) fn plain(items: &Items, kind: ItemKind, level: u8) -> Candidate {
        let never = Chance::default();
        Candidate::Usual(Usual {
            item: items.fresh(kind, level),
            skill: never,
            luck: never,
            option: never,
            excellent: SmallVec::new(),
            second_excellent: never,
            most_sockets: items.get(kind).map_or(0, |definition| definition.sockets),
        })
    }

    /// Makes a candidate with the server's chances of options. Returns `None` if it is to be excellent and cannot
    /// be.
    pub fn equipment(
        definition: &ItemDefinition,
        level: u8,
        is_excellent: bool,
        data: &GameData,
    ) -> Option<Candidate> {
        let numbers = |kind| data.items.option_numbers(definition, kind);
        let mut item = data.items.fresh(definition.kind, level.min(definition.max_level));
        let mut excellent = SmallVec::new();
        if is_excellent {
            excellent.extend(numbers(OptionKind::Excellent).into_iter().map(|number| 1 << (number - 1)));
            item.durability =
                definition.maximum_durability(ItemView { excellent: *excellent.first()?, ..item });
        }
        let skill = if is_excellent { Chance::CERTAIN } else { data.rules.drop_skill_chance };
        Some(Candidate::Usual(Usual { excellent, ..Usual::of(definition, item, skill, data) }))
    }

    /// Makes a candidate that is a piece of an ancient set, with the server's chances of luck and an option.
    pub(super) fn ancient(
        definition: &ItemDefinition,
        piece: &AncientPiece,
        level: u8,
        data: &GameData,
    ) -> Candidate {
        Candidate::Usual(Usual::of(definition, definition.fresh_ancient(piece, level), Chance::CERTAIN, data))
    }

    /// Returns the entries under which tables of odds list this candidate, each with its share of the rolls.
    pub fn shares(&self) -> SmallVec<[(Drop, f64); 1]> {
        match self {
            Candidate::Usual(usual) => {
                // Any number but 0 marks it as excellent. Which options it gets does not matter here.
                let item = ItemView { excellent: usual.excellent.len() as u8, ..usual.item };
                smallvec![(Prize::Item(item).into(), 1.0)]
            }
            Candidate::Written(pattern) => Drop::shares_of(pattern).into(),
        }
    }

    /// Draws the options and the count, and describes the new items.
    pub fn roll(&self, rng: &mut impl Rng) -> SmallVec<[ItemView; 1]> {
        match self {
            Candidate::Usual(usual) => smallvec![usual.roll(rng)],
            Candidate::Written(pattern) => pattern.roll(rng).into(),
        }
    }
}

impl Drop {
    /// Returns what a pattern can give, each with its share of the rolls.
    pub(super) fn shares_of(pattern: &ItemPattern) -> Vec<(Drop, f64)> {
        let each_level = 1.0 / pattern.levels().len() as f64;
        let excellent = pattern.excellent_chance().value();
        let mut shares = Vec::new();
        for level in pattern.levels() {
            if pattern.is_ancient() {
                shares.push((Drop::Ancient(pattern.kind(), level), each_level));
                continue;
            }
            shares.push((Drop::Item(pattern.kind(), level), each_level * (1.0 - excellent)));
            shares.push((Drop::Excellent(pattern.kind(), level), each_level * excellent));
        }
        shares.retain(|(_, share)| *share > 0.0);
        shares
    }

    /// Returns the item's kind and level, or `None` for Zen.
    pub(crate) fn item(self) -> Option<(ItemKind, u8)> {
        match self {
            Drop::Zen => None,
            Drop::Item(kind, level) | Drop::Excellent(kind, level) | Drop::Ancient(kind, level) => {
                Some((kind, level))
            }
        }
    }
}

/// Draws from one to `most` empty sockets, each number as likely as the others.
pub(super) fn roll_sockets(most: u8, rng: &mut impl Rng) -> Sockets {
    Sockets::empty(if most > 1 { rng.random_range(1..=most) } else { most })
}

impl Usual {
    /// Gives an item the server's chances of the options that its kind can have, apart from excellent ones.
    fn of(definition: &ItemDefinition, item: ItemView, skill: Chance, data: &GameData) -> Usual {
        let can_have = |kind| !data.items.option_numbers(definition, kind).is_empty();
        let given = |possible: bool, chance| if possible { chance } else { Chance::default() };
        Usual {
            item,
            skill: given(definition.skill.is_some() && !definition.slots.is_empty(), skill),
            luck: given(can_have(OptionKind::Luck), data.rules.drop_luck_chance),
            option: given(can_have(OptionKind::Normal), data.rules.drop_option_chance),
            excellent: SmallVec::new(),
            second_excellent: data.rules.drop_second_excellent_chance,
            most_sockets: definition.sockets,
        }
    }

    fn roll(&self, rng: &mut impl Rng) -> ItemView {
        let mut item = ItemView { skill: self.skill.happens(rng), luck: self.luck.happens(rng), ..self.item };
        if self.option.happens(rng) {
            item.option = rng.random_range(1..=HIGHEST_OPTION);
        }
        if !self.excellent.is_empty() {
            let count = if self.second_excellent.happens(rng) { 2 } else { 1 };
            item.excellent = self.excellent.sample(rng, count).sum();
        }
        item.sockets = roll_sockets(self.most_sockets, rng);
        with_random_bonus(item, rng)
    }
}
