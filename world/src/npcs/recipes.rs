//! The Chaos Goblin's recipes, from `recipes.toml`.

use devias_protocol::{ItemKind, ItemView, Zen};

use crate::Chance;
use crate::items::{Item, Items};
use crate::seed::{Record, Seed};

#[derive(Debug)]
struct Ingredient {
    kind: ItemKind,
    /// Any, if left out.
    level: Option<u8>,
    pieces: u32,
}

#[derive(Debug, Clone, Copy)]
enum Product {
    New(ItemView),
    /// A piece of equipment of this level goes in too, and gains one.
    Upgrade(u8),
}

#[derive(Debug)]
pub(crate) struct Recipe {
    /// As in the client's table.
    pub number: u8,
    pub fee: Zen,
    pub min_level: u16,
    chance: Chance,
    luck_bonus: Chance,
    excellent_penalty: Chance,
    ingredients: Vec<Ingredient>,
    product: Product,
}

/// What mixing certain items would give.
pub(super) struct Outcome {
    pub chance: Chance,
    pub product: ItemView,
    /// The item that becomes the product, and so keeps its id.
    pub upgraded: Option<Item>,
}

impl Recipe {
    pub fn load(seed: &Seed, items: &Items) -> Vec<Recipe> {
        seed.document("seed-data/recipes.toml")
            .sections("recipe")
            .iter()
            .map(|record| Recipe::read(record, items))
            .collect()
    }

    fn read(record: &Record, items: &Items) -> Recipe {
        let ingredient = |entry: &Record| Ingredient {
            kind: entry.get_as("item", items),
            level: entry.optional_as("level", 0..=15u8),
            pieces: entry.optional_as("count", 1..=8160u32).unwrap_or(1),
        };
        let (made, level) = (record.optional_as("makes", items), record.optional_as("makes_level", 0..=15u8));
        let upgrades = record.optional_as("upgrades_from", 0..=14u8);
        record.require(
            made.is_some() != upgrades.is_some(),
            "makes",
            "a recipe needs `makes` or `upgrades_from`",
            "give one",
        );
        let ingredients: Vec<_> = record.sections("ingredients").iter().map(ingredient).collect();
        record.require(
            !ingredients.is_empty(),
            "ingredients",
            "the recipe takes nothing",
            "list its ingredients",
        );
        Recipe {
            number: record.get("number"),
            fee: record.or_default("fee"),
            min_level: record.or_default("min_level"),
            chance: record.get("chance"),
            luck_bonus: record.or_default("luck_bonus"),
            excellent_penalty: record.or_default("excellent_penalty"),
            ingredients,
            product: upgrades.map_or_else(
                || Product::New(items.fresh(made.unwrap_or_default(), level.unwrap_or(0))),
                Product::Upgrade,
            ),
        }
    }

    /// `None` unless the items are exactly what the recipe takes.
    pub(super) fn outcome(&self, offered: &[Item], items: &Items) -> Option<Outcome> {
        let mut missing: Vec<u32> = self.ingredients.iter().map(|ingredient| ingredient.pieces).collect();
        let mut others = Vec::new();
        for item in offered {
            let wants = |wanted: &Ingredient| {
                wanted.kind == item.view.kind && wanted.level.is_none_or(|level| level == item.view.level)
            };
            match self.ingredients.iter().position(wants) {
                Some(at) => missing[at] = missing[at].checked_sub(items.pieces(item.view))?,
                None => others.push(*item),
            }
        }
        match (self.product, &others[..]) {
            _ if missing.iter().any(|pieces| *pieces > 0) => None,
            (Product::New(product), []) => Some(Outcome { chance: self.chance, product, upgraded: None }),
            (Product::Upgrade(level), [item]) if item.view.level == level => self.upgrade(*item, items),
            _ => None,
        }
    }

    fn upgrade(&self, item: Item, items: &Items) -> Option<Outcome> {
        let definition =
            items.get(item.view.kind).filter(|kind| !kind.slots.is_empty() && !kind.ammunition)?;
        let mut product = ItemView { level: item.view.level + 1, ..item.view };
        product.durability = definition.maximum_durability(product);
        let share = |applies: bool, chance: Chance| if applies { chance.value() } else { 0.0 };
        let chance = self.chance.value() + share(product.luck, self.luck_bonus)
            - share(product.excellent != 0, self.excellent_penalty);
        (product.level <= definition.max_level).then(|| Outcome {
            chance: Chance::new(chance),
            product,
            upgraded: Some(item),
        })
    }
}
