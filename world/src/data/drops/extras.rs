//! The options of a prize whose chances a plugin sets.

use devias_protocol::{ItemKind, ItemView};
use rand::Rng;
use rand::seq::IndexedRandom;

use super::candidate::roll_sockets;
use crate::data::GameData;
use crate::data::items::OptionKind;
use crate::seed::Chance;

/// The chances of what a prize may come with. Each applies only to items that can have it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Extras {
    /// The chance of a weapon's or shield's skill.
    pub skill: Chance,
    /// The chance of luck.
    pub luck: Chance,
    /// The chance of the normal option.
    pub option: Chance,
    /// The weights of the option's levels, from the first.
    pub option_levels: Vec<u16>,
    /// The chance of an excellent option.
    pub excellent: Chance,
    /// The chance of a second excellent option, once there is one.
    pub second_excellent: Chance,
}

impl Extras {
    /// Draws the options, and describes a new item with full durability. A kind with sockets gets from one to all of them.
    pub fn roll(&self, data: &GameData, kind: ItemKind, level: u8, rng: &mut impl Rng) -> ItemView {
        let Some(definition) = data.items.get(kind) else { return data.items.fresh(kind, level) };
        let mut item = data.items.fresh(kind, level.min(definition.max_level));
        let numbers = |kind| data.items.option_numbers(definition, kind);
        item.skill = definition.skill.is_some() && definition.is_gear() && self.skill.happens(rng);
        item.luck = !numbers(OptionKind::Luck).is_empty() && self.luck.happens(rng);
        if !numbers(OptionKind::Normal).is_empty() && self.option.happens(rng) {
            let levels: Vec<_> = (1..=4).zip(&self.option_levels).collect();
            item.option =
                levels.choose_weighted(rng, |(_, weight)| u32::from(**weight)).map_or(1, |(level, _)| *level);
        }
        let excellent = numbers(OptionKind::Excellent);
        if !excellent.is_empty() && self.excellent.happens(rng) {
            let count = if self.second_excellent.happens(rng) { 2 } else { 1 };
            item.excellent = excellent.sample(rng, count).map(|number| 1 << (number - 1)).sum();
            item.durability = definition.maximum_durability(item);
        }
        item.sockets = roll_sockets(definition.sockets, rng);
        item
    }
}
