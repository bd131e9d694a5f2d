//! What a recipe takes.

use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, Slot, Zen};

use crate::data::items::{ItemDefinition, ItemState, Items};
use crate::data::stats::Stat;
use crate::data::supply::Need;
use crate::seed::Record;

/// A class of equipment that a recipe accepts in place of named items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Gear {
    Any,
    Weapon,
    Armor,
}

impl Gear {
    fn includes(self, item: &ItemDefinition) -> bool {
        match self {
            Gear::Any => !item.slots.is_empty() && !item.ammunition,
            Gear::Weapon => item.affects(Stat::WEAPON_MINIMUM_DAMAGE),
            Gear::Armor => item.slots.iter().any(|slot| Slot::ARMOR.contains(slot)),
        }
    }
}

/// What happens to an ingredient when the mix fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Fate {
    #[default]
    Lost,
    /// It loses levels, and perhaps its skill and a step of its option.
    Downgraded,
}

/// One entry in a recipe's list of ingredients.
#[derive(Debug)]
pub(crate) struct Ingredient {
    /// Any of these kinds will do. If the list is empty, any piece of `gear` will.
    kinds: Vec<ItemKind>,
    gear: Option<Gear>,
    pub levels: RangeInclusive<u8>,
    with_option: bool,
    excellent: bool,
    undamaged: bool,
    pub pieces: RangeInclusive<u32>,
    /// Whether the product gets the level of this ingredient.
    pub sets_level: bool,
    /// What one piece counts as towards the chance, in place of its price.
    worth: Option<Zen>,
    /// This much of its worth adds one percent to the chance.
    pub zen_per_percent: Option<u32>,
    pub on_failure: Fate,
}

impl Ingredient {
    /// Reads one entry of a recipe's `ingredients`.
    pub fn read(entry: &Record, items: &Items) -> Ingredient {
        /// A machine full of the largest stacks.
        const MOST: u32 = 32 * 255;
        let level = |key| entry.optional_as(key, 0..=15u8);
        let count = |key, least| entry.optional_as(key, least..=MOST);
        let exact = level("level");
        let pieces = count("count", 1);
        let least = count("min_count", 0);
        let ingredient = Ingredient {
            kinds: entry.list_as("item", items),
            gear: entry
                .optional_as("gear", [(Gear::Any, "any"), (Gear::Weapon, "weapon"), (Gear::Armor, "armor")]),
            levels: level("min_level").or(exact).unwrap_or(0)..=exact.unwrap_or(15),
            with_option: entry.or_default("with_option"),
            excellent: entry.or_default("excellent"),
            undamaged: entry.or_default("undamaged"),
            pieces: least.map_or(pieces.unwrap_or(1)..=pieces.unwrap_or(1), |least| least..=MOST),
            sets_level: entry.or_default("sets_level"),
            worth: entry.optional("worth"),
            zen_per_percent: entry.optional_as("zen_per_percent", 1..=u32::MAX),
            on_failure: entry
                .optional_as("on_failure", [(Fate::Lost, "lost"), (Fate::Downgraded, "downgraded")])
                .unwrap_or_default(),
        };
        let is_named = ingredient.kinds.is_empty() == ingredient.gear.is_some();
        entry.require(is_named, "item", "an ingredient needs `item` or `gear`", "give exactly one of them");
        entry.require(
            pieces.and(least).is_none(),
            "count",
            "`count` contradicts `min_count`",
            "remove one of them",
        );
        ingredient
    }

    /// Returns what players must be able to get for this ingredient. That is `None` for gear, of which there is
    /// always some, and for what may be left out.
    pub fn need(&self, entry: &Record) -> Option<Need> {
        let is_needed = self.gear.is_none() && *self.pieces.start() > 0;
        is_needed.then(|| Need::any_of(self.kinds.clone(), self.levels.clone()).named_at(entry, "item"))
    }

    /// Returns whether the item can serve as this ingredient.
    pub fn accepts(&self, item: ItemState, items: &Items) -> bool {
        let Some(definition) = items.get(item.kind) else { return false };
        (self.kinds.contains(&item.kind) || self.gear.is_some_and(|gear| gear.includes(definition)))
            && self.levels.contains(&item.level)
            && (!self.with_option || item.option > 0)
            && (!self.excellent || definition.is_excellent(item))
            && (!self.undamaged || item.durability >= definition.maximum_durability(item))
    }

    /// Returns how much Zen the item counts as towards the chance.
    pub fn worth_of(&self, item: ItemState, items: &Items) -> u64 {
        match self.worth {
            Some(each) => u64::from(each.0) * u64::from(items.pieces(item)),
            None => items.buying_price(item).0.into(),
        }
    }
}
