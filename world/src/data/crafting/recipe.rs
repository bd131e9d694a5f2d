//! The recipes in `recipes.toml`, and whether the items in a machine make up one of them.

use devias_protocol::{NpcWindow, Zen};

use super::ingredient::Ingredient;
use super::product::Product;
use crate::data::items::{ItemState, Items, PlacedItem};
use crate::data::supply::Supply;
use crate::seed::{Chance, Origin, Record, Seed};

/// One `[[recipe]]` of `recipes.toml`.
#[derive(Debug)]
pub(crate) struct Recipe {
    /// The recipe's number in the client's table.
    pub(crate) number: u8,
    pub window: NpcWindow,
    pub origin: Origin,
    pub(crate) min_level: u16,
    /// There is one fee, or one for each level of the product from 1.
    fees: Vec<Zen>,
    /// There is one chance, or one for each level of the product from 1.
    chances: Vec<Chance>,
    fee_per_percent: Zen,
    max_chance: Chance,
    /// This much of the worth of all ingredients adds one percent to the chance.
    zen_per_percent: Option<u32>,
    luck_bonus: Chance,
    excellent_penalty: Chance,
    ingredients: Vec<Ingredient>,
    /// A piece of equipment of this level goes in too, and gains one.
    upgrades_from: Option<u8>,
    pub(crate) product: Product,
}

/// A recipe together with items that are exactly what it takes.
pub(crate) struct Mix<'r> {
    pub recipe: &'r Recipe,
    pub parts: Vec<(&'r Ingredient, PlacedItem)>,
    pub upgraded: Option<PlacedItem>,
    /// The level of the product, if the ingredients set it.
    pub level: Option<u8>,
    /// How many products a success makes.
    pub products: u32,
    pub chance: Chance,
    pub fee: Zen,
}

impl Recipe {
    /// Reads all recipes, and notes in `supply` what each takes and makes.
    pub fn load(seed: &Seed, items: &Items, supply: &mut Supply) -> Vec<Recipe> {
        let records = seed.document("seed-data/recipes.toml").sections("recipe");
        records.iter().map(|record| Recipe::read(record, items, supply)).collect()
    }

    fn read(record: &Record, items: &Items, supply: &mut Supply) -> Recipe {
        let entries = record.sections("ingredients");
        let recipe = Recipe {
            number: record.get("number"),
            window: record.optional("window").unwrap_or(NpcWindow::ChaosMachine),
            origin: record.origin("number"),
            min_level: record.or_default("min_level"),
            fees: record.list("fee"),
            chances: record.list("chance"),
            fee_per_percent: record.or_default("fee_per_percent"),
            max_chance: record.optional("max_chance").unwrap_or(Chance::CERTAIN),
            zen_per_percent: record.optional_as("zen_per_percent", 1..=u32::MAX),
            luck_bonus: record.or_default("luck_bonus"),
            excellent_penalty: record.or_default("excellent_penalty"),
            ingredients: entries.iter().map(|entry| Ingredient::read(entry, items)).collect(),
            upgrades_from: record.optional_as("upgrades_from", 0..=14u8),
            product: Product::read(record, items),
        };
        let has_product = recipe.product.kinds.is_empty() == recipe.upgrades_from.is_some();
        record.require(has_product, "makes", "a recipe needs `makes` or `upgrades_from`", "give one");
        let takes_something = recipe.ingredients.iter().any(|ingredient| *ingredient.pieces.start() > 0);
        record.require(takes_something, "ingredients", "the recipe takes nothing", "list its ingredients");
        record.require(!recipe.chances.is_empty(), "chance", "\"chance\" has no value", "give it one");
        record.require(
            recipe.window.machine().is_some(),
            "window",
            "nothing is mixed in this window",
            "use chaos_machine, pet_trainer or cherry_blossom_assembly",
        );
        let by_level = recipe.ingredients.iter().any(|ingredient| ingredient.sets_level);
        let levels = if by_level { 1..=15 } else { recipe.product.levels.clone() };
        let needs =
            recipe.ingredients.iter().zip(&entries).filter_map(|(ingredient, entry)| ingredient.need(entry));
        supply.add(
            needs,
            recipe.product.kinds.iter().flat_map(|kind| levels.clone().map(|level| (*kind, level))),
        );
        recipe
    }

    /// Returns the mix, or `None` unless the items are exactly what the recipe takes. Each item counts as the first
    /// ingredient that wants it.
    pub(crate) fn mix_of(&self, offered: &[PlacedItem], items: &Items) -> Option<Mix<'_>> {
        let mut counts = vec![0; self.ingredients.len()];
        let mut parts = Vec::new();
        let mut upgraded = None;
        for placed in offered {
            let state = placed.item.state;
            let pieces = items.pieces(state);
            let wants = |(ingredient, count): &(&Ingredient, &mut u32)| {
                ingredient.accepts(state, items) && **count + pieces <= *ingredient.pieces.end()
            };
            match self.ingredients.iter().zip(&mut counts).find(wants) {
                Some((ingredient, count)) => {
                    *count += pieces;
                    parts.push((ingredient, *placed));
                }
                None if upgraded.is_none() && self.can_upgrade(state, items) => upgraded = Some(*placed),
                None => return None,
            }
        }
        let is_complete =
            self.ingredients.iter().zip(&counts).all(|(ingredient, count)| ingredient.pieces.contains(count));
        let mut levels = parts
            .iter()
            .filter(|(ingredient, _)| ingredient.sets_level)
            .map(|(_, part)| part.item.state.level);
        let level = levels.next();
        if !is_complete
            || upgraded.is_some() != self.upgrades_from.is_some()
            || levels.any(|other| Some(other) != level)
        {
            return None;
        }
        let products = if self.product.for_each { counts.iter().sum() } else { 1 };
        let base = of_level(&self.chances, level)?;
        let chance = self.chance_of(base, &parts, upgraded, items);
        let fee = u64::from(of_level(&self.fees, level)?.0) * u64::from(products)
            + u64::from(self.fee_per_percent.0) * (100.0 * chance.value()).round() as u64;
        let fee = Zen(fee.try_into().unwrap_or(u32::MAX));
        Some(Mix { recipe: self, parts, upgraded, level, products, chance, fee })
    }

    fn can_upgrade(&self, item: ItemState, items: &Items) -> bool {
        let is_gear = items.get(item.kind).is_some_and(|kind| kind.is_gear() && item.level < kind.max_level);
        is_gear && self.upgrades_from == Some(item.level)
    }

    /// Returns the chance of success: the base, what the worth of the ingredients adds, and what the upgraded
    /// item's luck or excellence changes.
    fn chance_of(
        &self,
        base: Chance,
        parts: &[(&Ingredient, PlacedItem)],
        upgraded: Option<PlacedItem>,
        items: &Items,
    ) -> Chance {
        let worth = |of: &Ingredient| {
            let own = parts.iter().filter(|(ingredient, _)| std::ptr::eq(*ingredient, of));
            own.map(|(_, part)| of.worth_of(part.item.state, items)).sum::<u64>()
        };
        let percent = |worth: u64, price: Option<u32>| price.map_or(0, |price| worth / u64::from(price));
        let earned = percent(self.ingredients.iter().map(worth).sum(), self.zen_per_percent)
            + self.ingredients.iter().map(|one| percent(worth(one), one.zen_per_percent)).sum::<u64>();
        let mut chance = base.value() + earned as f64 / 100.0;
        if let Some(item) = upgraded.map(|placed| placed.item.state) {
            let is_excellent = items.get(item.kind).is_some_and(|kind| kind.is_excellent(item));
            chance += if item.luck { self.luck_bonus.value() } else { 0.0 };
            chance -= if is_excellent { self.excellent_penalty.value() } else { 0.0 };
        }
        Chance::new(chance.min(self.max_chance.value()))
    }
}

/// Picks a fee or a chance. A list of several is by level, from 1, and has nothing for other levels.
fn of_level<T: Copy + Default>(list: &[T], level: Option<u8>) -> Option<T> {
    match (list, level) {
        ([_, _, ..], Some(level)) => list.get(usize::from(level).checked_sub(1)?).copied(),
        _ => Some(list.first().copied().unwrap_or_default()),
    }
}
