//! The Dark Horse and the Dark Raven gaining levels.

use devias_protocol::{PetPlace, ServerMessage, Slot, Storage};

use crate::actors::Ctx;
use crate::data::items::{DARK_HORSE, Item, ItemState, PlacedItem, is_trained_pet};
use crate::data::stats::Stat;
use crate::kernel::PlayerId;
use crate::ledger::Reason;

/// Returns the message that tells a pet's level. `which` says where the pet lies.
pub(crate) fn pet_message(which: [u8; 3], pet: ItemState) -> ServerMessage {
    ServerMessage::Pet {
        which,
        level: pet.counted_level(),
        experience: pet.total_pet_experience(),
        durability: pet.durability,
    }
}

/// Tells a player the level and experience of a pet that it wears.
pub(crate) fn show_worn_pet(cx: &mut Ctx, id: PlayerId, place: PetPlace, slot: Slot, pet: ItemState) {
    cx.send(id, pet_message(place.bytes(pet.kind == DARK_HORSE, slot), pet));
}

/// Divides the pets' share of a kill's experience among those that the player wears. A pet that is broken or has its
/// highest level takes none.
pub(crate) fn train_pets(cx: &mut Ctx, id: PlayerId, owners_gain: u32) {
    let data = cx.data.clone();
    let learns = |placed: &&PlacedItem| {
        let pet = placed.item.state;
        is_trained_pet(pet.kind)
            && pet.durability > 0
            && data.items.get(pet.kind).is_some_and(|kind| pet.level < kind.max_level)
    };
    let pets: Vec<PlacedItem> = cx.players[id].belongings().worn().filter(learns).copied().collect();
    let gain = f64::from(owners_gain) * data.rules.pet_experience.value() / pets.len().max(1) as f64;
    for PlacedItem { slot, item, .. } in pets {
        let Some(definition) = data.items.get(item.state.kind) else { continue };
        let player = &mut cx.players[id];
        let state = definition.trained(item.state, gain as u32, player.sheet.whole(Stat::COMMAND));
        player.hero.items.set_state(Storage::INVENTORY, slot, state);
        if state.level != item.state.level {
            cx.book_differences(cx.place_of(id), &[item], &[Item { state, ..item }], &Reason::Trained.into());
            cx.recalculate(id);
            cx.send_maxima_and_vitals(id);
            show_worn_pet(cx, id, PetPlace::WornAndGrown, slot, state);
        }
    }
}
