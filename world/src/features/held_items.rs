//! Items that a plugin keeps for their owner, until it knows whether they have bought anything.

use std::collections::BTreeSet;

use devias_protocol::{Slot, Storage};

use crate::actors::Ctx;
use crate::data::items::Item;
use crate::features::deliveries;
use crate::kernel::texts::Text;
use crate::kernel::{DeliveryId, PlayerId};
use crate::ledger::{Cause, FeatureState, Goods, Place, Reason};

/// An item that is [held](crate::World::hold_thrown_item) for its owner.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeldItem(DeliveryId);

/// The items that have been neither spent nor returned.
#[derive(Default)]
pub(crate) struct HeldItems(BTreeSet<HeldItem>);

impl FeatureState for HeldItems {}

/// Moves the item in a slot of the bag into escrow. The caller tells the client.
pub(crate) fn hold(cx: &mut Ctx, id: PlayerId, slot: Slot, item: Item, note: Text) -> Result<HeldItem, Text> {
    deliveries::check_few_deliveries_wait(cx, id)?;
    let escrow = deliveries::hold_in_escrow(cx, id, Goods::item(item), note);
    let cause = Cause { spot: cx.spot_of(id), ..Reason::Drop.into() };
    cx.book_item((cx.place_of(id), Place::Delivery(escrow)), item, cause);
    cx.players[id].hero.items.remove(Storage::INVENTORY, slot);
    cx.features.get_mut::<HeldItems>().0.insert(HeldItem(escrow));
    Ok(HeldItem(escrow))
}

/// See [`World::spend_held_item`](crate::World::spend_held_item).
pub(crate) fn spend(cx: &mut Ctx, held: HeldItem) {
    if cx.features.get_mut::<HeldItems>().0.remove(&held) {
        if let Some(item) = deliveries::item_in_escrow(cx, held.0) {
            cx.book_item((Place::Delivery(held.0), Place::Mint), item, Reason::Used.into());
        }
        deliveries::close_escrow(cx, held.0);
    }
}

/// See [`World::return_held_item`](crate::World::return_held_item).
pub(crate) fn give_back(cx: &mut Ctx, held: HeldItem) {
    if cx.features.get_mut::<HeldItems>().0.remove(&held) {
        deliveries::release_escrow(cx, held.0);
    }
}
