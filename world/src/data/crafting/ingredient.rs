//! What a recipe takes.

use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, Zen};

use crate::data::items::{self, ItemDefinition, ItemState, Items};
use crate::data::supply::Need;
use crate::seed::{Chance, Complaint, Parser, Record};

/// A class of equipment that a recipe accepts in place of named items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Gear {
    Any,
    /// Weapons, shields and armour.
    Equipment,
    Weapon,
    Armor,
}

impl Gear {
    const NAMES: [(Gear, &str); 4] = [
        (Gear::Any, "any"),
        (Gear::Equipment, "equipment"),
        (Gear::Weapon, "weapon"),
        (Gear::Armor, "armor"),
    ];

    fn includes(self, item: &ItemDefinition) -> bool {
        match self {
            Gear::Any => !item.slots.is_empty() && !item.ammunition,
            Gear::Equipment => item.gear().is_some(),
            Gear::Weapon => matches!(item.gear(), Some(items::Gear::Weapon | items::Gear::Staff)),
            Gear::Armor => item.gear() == Some(items::Gear::Armor),
        }
    }
}

/// Reads an item that an admin may have removed. Numbers for which there is no item are then no mistake.
struct MaybeRemoved<'a>(&'a Items);

impl Parser for MaybeRemoved<'_> {
    type Value = Option<ItemKind>;

    fn parse(&self, text: &str) -> Result<Option<ItemKind>, Complaint> {
        self.0.by_numbers(text).map_or_else(|| self.0.parse(text).map(Some), Ok)
    }
}

/// What happens to an ingredient when the mix fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Fate {
    #[default]
    Lost,
    /// It loses levels, and perhaps its skill and a step of its option.
    Downgraded,
    Kept,
}

impl Fate {
    const NAMES: [(Fate, &str); 3] =
        [(Fate::Lost, "lost"), (Fate::Downgraded, "downgraded"), (Fate::Kept, "kept")];
}

/// One entry in a recipe's list of ingredients.
#[derive(Debug)]
pub(crate) struct Ingredient {
    /// Any of these kinds will do. If the list is empty, any piece of `gear` will.
    kinds: Vec<ItemKind>,
    gear: Option<Gear>,
    /// These kinds are refused below the level `except_below`.
    except: Vec<ItemKind>,
    except_below: u8,
    pub levels: RangeInclusive<u8>,
    with_option: bool,
    excellent: bool,
    ancient: bool,
    undamaged: bool,
    pub pieces: RangeInclusive<u32>,
    /// Whether the product gets the level of this ingredient.
    pub sets_level: bool,
    /// What one piece counts as towards the chance, in place of its price.
    worth: Option<Zen>,
    /// This much of its worth adds one percent to the chance.
    pub zen_per_percent: Option<u32>,
    /// This is added to the chance for each `levels_per_bonus` levels that the item has above the least.
    level_bonus: Chance,
    levels_per_bonus: u8,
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
            gear: entry.optional_as("gear", Gear::NAMES),
            except: entry.list_as("except", MaybeRemoved(items)).into_iter().flatten().collect(),
            except_below: level("except_below").unwrap_or(u8::MAX),
            levels: level("min_level").or(exact).unwrap_or(0)..=exact.unwrap_or(15),
            with_option: entry.or_default("with_option"),
            excellent: entry.or_default("excellent"),
            ancient: entry.or_default("ancient"),
            undamaged: entry.or_default("undamaged"),
            pieces: least.map_or(pieces.unwrap_or(1)..=pieces.unwrap_or(1), |least| least..=MOST),
            sets_level: entry.or_default("sets_level"),
            worth: entry.optional("worth"),
            zen_per_percent: entry.optional_as("zen_per_percent", 1..=u32::MAX),
            level_bonus: entry.or_default("level_bonus"),
            levels_per_bonus: entry.optional_as("levels_per_bonus", 1..=15u8).unwrap_or(1),
            on_failure: entry.optional_as("on_failure", Fate::NAMES).unwrap_or_default(),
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

    /// Returns what players must be able to get for this ingredient. That is `None` for ordinary gear, of which
    /// there is always some, and for what may be left out.
    pub fn need(&self, entry: &Record, items: &Items) -> Option<Need> {
        if *self.pieces.start() == 0 {
            None
        } else if self.ancient {
            let need = Need::of_sort("an ancient item", items, |kind| self.includes(kind));
            Some(Need { is_ancient: true, ..need }.named_at(entry, "ancient"))
        } else {
            let need = Need::any_of(self.kinds.clone(), self.levels.clone());
            self.gear.is_none().then(|| need.named_at(entry, "item"))
        }
    }

    fn includes(&self, definition: &ItemDefinition) -> bool {
        self.kinds.contains(&definition.kind) || self.gear.is_some_and(|gear| gear.includes(definition))
    }

    /// Returns whether the item can serve as this ingredient.
    pub fn accepts(&self, item: ItemState, items: &Items) -> bool {
        let Some(definition) = items.get(item.kind) else { return false };
        self.includes(definition)
            && (item.level >= self.except_below || !self.except.contains(&item.kind))
            && (!self.ancient || item.ancient.is_some())
            && self.levels.contains(&item.level)
            && (!self.with_option || item.option > 0)
            && (!self.excellent || definition.is_excellent(item))
            && (!self.undamaged || item.durability >= definition.maximum_durability(item))
    }

    /// Returns what the item's level adds to the chance.
    pub fn bonus_of(&self, item: ItemState) -> f64 {
        let steps = item.level.saturating_sub(*self.levels.start()) / self.levels_per_bonus;
        f64::from(steps) * self.level_bonus.value()
    }

    /// Returns how much Zen the item counts as towards the chance.
    pub fn worth_of(&self, item: ItemState, items: &Items) -> u64 {
        match self.worth {
            Some(each) => u64::from(each.0) * u64::from(items.pieces(item)),
            None => items.buying_price(item).0.into(),
        }
    }
}
