//! Turning the contents of an inventory or a vault into ours.

use devias_protocol::{ItemKind, Slot, Storage, Zen};
use devias_world::host::{Serials, importing};
use devias_world::items::{Item, ItemDefinition, ItemState, PlacedItem};
use devias_world::personal_stores::StorePrices;
use devias_world::{GameData, ItemId};

use super::report::{Fate, Notes};
use super::rows;

// The ids of OpenMU's types of option. They are the same in every database.
const LUCK: &str = "3e3e9be8-4e16-4f27-a7cf-986d48454d76";
const NORMAL: &str = "f193f91e-86d7-4456-add8-a3667e731303";
const EXCELLENT: &str = "6487c498-58e0-48e5-b409-35d7598313fc";
const WING: &str = "55cb57a7-4fc6-47bb-9fee-84e6c4ebce95";
const BLACK_FENRIR: &str = "ed978695-bd3e-46ea-86d8-f8c30ea99b50";
const BLUE_FENRIR: &str = "c3ed45bc-5713-494d-a8c8-dc4afae56223";
const GOLD_FENRIR: &str = "78e6db0b-ac53-454c-956f-cd2b5467856e";
const DARK_HORSE: &str = "d2295c44-e458-40f8-8555-87cfd9626616";
const HARMONY: &str = "0ca234f0-4a0f-4fa1-8e07-cfb89c1ec94f";
const ANCIENT: &str = "436d820f-6d50-429d-af63-bb0f59567dd1";
const ANCIENT_BONUS: &str = "5e2c10ef-e580-48d5-a48b-0ffcd0678966";
const GUARDIAN: &str = "4aa95715-1ed3-453d-8d1d-093b281416ca";
const SOCKET: &str = "aab309d3-cd97-4f77-ae1b-e9f904102502";
const SOCKET_BONUS: &str = "43da2c68-d6e1-4b94-adb1-8864d92f8fb9";

/// Its options are the bits of one normal option's level.
const DINORANT: ItemKind = ItemKind::new(13, 3);

/// What an inventory or a vault holds here.
pub struct Contents {
    pub zen: Zen,
    pub placed: Vec<PlacedItem>,
    pub without_room: Vec<Item>,
    pub prices: StorePrices,
}

fn byte(number: i64) -> u8 {
    number.clamp(0, u8::MAX.into()) as u8
}

/// Gives the item one option. Fails with the option's name if our items cannot hold it.
fn add_option(item: &mut ItemState, option: &rows::ItemOption) -> Result<(), &'static str> {
    match option.r#type.as_deref().unwrap_or_default() {
        LUCK => item.luck = true,
        NORMAL if option.level == 0 => {}
        NORMAL if item.kind == DINORANT => item.option |= byte(option.level),
        NORMAL if item.option == 0 => {
            item.option = byte(option.level);
            item.option_kind = byte(option.number);
        }
        EXCELLENT | WING if (1..=8).contains(&option.number) => item.excellent |= 1 << (option.number - 1),
        BLACK_FENRIR => item.excellent |= 1,
        BLUE_FENRIR => item.excellent |= 2,
        GOLD_FENRIR => item.excellent |= 4,
        // Every Dark Horse has these here.
        DARK_HORSE => {}
        HARMONY => return Err("harmony option"),
        ANCIENT | ANCIENT_BONUS => return Err("ancient set"),
        GUARDIAN => return Err("380 option"),
        SOCKET | SOCKET_BONUS => return Err("sockets"),
        _ => return Err("unknown option"),
    }
    Ok(())
}

/// Returns the item as far as we can hold it, and the names of what it loses.
fn state_of(data: &GameData, definition: &ItemDefinition, old: &rows::Item) -> (ItemState, Vec<String>) {
    let mut whole = ItemState {
        kind: definition.kind,
        level: byte(old.level),
        durability: old.durability,
        skill: old.has_skill,
        ..ItemState::default()
    };
    let mut lost: Vec<_> =
        old.options.iter().filter_map(|option| add_option(&mut whole, option).err()).collect();
    lost.extend((!old.ancient_sets.is_empty()).then_some("ancient set"));
    lost.extend((old.socket_count > 0).then_some("sockets"));
    lost.extend((old.pet_experience > 0).then_some("pet's experience"));
    lost.sort_unstable();
    lost.dedup();
    let mut lost: Vec<_> = lost.into_iter().map(String::from).collect();

    let state = importing::without_unknown_options(data, definition, whole);
    lost.extend(differences(whole, state));
    (state, lost)
}

/// Names what `whole` has and `carried` lacks, in the words of the item notation.
fn differences(whole: ItemState, carried: ItemState) -> Vec<String> {
    let mut lost = Vec::new();
    if whole.level != carried.level {
        lost.push(format!("+{}", whole.level));
    }
    if whole.skill != carried.skill {
        lost.push("skill".into());
    }
    if whole.luck != carried.luck {
        lost.push("luck".into());
    }
    if whole.option != carried.option {
        lost.push(format!("option {}", whole.option));
    }
    let lost_bits = whole.excellent & !carried.excellent;
    for number in (1..=8).filter(|number| lost_bits & 1 << (number - 1) != 0) {
        lost.push(format!("excellent {number}"));
    }
    lost
}

fn definition_of<'d>(data: &'d GameData, old: &rows::Item) -> Option<&'d ItemDefinition> {
    data.items.get(ItemKind::new(old.group?.try_into().ok()?, old.number?.try_into().ok()?))
}

fn describe_unknown(old: &rows::Item) -> String {
    match (&old.name, old.group, old.number) {
        (Some(name), Some(group), Some(number)) => format!("{name} ({group}/{number})"),
        _ => format!("an item without a definition, in slot {}", old.slot),
    }
}

/// Returns what one of OpenMU's items becomes. That is several items if it is a stack of a kind that does not stack
/// here, and none if we lack its kind.
fn convert_item(data: &GameData, old: &rows::Item, serials: &mut Serials, notes: &mut Notes) -> Vec<Item> {
    let Some(definition) = definition_of(data, old) else {
        notes.keep("unknown item", describe_unknown(old), old);
        return Vec::new();
    };
    let (mut state, lost) = state_of(data, definition, old);
    let mut count = 1;
    if definition.stacks() {
        state.durability =
            notes.limit(&format!("a stack of {}", definition.name), old.durability.into(), 1, u8::MAX);
    } else if old.stacks && definition.slots.is_empty() {
        state.durability = definition.durability;
        count = old.durability.max(1);
    }
    if count > 1 {
        notes.add(Fate::Changed, "stack split", format!("{} x{count} does not stack here", definition.name));
    }
    let items: Vec<_> = (0..count).map(|_| Item { id: ItemId(serials.issue()), state }).collect();
    if !lost.is_empty() {
        let detail = format!("{} comes without: {}", data.items.write(&state.view()), lost.join(", "));
        notes.keep_for_item(Some(items[0].id), "item options", detail, old);
    }
    items
}

/// Returns the price of an item in a personal store, unless it has none that a buyer could pay.
fn price_of(old: &rows::Item) -> Option<Zen> {
    let price = Zen(old.store_price?.try_into().ok()?);
    (Zen(1)..=Zen::MAX).contains(&price).then_some(price)
}

/// Converts an inventory or a vault. It has this many extensions. Items outside its grids take any free place, if there is one.
pub fn convert(
    data: &GameData,
    old: Option<&rows::Storage>,
    storage: Storage,
    extensions: u8,
    serials: &mut Serials,
    notes: &mut Notes,
) -> Contents {
    let zen = Zen(notes.limit("Zen", old.map_or(0, |old| old.money), 0, Zen::MAX.0));
    let mut items = Vec::new();
    let mut stock = Vec::new();
    let mut prices = StorePrices::default();
    for old in old.iter().flat_map(|old| &old.items) {
        let mut slot = old.slot.try_into().ok().map(Slot);
        let is_in_store = slot.is_some_and(|slot| storage.at(slot) == Storage::PERSONAL_STORE);
        match &convert_item(data, old, serials, notes)[..] {
            // A price is for a whole stack, so one that is split goes into the bag, as a bound item does.
            [item] if is_in_store && data.items.get(item.state.kind).is_some_and(|kind| !kind.bound) => {
                stock.push((slot, *item));
                prices.0.extend(price_of(old).map(|price| (item.id, price)));
            }
            // Of a split stack, only the first piece has the slot.
            pieces => items.extend(pieces.iter().map(|item| (slot.take(), *item))),
        }
    }
    let store = importing::arrange(data, Storage::PERSONAL_STORE, 0, stock);
    items.extend(store.without_room.into_iter().map(|item| (None, item)));
    let mut arranged = importing::arrange(data, storage, extensions, items);
    arranged.placed.extend(store.placed);
    arranged.moved.extend(store.moved);
    for (topic, items) in [("items moved", &arranged.moved), ("items in a delivery", &arranged.without_room)]
    {
        if !items.is_empty() {
            let views: Vec<_> = items.iter().map(|item| item.state.view()).collect();
            notes.add(Fate::Changed, topic, data.items.write_all(&views).join(", "));
        }
    }
    Contents { zen, placed: arranged.placed, without_room: arranged.without_room, prices }
}
