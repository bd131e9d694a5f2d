//! Answering a client that points at a Dark Horse or a Dark Raven, in whichever window that lies.

use devias_protocol::{NpcWindow, PetPlace, Slot, Storage};

use crate::actors::Ctx;
use crate::data::items::{Belongings, ItemState, is_trained_pet};
use crate::features::open_stores::StoreVisits;
use crate::features::{own_shops, pets};
use crate::kernel::PlayerId;

/// Tells a client the level and experience of the pet that it asks about. If there is none, the answer has level 0.
pub(crate) fn describe_pet(cx: &mut Ctx, id: PlayerId, which: [u8; 3]) {
    let item = PetPlace::asked_for(which).and_then(|(place, slot)| item_in_sight(cx, id, place, slot));
    let pet = item.filter(|item| is_trained_pet(item.kind)).unwrap_or_default();
    cx.send(id, pets::pet_message(which, pet));
}

/// Returns what a slot holds, if the player's client is showing that window.
fn item_in_sight(cx: &Ctx, id: PlayerId, place: PetPlace, slot: Slot) -> Option<ItemState> {
    let player = &cx.players[id];
    let held = |items: &Belongings, storage| items.get(storage, slot).map(|item| item.state);
    match place {
        PetPlace::Inventory => held(player.belongings(), Storage::INVENTORY.at(slot)),
        PetPlace::Vault if player.npc_window() == Some(NpcWindow::Vault) => {
            held(&player.vault.items, Storage::VAULT)
        }
        PetPlace::OwnOffer => held(player.belongings(), Storage::TRADE),
        PetPlace::PartnersOffer => held(cx.players[player.trade()?.partner].belongings(), Storage::TRADE),
        PetPlace::Machine => held(player.belongings(), player.machine()?),
        PetPlace::OthersStore => {
            let offers = &cx.features.get::<StoreVisits>().get(id)?.offers;
            offers.iter().find(|offer| offer.slot == slot).map(|offer| offer.item.state)
        }
        PetPlace::Shop => {
            let goods = match own_shops::open_shop_of(cx, id) {
                Some(shop) => shop.goods(),
                None => cx.data.shops.goods(player.merchant()?),
            };
            goods.into_iter().find(|(shelf, _)| *shelf == slot).map(|(_, item)| item.into())
        }
        PetPlace::Vault | PetPlace::WornAndGrown => None,
    }
}
