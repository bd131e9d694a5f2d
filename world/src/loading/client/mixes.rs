//! Compares `recipes.toml` with the client's table of mixes.
//!
//! The two describe a recipe in different ways. So the machine is filled with what the client asks for, and the chance
//! and the fee that the server would use are compared with those that the client would show.

use std::collections::BTreeSet;

use devias_protocol::{Ancient, Harmony, ItemKind, NpcWindow, Slot, Sockets, Storage};

use super::rate::Contents;
use super::report::Comparison;
use super::tables::{ClientIngredient, ClientMix, Fee};
use crate::data::GameData;
use crate::data::items::{Item, ItemDefinition, ItemState, Items, PlacedItem};
use crate::kernel::ItemId;
use crate::seed::Origin;

/// The window of each of the client's lists.
const WINDOWS: [NpcWindow; 14] = [
    NpcWindow::ChaosMachine,
    NpcWindow::ChaosMachine,
    NpcWindow::ChaosMachine,
    NpcWindow::CastleSenior,
    NpcWindow::PetTrainer,
    NpcWindow::RefineStoneMaking,
    NpcWindow::RemoveHarmonyOption,
    NpcWindow::ElphisRefinery,
    NpcWindow::ChaosCardCombination,
    NpcWindow::CherryBlossomAssembly,
    NpcWindow::SeedMaster,
    NpcWindow::SeedMaster,
    NpcWindow::SeedResearcher,
    NpcWindow::SeedResearcher,
];

/// The level of the equipment in each filling of the machine. All but the first also have luck and what is optional.
/// Below +4, the client refuses some equipment by a list in its program.
const TRIAL_LEVELS: [u32; 3] = [4, 9, 15];

pub(super) fn compare(comparison: &mut Comparison, data: &GameData, table: &[ClientMix]) {
    let items = &data.items;
    let file = Origin::of_file("seed-data/recipes.toml");
    let mut lacking = BTreeSet::new();
    for shown in table {
        let window = WINDOWS[shown.list];
        let thing = format!("mix {}", shown.number);
        let recipes = || data.recipes.iter().filter(move |recipe| recipe.window == window);
        let namesake = recipes().find(|recipe| u32::from(recipe.number) == shown.number);
        for level in TRIAL_LEVELS {
            // Nobody can put in an item that the server does not have.
            let Some(offered) = filling(shown, level, items) else { continue };
            let Some(namesake) = namesake else {
                if lacking.insert(shown.number) {
                    comparison.of(thing.clone(), "", &file).only_in_client();
                }
                break;
            };
            let mixes = recipes().filter_map(|recipe| recipe.mix_of(&offered, items));
            let own = mixes.min_by_key(|mix| u32::from(mix.recipe.number) != shown.number);
            let origin = own.as_ref().map_or(&namesake.origin, |mix| &mix.recipe.origin);
            let known = comparison.differences.len();
            let mut subject = comparison.of(thing.clone(), "", origin);
            let field = |what: &str| format!("{what} for {}", describe(&offered, items));
            let Some(own) = own else {
                subject.compare(&field("recipe"), "none", shown.number);
                break;
            };
            let percent = shown.rate.percent(&contents(&offered, items));
            let own_percent = (own.chance.value() * 10_000.0).round() / 100.0;
            subject.compare(&field("recipe"), own.recipe.number, shown.number);
            subject.compare("min_level", own.recipe.min_level.max(1), shown.min_level.max(1));
            subject.compare(&field("chance"), format!("{own_percent}%"), format!("{percent}%"));
            match shown.fee {
                Fee::Fixed(fee) => subject.compare(&field("fee"), own.fee.0, fee),
                Fee::PerPercent(fee) => {
                    subject.compare(&field("fee"), own.fee.0, u64::from(fee) * u64::from(percent))
                }
                Fee::Elsewhere => {}
            }
            // A better filling would only show the same mistake again.
            if comparison.differences.len() > known {
                break;
            }
        }
    }
    // The client has several rows for a recipe, and each finds the same wrong level.
    comparison.differences.dedup_by_key(|difference| difference.to_string());
    for recipe in &data.recipes {
        let is_it = |shown: &ClientMix| {
            WINDOWS[shown.list] == recipe.window && shown.number == u32::from(recipe.number)
        };
        if !table.iter().any(is_it) {
            comparison.of(format!("mix {}", recipe.number), "", &recipe.origin).only_on_server();
        }
    }
}

/// Returns items with which the client offers this mix, or `None` if the data has none for some ingredient.
fn filling(mix: &ClientMix, level: u32, items: &Items) -> Option<Vec<PlacedItem>> {
    let mut states = Vec::new();
    for ingredient in &mix.ingredients {
        let mut missing = ingredient.least_count.max(u32::from(level > TRIAL_LEVELS[0]));
        if missing == 0 {
            continue;
        }
        let mut kinds = items.iter().filter(|definition| ingredient.kinds.contains(&definition.kind));
        let sample = kinds.find_map(|definition| sample(ingredient, definition, level, items))?;
        let definition = items.get(sample.kind)?;
        while missing > 0 {
            let mut state = sample;
            // The client counts some stacks by their pieces, and asks for others by their size.
            let is_counted = definition.stacks() && ingredient.least_durability == 0;
            let pieces = if is_counted { missing.min(definition.durability.into()) } else { 1 };
            if definition.stacks() {
                state.durability = u8::try_from(pieces.max(ingredient.least_durability)).ok()?;
            }
            states.push(state);
            missing -= pieces;
        }
    }
    let placed = |state| PlacedItem {
        storage: Storage::INVENTORY,
        slot: Slot(0),
        item: Item { id: ItemId(0), state },
    };
    Some(states.into_iter().map(placed).collect())
}

/// Returns an item of this kind that the client takes for the ingredient, and for no rarer one.
fn sample(
    wanted: &ClientIngredient,
    definition: &ItemDefinition,
    level: u32,
    items: &Items,
) -> Option<ItemState> {
    let is_gear = definition.is_gear();
    let has_luck = is_gear && level > TRIAL_LEVELS[0];
    let level = if is_gear { level } else { 0 }.clamp(*wanted.levels.start(), *wanted.levels.end());
    let mut state =
        ItemState::from(items.fresh(definition.kind, u8::try_from(level).ok().filter(|level| *level <= 15)?));
    state.luck = has_luck;
    state.option = wanted.with_option.into();
    state.excellent = wanted.excellent.into();
    if wanted.ancient {
        state.ancient = Some(Ancient { variant: definition.ancient_pieces().first()?.variant, bonus: 0 });
    }
    state.harmony = wanted.with_harmony.then_some(Harmony { option: 1, level: 0 });
    state.sockets = Sockets::empty(wanted.with_sockets.into());
    if !definition.stacks() {
        state.durability = definition.maximum_durability(state);
    }
    let is_one_of_many = wanted.kinds.start() != wanted.kinds.end();
    let is_late = definition.needs_level >= 380;
    let suits = definition.is_excellent(state) == wanted.excellent
        && if wanted.with_sockets {
            definition.sockets > 0
        } else {
            !is_one_of_many || is_late == wanted.needs_level_380
        };
    suits.then_some(state)
}

/// Adds up the items as the client does for its formulas.
fn contents(offered: &[PlacedItem], items: &Items) -> Contents {
    let mut worth = [0u64; 5];
    let mut worth_without_jewels = 0;
    for state in offered.iter().map(|placed| placed.item.state) {
        let ItemKind { group, number } = state.kind;
        let price = match (group, number) {
            (12, 15) => 40_000,
            (14, 13) => 100_000,
            (14, 14) => 70_000,
            (14, 16) => 0,
            (14, 22) => 450_000,
            _ => u64::from(items.buying_price(state).0),
        };
        let is_first_wings = matches!((group, number), (12, 0..=2 | 41));
        let is_excellent = items.get(state.kind).is_some_and(|definition| definition.is_excellent(state));
        for (sum, counts) in
            worth.iter_mut().zip([true, is_first_wings, is_excellent, group <= 11, state.ancient.is_some()])
        {
            *sum += if counts { price } else { 0 };
        }
        let is_jewel = matches!((group, number), (12, 15 | 30 | 31) | (14, 13 | 14 | 16 | 22 | 31 | 42));
        worth_without_jewels += if is_jewel { 0 } else { price };
    }
    Contents {
        worth: worth.map(|sum| sum as f32),
        first_level: offered.first().map_or(0.0, |placed| placed.item.state.level.into()),
        worth_without_jewels: worth_without_jewels as f32,
        has_luck: offered.iter().any(|placed| placed.item.state.luck),
    }
}

/// Returns the items in words, such as `Kris +9 luck, Jewel of Bless x2`.
fn describe(offered: &[PlacedItem], items: &Items) -> String {
    let views: Vec<_> = offered.iter().map(|placed| placed.item.state.view()).collect();
    items.write_all(&views).join(", ")
}
