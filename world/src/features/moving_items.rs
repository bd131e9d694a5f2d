//! Dragging an item from one slot to another.

use devias_protocol::{NpcWindow, ServerMessage, Slot, Storage, Trade};

use crate::actors::{Ctx, Event};
use crate::data::items::{Item, ItemState};
use crate::features::{deliveries, equipment, map_gear, store_stock, trade, vault, windows};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Reason;
use crate::{ledger, text};

/// A slot, and the storage that it is in.
type Place = (Storage, Slot);

fn is_worn((storage, slot): Place) -> bool {
    storage == Storage::INVENTORY && slot.is_worn()
}

/// Returns whether an item stays in this storage when its window closes.
fn is_lasting(storage: Storage) -> bool {
    matches!(storage, Storage::INVENTORY | Storage::VAULT | Storage::PERSONAL_STORE)
}

/// Answers a player's request to move an item, within one storage or between two that are open.
pub(crate) fn move_item(cx: &mut Ctx, id: PlayerId, from: Place, to: Place) {
    let player = &cx.players[id];
    let item = player.belongings().get(from.0, from.1).or(player.vault.items.get(from.0, from.1));
    let moved = item.ok_or(text!("core.no_such_item")).and_then(|item| try_move(cx, id, item, from, to));
    if let Err(reason) = moved {
        cx.send(id, ServerMessage::MoveRefused(item.map(|item| item.state.view()).unwrap_or_default()));
        cx.tell(id, reason);
    }
}

fn try_move(cx: &mut Ctx, id: PlayerId, item: Item, from: Place, to: Place) -> Result<(), Text> {
    let player = &cx.players[id];
    let is_open = |storage| match storage {
        Storage::INVENTORY | Storage::PERSONAL_STORE => true,
        Storage::VAULT => player.npc_window() == Some(NpcWindow::Vault),
        Storage::TRADE => player.trade().is_some(),
        _ => player.is_at_machine(storage),
    };
    if !is_open(from.0) || !is_open(to.0) {
        return Err(text!("core.not_now"));
    }
    let other = player.belongings().get(to.0, to.1).filter(|_| from != to);
    let takes_free_place_in_bag = to.0 == Storage::INVENTORY && !is_worn(to) && other.is_none();
    if other.is_some_and(|other| other.is_lent()) || item.is_lent() && !takes_free_place_in_bag {
        return Err(text!("core.lent"));
    }
    store_stock::check_move(cx, id, item, from.0, to.0)?;
    // A worn item has no room kept for it in the bag, so it may come back from a window as a delivery.
    if is_worn(from) && !is_lasting(to.0) {
        deliveries::check_few_deliveries_wait(cx, id)?;
    }
    if matches!(to.0, Storage::VAULT | Storage::TRADE)
        && cx.data.items.get(item.state.kind).is_some_and(|kind| kind.bound)
    {
        return Err(text!("core.bound"));
    }
    if to.0 == Storage::TRADE {
        item.state.check_may_change_hands()?;
    }
    let leaves_vault = from.0 == Storage::VAULT && to.0 != Storage::VAULT;
    let fee = leaves_vault.then(|| vault::check_may_take_item(cx, id)).transpose()?;
    // The move is tried on one copy of the bag and the vault, so that a refusal changes neither.
    let mut belongings = player.belongings().joined(&player.vault.items);
    belongings.remove(from.0, from.1);
    if let Some(target) = belongings.get(to.0, to.1) {
        return merge_stacks(cx, id, from, item.state, to, target.state);
    }
    if !belongings.fits(to.0, to.1, item.state.kind, &cx.data.items) {
        return Err(text!("core.does_not_fit"));
    }
    if is_worn(to) {
        equipment::check_wearable(cx, id, &belongings, to.1, item.state)?;
    } else if is_worn(from) {
        map_gear::check_can_spare(cx, id, from.1)?;
    }
    belongings.put(to.0, to.1, item);
    let player = &mut cx.players[id];
    player.vault.items = belongings.split_off(Storage::VAULT);
    player.hero.items = belongings;
    store_stock::note_move(cx, id, item, from.0, to.0);
    if is_lasting(to.0) {
        windows::note_bag_slot(cx, id, item.id, None);
    } else if from.0 == Storage::INVENTORY && !is_worn(from) {
        windows::note_bag_slot(cx, id, item.id, Some(from.1));
    }
    if from.0 != to.0
        && [from.0, to.0].iter().any(|storage| matches!(*storage, Storage::VAULT | Storage::TRADE))
    {
        cx.books.note_items_moved(1);
    }
    if (from.0 == Storage::VAULT) != (to.0 == Storage::VAULT) {
        let own = cx.place_of(id);
        let vault = ledger::Place::Vault(cx.players[id].character().account);
        let way = if to.0 == Storage::VAULT { (own, vault) } else { (vault, own) };
        cx.book_item(way, item, Reason::Vault.into());
    }
    cx.send(id, ServerMessage::ItemMoved { storage: to.0, slot: to.1, item: item.state.view() });
    if let Some(fee) = fee {
        vault::pay_fee(cx, id, fee);
    }
    for place in [from, to].into_iter().filter(|place| is_worn(*place)) {
        equipment::equipment_changed(cx, id, place.1);
    }
    if from.0 == Storage::TRADE {
        trade::change_offer(cx, id, Trade::ItemRemoved(from.1));
    }
    if to.0 == Storage::TRADE {
        trade::change_offer(cx, id, Trade::ItemAdded(to.1, item.state.view()));
    }
    if from.0 != to.0 && to.0 == Storage::INVENTORY {
        cx.notify(Event::ItemsGained(id));
    }
    Ok(())
}

/// Moves as many pieces as fit from one stack onto another. The client expects a refusal, and then corrections to
/// both slots.
fn merge_stacks(
    cx: &mut Ctx,
    id: PlayerId,
    from: Place,
    source: ItemState,
    to: Place,
    target: ItemState,
) -> Result<(), Text> {
    let in_bag = |place: Place| place.0 == Storage::INVENTORY && !is_worn(place);
    let definition = cx.data.items.get(source.kind).filter(|item| item.stacks() || item.ammunition);
    let moved =
        definition.map_or(0, |item| item.durability.saturating_sub(target.durability).min(source.durability));
    if moved == 0
        || (source.kind, source.level) != (target.kind, target.level)
        || !in_bag(from)
        || !in_bag(to)
    {
        return Err(text!("core.does_not_fit"));
    }
    let mut belongings = cx.players[id].belongings().clone();
    belongings.resize_stack(from.0, from.1, source.durability - moved);
    belongings.resize_stack(to.0, to.1, target.durability + moved);
    cx.send(id, ServerMessage::MoveRefused(source.view()));
    cx.book_bag(id, &belongings, &Reason::Merged.into());
    cx.replace_belongings(id, belongings);
    Ok(())
}
