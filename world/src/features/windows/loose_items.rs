//! Putting items back into the bag: those that were left in a window, and those that overlap.

use std::collections::BTreeMap;

use devias_protocol::{Slot, Storage};

use crate::actors::{Ctx, Event, Lock};
use crate::features::deliveries;
use crate::kernel::{ItemId, PlayerId};
use crate::ledger::{Reason, SideTable};
use crate::text;

/// The bag slots from which a player's items went into a trade or a machine.
#[derive(Default)]
pub(crate) struct FormerSlots(BTreeMap<ItemId, Slot>);

/// The former bag slots of each player's items that are in a window.
pub(crate) type BagSlots = SideTable<PlayerId, FormerSlots>;

/// Notes the bag slot that an item in a window returns to, or with `None` that it is no longer in a window.
pub(crate) fn note_bag_slot(cx: &mut Ctx, id: PlayerId, item: ItemId, slot: Option<Slot>) {
    let FormerSlots(slots) = cx.features.get_mut::<BagSlots>().entry(id);
    match slot {
        Some(slot) => slots.insert(item, slot),
        None => slots.remove(&item),
    };
}

/// Returns what is left in a trade or a machine to the bag. What does not fit becomes a delivery. If nothing was
/// left there, this returns false and sends the client nothing.
pub(crate) fn return_loose_items(cx: &mut Ctx, id: PlayerId) -> bool {
    let FormerSlots(came_from) = cx.features.get_mut::<BagSlots>().remove(id).unwrap_or_default();
    let belongings = &mut cx.players[id].hero.items;
    let loose = belongings.split_off_loose();
    if loose.all().is_empty() {
        return false;
    }
    let mut without_slot = Vec::new();
    for item in loose.all().iter().map(|placed| placed.item) {
        match came_from.get(&item.id) {
            Some(slot) if belongings.fits(Storage::INVENTORY, *slot, item.state.kind, &cx.data.items) => {
                belongings.put(Storage::INVENTORY, *slot, item)
            }
            _ => without_slot.push(item),
        }
    }
    // They may join stacks, and those that find no room stay as they are.
    let before: Vec<_> = belongings.bag().map(|placed| placed.item).chain(without_slot.clone()).collect();
    let items = belongings.add_all(without_slot, &cx.data.items);
    let after: Vec<_> = belongings.bag().map(|placed| placed.item).chain(items.clone()).collect();
    cx.book_differences(cx.place_of(id), &before, &after, &Reason::Merged.into());
    cx.send(id, cx.players[id].belongings().inventory_message());
    cx.notify(Event::ItemsGained(id));
    if !items.is_empty() {
        deliveries::deliver_own_items(cx, id, items, text!("core.left_in_window"));
    }
    true
}

/// Returns whether items in the bag, the store or the vault overlap or cross an edge, as they may after the data has
/// changed. A locked vault does not count.
pub(crate) fn has_misplaced_items(cx: &Ctx, id: PlayerId) -> bool {
    let player = &cx.players[id];
    let items = &cx.data.items;
    !player.belongings().misplaced(Storage::INVENTORY, items).is_empty()
        || player.vault.lock != Lock::Shut && !player.vault.items.misplaced(Storage::VAULT, items).is_empty()
        || !player.belongings().misplaced(Storage::PERSONAL_STORE, items).is_empty()
}

/// Moves apart the items that overlap in the bag, the store or the vault. What finds no room becomes a delivery.
/// Returns whether anything moved. The client is sent nothing of it.
pub(crate) fn rearrange_misplaced_items(cx: &mut Ctx, id: PlayerId) -> bool {
    if !has_misplaced_items(cx, id) {
        return false;
    }
    let player = &mut cx.players[id];
    let mut items = player.hero.items.rearrange_misplaced(Storage::INVENTORY, &cx.data.items);
    items.retain(|item| !item.is_lent());
    // A delivery would take items out of a locked vault.
    if player.vault.lock != Lock::Shut {
        items.extend(player.vault.items.rearrange_misplaced(Storage::VAULT, &cx.data.items));
    }
    items.extend(player.hero.items.rearrange_misplaced(Storage::PERSONAL_STORE, &cx.data.items));
    if !items.is_empty() {
        deliveries::deliver_own_items(cx, id, items, text!("core.no_longer_fits"));
    }
    true
}
