//! What a recipe makes.

use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, ItemView};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::data::items::{Items, OptionKind};
use crate::seed::{Chance, Record};

/// The item that a recipe makes, and the chances of its options.
#[derive(Debug)]
pub(crate) struct Product {
    /// The product is one of these kinds, drawn at random.
    pub kinds: Vec<ItemKind>,
    pub levels: RangeInclusive<u8>,
    /// Whether the product is a random piece of any ancient set, in place of one of `kinds`.
    pub is_ancient: bool,
    /// The size of the stack, if the product stacks.
    pieces: Option<u8>,
    /// Whether one product is made for each piece that goes in.
    pub for_each: bool,
    skill: Chance,
    luck: Chance,
    /// The chance of each level of the normal option, from level 1.
    options: Vec<Chance>,
    /// The chance of one excellent or special option.
    excellent: Chance,
    /// The number of that option. If it is not set, one is drawn at random.
    excellent_number: Option<u8>,
    /// This share of the mix's own chance is added to those of skill, luck and option.
    bonus: Chance,
}

impl Product {
    /// Reads the keys of a recipe that describe its product.
    pub fn read(record: &Record, items: &Items) -> Product {
        let least = record.optional_as("makes_level", 0..=15u8).unwrap_or(0);
        Product {
            kinds: record.list_as("makes", items),
            levels: least..=record.optional_as("makes_max_level", least..=15).unwrap_or(least),
            is_ancient: record.or_default("makes_ancient"),
            pieces: record.optional_as("makes_count", 1..=u8::MAX),
            for_each: record.or_default("makes_one_for_each"),
            skill: record.or_default("skill_chance"),
            luck: record.or_default("luck_chance"),
            options: record.list("option_chances"),
            excellent: record.or_default("excellent_chance"),
            excellent_number: record.optional_as("excellent_number", 1..=6u8),
            bonus: record.or_default("extras_bonus"),
        }
    }

    /// A seed's level names its option. Unless the recipe sets levels, a seed gets any option of its element.
    fn roll_level(&self, kind: ItemKind, items: &Items, rng: &mut impl Rng) -> u8 {
        let options = items.socket_options().iter().filter(|option| option.element.seed() == kind);
        let of_seed: Vec<u8> = options.map(|option| option.seed_level).collect();
        match of_seed.choose(rng) {
            Some(level) if self.levels == (0..=0) => *level,
            _ => rng.random_range(self.levels.clone()),
        }
    }

    /// Draws one product. `level` is set if the ingredients decide it, and `success` is the chance of the mix.
    /// Returns `None` for a recipe that lists none.
    pub fn roll(
        &self,
        level: Option<u8>,
        success: Chance,
        items: &Items,
        rng: &mut impl Rng,
    ) -> Option<ItemView> {
        if self.is_ancient {
            return items.random_ancient(rng);
        }
        let definition = items.get(*self.kinds.choose(rng)?)?;
        let numbers = |kind| items.option_numbers(definition, kind);
        let bonus = self.bonus.value() * success.value();
        let level = level.unwrap_or_else(|| self.roll_level(definition.kind, items, rng));
        let mut item = items.fresh(definition.kind, level);
        item.skill = definition.skill.is_some() && Chance::new(self.skill.value() + bonus).happens(rng);
        item.luck =
            !numbers(OptionKind::Luck).is_empty() && Chance::new(self.luck.value() + bonus).happens(rng);
        let mut roll: f64 = rng.random();
        let option = self.options.iter().zip(1..=7).find(|(chance, _)| {
            roll -= chance.value() + bonus / self.options.len() as f64;
            roll < 0.0
        });
        let takes_option =
            !numbers(OptionKind::Normal).is_empty() || !numbers(OptionKind::Combined).is_empty();
        if takes_option && let Some((_, level)) = option {
            item.option = level;
            item.option_kind = items.option_variants(definition).choose(rng).copied().unwrap_or(0);
        }
        if self.excellent.happens(rng) {
            let any =
                [numbers(OptionKind::Excellent), numbers(OptionKind::Special)].concat().choose(rng).copied();
            item.excellent = self.excellent_number.or(any).map_or(0, |number| 1 << (number - 1));
        }
        item.durability = if definition.stacks() {
            self.pieces.unwrap_or(1).min(definition.durability)
        } else {
            definition.maximum_durability(item)
        };
        Some(item)
    }
}
