//! The recipes in `recipes.toml`, and whether the items in a machine make up one of them.

use devias_protocol::{NpcWindow, Zen};

use super::ingredient::Ingredient;
use super::product::Product;
use super::work::Work;
use crate::data::items::{ItemState, Items, PlacedItem};
use crate::data::supply::Supply;
use crate::seed::{Chance, Origin, Record, Seed};

/// Clients count an item that asks for this level among those that are harder to upgrade.
const LATE_LEVEL: u16 = 380;

/// One `[[recipe]]` of `recipes.toml`.
#[derive(Debug)]
pub(crate) struct Recipe {
    /// The recipe's number in the client's table.
    pub(crate) number: u8,
    pub window: NpcWindow,
    pub origin: Origin,
    pub(crate) min_level: u16,
    /// There is one fee, or one for each level of the product from 1, or of the harmony option to remove from 0.
    fees: Vec<Zen>,
    /// There is one chance, or one for each level of the product from 1.
    chances: Vec<Chance>,
    fee_per_percent: Zen,
    max_chance: Chance,
    /// This much of the worth of all ingredients adds one percent to the chance.
    zen_per_percent: Option<u32>,
    luck_bonus: Chance,
    /// An upgrade of an excellent, ancient or level-380 item is less likely by this.
    excellent_penalty: Chance,
    /// An upgrade of any other item with sockets is less likely by this.
    socket_penalty: Chance,
    ingredients: Vec<Ingredient>,
    /// A piece of equipment of this level goes in too, and gains one.
    upgrades_from: Option<u8>,
    pub(crate) product: Product,
    pub(crate) work: Option<Work>,
    /// The chance that a sphere which completes the elements of an item's bonus also brings it.
    pub(crate) socket_bonus_chance: Chance,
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

impl Mix<'_> {
    /// Returns the item that is the recipe's first ingredient.
    pub fn subject(&self) -> Option<PlacedItem> {
        self.recipe.subject_among(&self.parts)
    }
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
            socket_penalty: record.or_default("socket_penalty"),
            ingredients: entries.iter().map(|entry| Ingredient::read(entry, items)).collect(),
            upgrades_from: record.optional_as("upgrades_from", 0..=14u8),
            product: Product::read(record, items),
            work: record.optional_as("does", Work::NAMES),
            socket_bonus_chance: record.or_default("socket_bonus_chance"),
        };
        let purposes = [
            !recipe.product.kinds.is_empty(),
            recipe.product.is_ancient,
            recipe.upgrades_from.is_some(),
            recipe.work.is_some(),
        ];
        let has_one_purpose = purposes.into_iter().filter(|is_given| *is_given).count() == 1;
        record.require(
            has_one_purpose,
            "makes",
            "a recipe needs `makes`, `upgrades_from` or `does`",
            "give one",
        );
        record.require(
            recipe.work.is_none() || recipe.ingredients.first().is_none_or(|first| first.pieces == (1..=1)),
            "does",
            "`does` is for the first ingredient, which must be one item",
            "remove its count",
        );
        // Each product would be the same item, with the same id.
        record.require(
            !recipe.product.for_each || !recipe.product.kinds.is_empty(),
            "makes_one_for_each",
            "`makes_one_for_each` needs `makes`",
            "remove it",
        );
        let takes_something = recipe.ingredients.iter().any(|ingredient| *ingredient.pieces.start() > 0);
        record.require(takes_something, "ingredients", "the recipe takes nothing", "list its ingredients");
        record.require(!recipe.chances.is_empty(), "chance", "\"chance\" has no value", "give it one");
        record.require(
            recipe.window.machine().is_some(),
            "window",
            "nothing is mixed in this window",
            &format!("use one of {}", machine_windows().join(", ")),
        );
        let by_level = recipe.ingredients.iter().any(|ingredient| ingredient.sets_level);
        let levels = if by_level { 1..=15 } else { recipe.product.levels.clone() };
        let needs = recipe.ingredients.iter().zip(&entries).filter_map(|(one, entry)| one.need(entry, items));
        let for_work =
            recipe.work.and_then(|work| work.need(items)).map(|need| need.named_at(record, "does"));
        let listed = recipe.product.kinds.iter().flat_map(|kind| levels.clone().map(|level| (*kind, level)));
        let of_work = recipe.work.map_or_else(Vec::new, |work| work.products(items));
        supply.add(needs.chain(for_work), listed.chain(of_work));
        recipe
    }

    fn subject_among(&self, parts: &[(&Ingredient, PlacedItem)]) -> Option<PlacedItem> {
        let first = self.ingredients.first()?;
        parts.iter().find(|(ingredient, _)| std::ptr::eq(*ingredient, first)).map(|(_, placed)| *placed)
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
        let fee_level = match self.work {
            Some(Work::RemoveHarmony) => {
                self.subject_among(&parts)?.item.state.harmony.map(|harmony| harmony.level.saturating_add(1))
            }
            _ => level,
        };
        let fee = u64::from(of_level(&self.fees, fee_level)?.0) * u64::from(products)
            + u64::from(self.fee_per_percent.0) * (100.0 * chance.value()).round() as u64;
        let fee = Zen(fee.try_into().unwrap_or(u32::MAX));
        Some(Mix { recipe: self, parts, upgraded, level, products, chance, fee })
    }

    fn can_upgrade(&self, item: ItemState, items: &Items) -> bool {
        let is_gear = items.get(item.kind).is_some_and(|kind| kind.is_gear() && item.level < kind.max_level);
        is_gear && self.upgrades_from == Some(item.level)
    }

    /// Returns the chance of success: the base, what the worth and the levels of the ingredients add, and what the
    /// upgraded item's luck or rarity changes.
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
        chance += parts.iter().map(|(ingredient, part)| ingredient.bonus_of(part.item.state)).sum::<f64>();
        if let Some(item) = upgraded.map(|placed| placed.item.state) {
            chance += if item.luck { self.luck_bonus.value() } else { 0.0 };
            chance -= self.penalty_of(item, items).value();
        }
        Chance::new(chance.min(self.max_chance.value()))
    }

    /// Returns how much less likely this item's upgrade is. Penalties do not add up, as clients show them.
    fn penalty_of(&self, item: ItemState, items: &Items) -> Chance {
        match items.get(item.kind) {
            Some(kind) if kind.is_excellent(item) || item.ancient.is_some() => self.excellent_penalty,
            _ if item.sockets.count() > 0 => self.socket_penalty,
            Some(kind) if kind.needs_level >= LATE_LEVEL => self.excellent_penalty,
            _ => Chance::default(),
        }
    }
}

/// Returns the names of the windows in which something can be mixed.
fn machine_windows() -> Vec<&'static str> {
    let machines = NpcWindow::NAMES.into_iter().filter(|(window, _)| window.machine().is_some());
    machines.map(|(_, name)| name).collect()
}

/// Picks a fee or a chance. A list of several is by level, from 1, and has nothing for other levels.
fn of_level<T: Copy + Default>(list: &[T], level: Option<u8>) -> Option<T> {
    match (list, level) {
        ([_, _, ..], Some(level)) => list.get(usize::from(level).checked_sub(1)?).copied(),
        _ => Some(list.first().copied().unwrap_or_default()),
    }
}
