//! Prices. Clients work these out for themselves and show them, so the formulas must match theirs and cannot be
//! set.

use devias_protocol::{ItemKind, Slot, Zen};

use super::definitions::{ItemDefinition, Items};
use super::item::ItemState;
use super::pets::{DARK_HORSE, DARK_RAVEN, is_trained_pet};
use crate::data::stats::Stat;
use crate::seed::{Parser, Seed};

const DINORANT: ItemKind = ItemKind::new(13, 3);
/// No price is higher than this.
const HIGHEST_PRICE: u64 = 3_000_000_000;

/// What a listed price pays for.
#[derive(Debug, Clone, Copy, Default)]
enum Per {
    #[default]
    Item,
    Piece,
    /// The price is that of a full quiver, and a used one costs its share.
    Quiver,
}

/// A row of `prices.csv`.
#[derive(Debug)]
pub(super) struct ListedPrice {
    per: Per,
    /// The prices from +0 upwards. The first also serves for any level past the end.
    by_level: Vec<u32>,
}

/// Rounds a price down: to hundreds from 1,000, and to tens from 100.
pub(crate) fn round_down(price: u64) -> u64 {
    let step = match price {
        1000.. => 100,
        100.. => 10,
        _ => 1,
    };
    price - price % step
}

/// Caps a price. The cap is more than a purse holds, so it makes nothing affordable.
fn zen(price: u64) -> Zen {
    Zen(price.min(HIGHEST_PRICE) as u32)
}

fn is_potion(kind: ItemKind) -> bool {
    kind.group == 14 && kind.number <= 8
}

impl Items {
    /// Reads `prices.csv` into the definitions.
    pub(super) fn load_prices(&mut self, seed: &Seed) {
        for row in seed.table("seed-data/prices.csv", "item") {
            // A release may list the price of an item that the admin had removed before.
            let may_be_removed = row.is_built_in() && seed.is_edited("seed-data/items.csv");
            if may_be_removed && self.find(&row.get::<String>("item")).is_none() {
                row.skip();
                continue;
            }
            let per =
                row.get_as("per", [(Per::Item, "item"), (Per::Piece, "piece"), (Per::Quiver, "quiver")]);
            let kind = row.get_as("item", &*self);
            let by_level: Vec<u32> = row.list("prices");
            let has_price = !by_level.is_empty();
            if row.require(has_price, "prices", "no price is given", "give one, or one for each level")
                && let Some(definition) = self.by_kind.get_mut(&kind)
            {
                definition.listed_price = Some(ListedPrice { per, by_level });
            }
        }
    }

    /// Returns what a merchant asks for the item, as the client shows it.
    pub fn buying_price(&self, item: impl Into<ItemState>) -> Zen {
        let item = item.into();
        zen(round_down(self.raw_price(item)))
    }

    /// Returns what a merchant pays for the item. That is a third of its price, and less if it is worn down.
    pub fn selling_price(&self, item: impl Into<ItemState>) -> Zen {
        let item = item.into();
        let third = self.raw_price(item) / 3;
        if is_potion(item.kind) {
            return zen(third - third % 10);
        }
        let wear = if is_trained_pet(item.kind) { 0.0 } else { self.wear(item) };
        zen(round_down(third - (third as f64 * 0.6 * wear) as u64))
    }

    /// Returns the price of a repair to full durability. It is higher away from a smith.
    pub fn repair_price(&self, item: impl Into<ItemState>, at_smith: bool) -> Zen {
        let item = item.into();
        let price = round_down(self.raw_price(item));
        let is_trained = is_trained_pet(item.kind);
        let basis = round_down(if is_trained { price } else { price / 3 }).min(400_000_000);
        let full = self.get(item.kind).map_or(0, |definition| definition.maximum_durability(item));
        if item.durability >= full {
            return Zen(0);
        }
        // The client takes the wear in single precision, and rounds down after each step.
        let wear = 1.0 - f32::from(item.durability) / f32::from(full);
        let root = (basis as f64).sqrt();
        let mut cost = (3.5 * root * root.sqrt() * f64::from(wear)).floor() + 1.0;
        if item.durability == 0 {
            cost = (cost * if is_trained { 2.0 } else { 1.4 }).floor();
        }
        zen(round_down((if at_smith { cost } else { cost * 2.5 }) as u64))
    }

    /// Returns the share of a wearable item's durability that is gone.
    fn wear(&self, item: ItemState) -> f64 {
        let wearable = self.get(item.kind).filter(|definition| !definition.slots.is_empty());
        let maximum = wearable.map_or(0, |definition| definition.maximum_durability(item));
        f64::from(maximum.saturating_sub(item.durability)) / f64::from(maximum.max(1))
    }

    /// Adds four fifths of an item's price for each of its sockets, and the prices of the spheres in them.
    fn with_sockets(&self, item: ItemState, price: u64) -> u64 {
        // The client multiplies in single precision.
        let for_sockets = (price as f32 * (f32::from(item.sockets.count()) * 0.8)) as u64;
        let spheres = item.sockets.spheres().map(|sphere| self.fresh_seed_sphere(sphere).kind);
        let for_spheres: u64 = spheres.map(|kind| u64::from(self.buying_price(self.fresh(kind, 0)).0)).sum();
        price.saturating_add(for_sockets).saturating_add(for_spheres)
    }

    /// Returns the price before rounding, from which the other prices follow.
    fn raw_price(&self, item: ItemState) -> u64 {
        let Some(definition) = self.get(item.kind) else { return 0 };
        let ItemKind { group, number } = item.kind;
        let value = u64::from(definition.value);
        let level = u64::from(item.counted_level());
        let pieces = u64::from(item.durability);
        let grade =
            u64::from(definition.drop_level) + 3 * level + if definition.is_excellent(item) { 25 } else { 0 };
        let is_wings = group == 12 && matches!(number, 0..=6 | 36..=43 | 50);
        let price = match &definition.listed_price {
            _ if matches!(group, 12 | 15) && value > 0 => value,
            _ if item.kind == DARK_HORSE => 2_000_000 * level,
            _ if item.kind == DARK_RAVEN => 1_000_000 * level,
            Some(ListedPrice { per, by_level }) => {
                let listed = u64::from(*by_level.get(usize::from(item.level)).unwrap_or(&by_level[0]));
                match per {
                    Per::Item if item.kind == DINORANT => {
                        listed + 300_000 * u64::from(item.option.count_ones())
                    }
                    Per::Item => listed,
                    Per::Piece => listed * pieces,
                    Per::Quiver => listed * pieces / u64::from(definition.durability.max(1)),
                }
            }
            None if value > 0 => {
                let single = (value * value).min(HIGHEST_PRICE) * 10 / 12;
                if is_potion(item.kind) { (single << level.min(15)) / 10 * 10 * pieces } else { single }
            }
            None if matches!(group, 12 | 13 | 15) && !is_wings => {
                let recovers = self.has_option_for(definition, Stat::HEALTH_RECOVERY_SHARE);
                (grade.pow(3) + 100) * if recovers { 1 + u64::from(item.option) } else { 1 }
            }
            None => self.with_sockets(item, equipment_price(definition, item, grade, is_wings)),
        };
        price.min(HIGHEST_PRICE)
    }
}

/// Returns the price of a weapon, shield, piece of armour or pair of wings, with its options.
fn equipment_price(definition: &ItemDefinition, item: ItemState, grade: u64, is_wings: bool) -> u64 {
    const FOR_LEVEL: [u64; 16] = [0, 0, 0, 0, 0, 4, 10, 25, 45, 65, 95, 135, 185, 245, 305, 365];
    const FREE_SKILLS: [u16; 4] = [66, 223, 224, 225];
    let grade = grade + FOR_LEVEL[usize::from(item.level.min(15))];
    let bulk = (grade + 40) * grade * grade;
    let is_light = definition.kind.group == 6 || definition.kind.group < 6 && definition.width == 1;
    let has_skill = item.skill && !definition.skill.is_some_and(|skill| FREE_SKILLS.contains(&skill.0));
    let for_option = [100, 160, 240, 380, 660][usize::from(item.option.min(4))];
    let for_each_excellent = if definition.slots.contains(&Slot::WINGS) { 125 } else { 200 };
    let mut price = if is_wings { 11 * bulk + 40_000_000 } else { bulk / 8 + 100 };
    // Each step rounds down, so their order matters.
    let mut scale = |percent: u64| price = price.saturating_mul(percent) / 100;
    if is_light {
        scale(80);
    }
    if has_skill {
        scale(250);
    }
    if item.luck {
        scale(125);
    }
    scale(for_option);
    for _ in 0..item.excellent.count_ones() {
        scale(for_each_excellent);
    }
    price
}
