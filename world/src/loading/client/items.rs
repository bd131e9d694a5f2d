//! Compares `items.csv`, `item-stats.csv` and `prices.csv` with the client's table of items.
//!
//! Only what the client shows or enforces is compared. It ignores the durability of a potion, for example.

use std::collections::BTreeMap;

use devias_protocol::{Attribute, ItemKind};

use super::classes::Codes;
use super::report::{Comparison, Subject, letters};
use super::rows_of;
use super::tables::ClientItem;
use crate::data::GameData;
use crate::data::items::{ItemDefinition, Items, round_down};
use crate::seed::{Origin, Seed};

const NEEDS: [&str; 5] =
    ["needs_strength", "needs_agility", "needs_vitality", "needs_energy", "needs_command"];
const STAFFS: u8 = 5;
const SHIELDS: u8 = 6;
const WINGS_AND_ORBS: u8 = 12;
const POTIONS: u8 = 14;
const SCROLLS: u8 = 15;

/// A row of `item-stats.csv`.
struct Gift {
    stat: String,
    value: f64,
    origin: Origin,
}

pub(super) fn compare(
    comparison: &mut Comparison,
    seed: &Seed,
    data: &GameData,
    table: &BTreeMap<ItemKind, ClientItem>,
    has_names: bool,
) {
    let items = &data.items;
    let codes = Codes::read(seed);
    let prices = rows_of(seed, "seed-data/prices.csv", "item", |row| row.get_as("item", items));
    let prices = BTreeMap::from_iter(prices);
    let mut gifts: BTreeMap<ItemKind, Vec<Gift>> = BTreeMap::new();
    let rows = rows_of(seed, "seed-data/item-stats.csv", "item", |row| {
        (row.get_as("item", items), row.get::<String>("stat"), row.get::<f64>("value"))
    });
    for ((kind, stat, value), origin) in rows {
        gifts.entry(kind).or_default().push(Gift { stat, value, origin });
    }
    let rows = rows_of(seed, "seed-data/items.csv", "number", |row| {
        ItemKind::new(row.get("group"), row.get("number"))
    });
    for (kind, origin) in rows {
        let Some(own) = items.get(kind) else { continue };
        let mut subject = comparison.of(format!("item {kind}"), &own.name, &origin);
        let Some(shown) = table.get(&kind) else {
            subject.only_on_server();
            continue;
        };
        if has_names && !may_differ_in_name(own, shown, items, table) {
            subject.compare_name(&shown.name);
        }
        subject.compare("width", own.width, shown.width);
        subject.compare("height", own.height, shown.height);
        if !own.slots.is_empty() || own.skill.is_some() {
            codes.compare(&mut subject, &own.classes, shown.classes);
            subject.compare("needs_level", own.needs_level.max(1), shown.needs_level.max(1));
        }
        if !own.slots.is_empty() {
            compare_worn(&mut subject, own, shown);
        } else if own.skill.is_some() && !own.teaches_by_level() {
            for ((column, own), shown) in NEEDS.into_iter().zip(own.needs).zip(needs_of_scroll(kind, shown)) {
                subject.compare(column, own, shown);
            }
        }
        if let Some(price) = shown_price(kind, shown) {
            subject.origin = prices.get(&kind).unwrap_or(&origin).clone();
            subject.compare("price", items.buying_price(items.fresh(kind, 0)).0, price);
        }
        // The client's program, and not its table, says what rings, pets and capes do.
        if !own.slots.is_empty() && kind.group <= WINGS_AND_ORBS {
            compare_gifts(&mut subject, gifts.get(&kind).map_or(&[][..], Vec::as_slice), shown, &origin);
        }
    }
}

/// The client cuts long names short, and gives some items the same name. Data files could not tell those apart.
fn may_differ_in_name(
    own: &ItemDefinition,
    shown: &ClientItem,
    items: &Items,
    table: &BTreeMap<ItemKind, ClientItem>,
) -> bool {
    let is_namesake = |other: &ItemDefinition| {
        other.kind != own.kind && table.get(&other.kind).is_some_and(|other| other.name == shown.name)
    };
    let is_longer = letters(&own.name).starts_with(&letters(&shown.name));
    is_longer && (shown.is_name_cut || items.iter().any(is_namesake))
}

fn compare_worn(subject: &mut Subject, own: &ItemDefinition, shown: &ClientItem) {
    let group = own.kind.group;
    subject.compare("slots", own.slots.iter().map(|slot| slot.0).min().unwrap_or_default(), shown.slot);
    let durability = if group == STAFFS { shown.magic_durability } else { shown.durability };
    subject.compare("durability", own.durability, durability);
    subject.compare("drop_level", own.drop_level, shown.drop_level);
    for ((column, own), shown) in NEEDS.into_iter().zip(own.needs).zip(shown.needs) {
        subject.compare(column, own, shown);
    }
    if group <= SHIELDS {
        subject.compare("skill", own.skill.map_or(0, |skill| skill.0), shown.skill);
        subject.compare("needs both hands", own.needs_both_hands(), shown.two_handed);
    }
}

/// Compares the figures of a tooltip. Each is the sum of the rows for some stats, of which an item has one.
fn compare_gifts(subject: &mut Subject, gifts: &[Gift], shown: &ClientItem, item_origin: &Origin) {
    let figures: [(&[&str], f64); 6] = [
        (&["minimum_phys_base_dmg_by_weapon"], shown.min_damage.into()),
        (&["maximum_phys_base_dmg_by_weapon"], shown.max_damage.into()),
        (&["attack_speed_by_weapon", "attack_speed_any"], shown.attack_speed.into()),
        (&["defense_base", "defense_shield"], shown.defense.into()),
        (&["defense_rate_pvm"], shown.defense_rate.into()),
        (&["staff_rise", "scepter_rise", "book_rise"], f64::from(shown.magic_power) / 2.0),
    ];
    for (stats, shown) in figures {
        let is_meant = |gift: &&Gift| stats.iter().any(|stat| letters(stat) == letters(&gift.stat));
        let rows: Vec<&Gift> = gifts.iter().filter(is_meant).collect();
        subject.origin = rows.last().map_or(item_origin, |gift| &gift.origin).clone();
        let own = rows.iter().fold(0.0, |sum, gift| sum + gift.value);
        subject.compare(rows.last().map_or(stats[0], |gift| gift.stat.as_str()), own, shown);
    }
}

/// Returns the attributes that the tooltip of a scroll or an orb asks for. The client's table has factors.
fn needs_of_scroll(kind: ItemKind, shown: &ClientItem) -> [u64; 5] {
    Attribute::ALL.map(|attribute| {
        let factor = u64::from(shown.needs[attribute as usize]);
        let (weight, level) = match attribute {
            Attribute::Command => return factor,
            Attribute::Energy if kind.group == SCROLLS && shown.needs_level > 0 => (4, shown.needs_level),
            Attribute::Energy => (4, shown.drop_level),
            _ => (3, shown.drop_level),
        };
        if factor == 0 { 0 } else { 20 + factor * u64::from(level) * weight / 100 }
    })
}

/// Returns the price of one piece at +0, if it comes from the table and not from the client's program.
fn shown_price(kind: ItemKind, shown: &ClientItem) -> Option<u64> {
    let is_in_program = kind.group == POTIONS && matches!(kind.number, 3 | 6 | 7 | 13 | 14 | 31 | 35..=40);
    let by_value = u64::from(shown.value).pow(2) * 10 / 12;
    match shown.price {
        0 if shown.value == 0 || is_in_program => None,
        0 if kind.group == POTIONS && kind.number <= 8 => Some(round_down(by_value / 10 * 10)),
        0 => Some(round_down(by_value)),
        price => Some(round_down(price.into())),
    }
}
