//! Turning the contents of an inventory or a vault into ours.

use devias_protocol::{Ancient, Harmony, ItemKind, SeedSphere, Slot, Sockets, Storage, Zen};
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

/// The number by which clients know OpenMU's first socket option of fire, water, ice, wind, lightning and earth.
const FIRST_SOCKET_OPTIONS: [u8; 6] = [0, 10, 16, 21, 29, 36];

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

/// Returns the sphere that OpenMU shows to clients for a socket option.
fn sphere_of(option: &rows::ItemOption) -> Option<SeedSphere> {
    let first = FIRST_SOCKET_OPTIONS.get(usize::try_from(option.sub_type).ok()?)?;
    Some(SeedSphere {
        option: first.checked_add(option.number.try_into().ok()?)?,
        tier: byte(option.level).saturating_add(1).min(SeedSphere::TIERS),
    })
}

/// Puts a sphere into its socket. Fails if there is no such sphere, or no such empty socket.
fn mount(sockets: &mut Sockets, option: &rows::ItemOption) -> Option<()> {
    let socket = option.index.try_into().ok().filter(|socket| sockets.get(*socket).is_none())?;
    sockets.set(socket, Some(sphere_of(option)?)).then_some(())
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
        HARMONY if item.harmony.is_none() => {
            item.harmony = Some(Harmony { option: byte(option.number), level: byte(option.level) });
        }
        // The set's options belong to the set here.
        ANCIENT if item.ancient.is_some() => {}
        ANCIENT_BONUS => item.ancient.as_mut().ok_or("ancient bonus")?.bonus = byte(option.level),
        GUARDIAN => item.guardian = true,
        SOCKET => mount(&mut item.sockets, option).ok_or("sphere")?,
        SOCKET_BONUS if item.sockets.count() > 0 => item.sockets.bonus = Some(byte(option.number)),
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
        ancient: old.ancient_sets.first().map(|variant| Ancient { variant: byte(*variant), bonus: 0 }),
        sockets: Sockets::empty(byte(old.socket_count)),
        pet_experience: old.pet_experience.clamp(0, u32::MAX.into()) as u32,
        ..ItemState::default()
    };
    let mut lost: Vec<_> =
        old.options.iter().filter_map(|option| add_option(&mut whole, option).err()).collect();
    lost.extend((old.ancient_sets.len() > 1).then_some("second ancient set"));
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
    let is_lost = |old: &Ancient| carried.ancient.is_none_or(|new| new.bonus != old.bonus);
    if let Some(Ancient { variant, bonus }) = whole.ancient.filter(is_lost) {
        lost.push(format!("ancient {variant} bonus {}", 5 * u16::from(bonus)));
    }
    if let Some(Harmony { option, level }) = whole.harmony.filter(|_| whole.harmony != carried.harmony) {
        lost.push(format!("harmony {option} level {level}"));
    }
    let others = [
        (whole.guardian != carried.guardian, "guardian"),
        (whole.sockets.count() != carried.sockets.count(), "sockets"),
        (whole.sockets.spheres().count() != carried.sockets.spheres().count(), "sphere"),
        (whole.sockets.bonus != carried.sockets.bonus, "socket bonus"),
        (whole.pet_experience != carried.pet_experience, "pet's experience"),
    ];
    lost.extend(others.into_iter().filter(|(differs, _)| *differs).map(|(_, name)| name.to_string()));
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

fn may_be_sold(data: &GameData, item: ItemState) -> bool {
    item.harmony.is_none() && data.items.get(item.kind).is_some_and(|kind| !kind.bound)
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
            // A price is for a whole stack, so one that is split goes into the bag, as what cannot be sold does.
            [item] if is_in_store && may_be_sold(data, item.state) => {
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
