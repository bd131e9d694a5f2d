//! Looking at a store, and buying from it. A sale is one step, and nobody hears of it before it is saved.

use std::time::Duration;

use devias_protocol::{Name, ObjectId, PersonalStore, PurchaseRefusal, ServerMessage, Slot, Storage, Zen};

use super::report;
use crate::actors::{Ctx, Event};
use crate::features::open_stores::{StoreVisit, StoreVisits};
use crate::features::store_stock::StoreOffer;
use crate::features::vetoes::Attempt;
use crate::features::{open_stores, store_stock, vetoes};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Cause, Reason};
use crate::space::Entity;
use crate::text;

/// A request to buy that arrives this soon after a changed list may have been meant for the list before it.
const SETTLING: Duration = Duration::from_secs(2);

/// Why nothing is bought: the code for the client, and the words for the player.
type Refusal = (PurchaseRefusal, Text);

/// A sale that has passed every check, with what both sides will have afterwards.
struct Purchase {
    keeper: PlayerId,
    offer: StoreOffer,
    bag_slot: Slot,
    buyers_zen: Zen,
    keepers_zen: Zen,
}

/// Returns the keeper whom a client means, and the number of its store's opening.
fn find_store(cx: &Ctx, id: PlayerId, object: ObjectId, name: Name) -> Result<(PlayerId, u64), Refusal> {
    let closed = || (PurchaseRefusal::Closed, text!("stores.closed"));
    let keeper = open_stores::keeper_known_as(cx, object).filter(|keeper| cx.players[*keeper].name() == name);
    let keeper = keeper.ok_or_else(closed)?;
    if !cx.players[id].view.contains(Entity::Player(keeper)) {
        return Err((PurchaseRefusal::NoKeeper, text!("core.too_far")));
    }
    Ok((keeper, cx.players[keeper].store().ok_or_else(closed)?.opening))
}

/// Sends a player the goods of a store in its sight, and remembers what it was shown.
pub(crate) fn browse_store(cx: &mut Ctx, id: PlayerId, object: ObjectId, name: Name) {
    let Ok((keeper, opening)) = find_store(cx, id, object, name) else {
        return cx.send(id, ServerMessage::PersonalStore(PersonalStore::NotOpen(object)));
    };
    let offers = store_stock::stock_of(cx, keeper);
    let character = cx.players[keeper].character().id;
    let earlier = cx.features.get::<StoreVisits>().get(id).filter(|earlier| earlier.keeper == character);
    let may_buy_from = match earlier {
        Some(earlier) if has_replaced_an_offer(&earlier.offers, &offers) => cx.now + SETTLING,
        Some(earlier) => earlier.may_buy_from,
        None => cx.now,
    };
    let was_held_back = cx.outbox.held_since(cx.players[id].connection).is_some();
    cx.send(
        id,
        ServerMessage::PersonalStore(PersonalStore::Goods(store_stock::goods_of(cx, keeper, &offers))),
    );
    let visit =
        StoreVisit { keeper: character, opening, offers, shown_at: cx.now, was_held_back, may_buy_from };
    cx.features.get_mut::<StoreVisits>().insert(id, visit);
}

fn has_replaced_an_offer(before: &[StoreOffer], now: &[StoreOffer]) -> bool {
    now.iter().any(|new| before.iter().any(|old| old.slot == new.slot && old != new))
}

/// Notes that the player has closed the window of this keeper's store. The request may arrive after the next store's
/// window has opened, so it counts only for the store that it names.
pub(crate) fn leave_store(cx: &mut Ctx, id: PlayerId, object: ObjectId) {
    let left = open_stores::keeper_known_as(cx, object).map(|keeper| cx.players[keeper].character().id);
    let visits = cx.features.get_mut::<StoreVisits>();
    if visits.get(id).is_some_and(|visit| Some(visit.keeper) == left) {
        visits.remove(id);
    }
}

/// Answers a player's request to buy what lies in a slot of a store.
pub(crate) fn buy_from_store(cx: &mut Ctx, id: PlayerId, object: ObjectId, name: Name, slot: Slot) {
    match plan_purchase(cx, id, object, name, slot) {
        Ok(purchase) => complete_purchase(cx, id, &purchase),
        Err((why, reason)) => {
            cx.send(id, ServerMessage::PersonalStore(PersonalStore::NotBought { keeper: object, why }));
            cx.tell(id, reason);
        }
    }
}

/// Returns what the slot holds, if that is the very item and price that the buyer's client is showing.
fn offer_as_shown(
    cx: &Ctx,
    id: PlayerId,
    keeper: PlayerId,
    opening: u64,
    slot: Slot,
) -> Result<StoreOffer, Refusal> {
    if Storage::INVENTORY.at(slot) != Storage::PERSONAL_STORE {
        return Err((PurchaseRefusal::NoSuchSlot, text!("core.no_such_item")));
    }
    let offer = store_stock::stock_of(cx, keeper).into_iter().find(|offer| offer.slot == slot);
    let offer = offer.ok_or((PurchaseRefusal::Gone, text!("stores.gone")))?;
    let held_since = cx.outbox.held_since(cx.players[id].connection);
    let is_on_screen = |visit: &StoreVisit| {
        let is_still_held =
            visit.was_held_back && held_since.is_some_and(|since| since.moment <= visit.shown_at);
        !is_still_held && cx.now >= visit.may_buy_from
    };
    match cx.features.get::<StoreVisits>().get(id) {
        Some(visit) if visit.opening == opening && visit.offers.contains(&offer) && is_on_screen(visit) => {
            Ok(offer)
        }
        _ => Err((PurchaseRefusal::Gone, text!("stores.changed"))),
    }
}

fn plan_purchase(
    cx: &mut Ctx,
    id: PlayerId,
    object: ObjectId,
    name: Name,
    slot: Slot,
) -> Result<Purchase, Refusal> {
    let (keeper, opening) = find_store(cx, id, object, name)?;
    let offer = offer_as_shown(cx, id, keeper, opening, slot)?;
    let StoreOffer { item, price, .. } = offer;
    let attempt = Attempt::StoreSale { player: id, keeper, item: item.state, price };
    store_stock::check_may_be_sold(cx, item)
        .and_then(|()| vetoes::check_vetoes(cx, attempt))
        .map_err(|reason| (PurchaseRefusal::Forbidden, reason))?;

    let buyer = &cx.players[id];
    let buyers_zen = buyer.character().zen.checked_sub(price);
    let buyers_zen = buyers_zen.ok_or((PurchaseRefusal::TooPoor, text!("core.zen_needed", zen = price)))?;
    // The answer must name a slot, so a stack does not join one that the buyer has.
    let bag_slot = buyer.belongings().free_slot(Storage::INVENTORY, item.state.kind, &cx.data.items);
    let bag_slot = bag_slot.ok_or((PurchaseRefusal::NoRoom, text!("core.bag_full")))?;
    let Some(keepers_zen) = cx.players[keeper].character().zen.checked_add(price) else {
        warn_of_full_purse(cx, keeper);
        return Err((PurchaseRefusal::NoRoom, text!("stores.keeper_too_rich", name = name)));
    };
    Ok(Purchase { keeper, offer, bag_slot, buyers_zen, keepers_zen })
}

/// Warns once for each opening, since a buyer could otherwise fill the keeper's log.
fn warn_of_full_purse(cx: &mut Ctx, keeper: PlayerId) {
    let store = cx.players[keeper].store_mut();
    if store.is_some_and(|store| !std::mem::replace(&mut store.knows_of_full_purse, true)) {
        cx.tell(keeper, text!("stores.purse_full"));
    }
}

fn complete_purchase(cx: &mut Ctx, id: PlayerId, purchase: &Purchase) {
    let Purchase { keeper, offer, bag_slot, buyers_zen, keepers_zen } = *purchase;
    let StoreOffer { slot, item, price } = offer;
    let seller = &mut cx.players[keeper].hero;
    seller.items.remove(Storage::PERSONAL_STORE, slot);
    seller.character.zen = keepers_zen;
    let buyer = &mut cx.players[id].hero;
    buyer.items.put(Storage::INVENTORY, bag_slot, item);
    buyer.character.zen = buyers_zen;
    store_stock::save_price(cx, keeper, item.id, None);

    let cause = Cause { price: Some(price), spot: cx.spot_of(keeper), ..cx.new_deal(Reason::StoreSale) };
    cx.book_item((cx.place_of(keeper), cx.place_of(id)), item, cause.clone());
    cx.book_payment_for((cx.place_of(id), cx.place_of(keeper)), price, cause);
    cx.confirm_when_saved();
    cx.notify(Event::StoreSale { player: id, keeper, item, price });
    cx.notify(Event::ItemsGained(id));

    tell_keeper(cx, keeper, offer, cx.players[id].name());
    let bought = PersonalStore::Bought {
        keeper: cx.players[keeper].object(),
        slot: bag_slot,
        item: item.state.view(),
    };
    cx.send(id, ServerMessage::PersonalStore(bought));
    cx.show_zen(id);
    show_what_is_left(cx, keeper);
}

fn tell_keeper(cx: &mut Ctx, keeper: PlayerId, offer: StoreOffer, buyer: Name) {
    let item = offer.item.state.view();
    if cx.players[keeper].is_away() {
        return report::note_sale(cx, keeper, report::Sale { item, buyer, price: offer.price });
    }
    cx.show_zen(keeper);
    cx.send(keeper, ServerMessage::PersonalStore(PersonalStore::Sold { slot: offer.slot, buyer }));
    cx.send(keeper, ServerMessage::SlotEmptied(offer.slot));
    cx.tell(
        keeper,
        text!("stores.sold", buyer = buyer, item = cx.data.items.describe(&item), zen = offer.price),
    );
}

/// Sends the goods again to all who are looking at the store, and closes it if it is sold out.
fn show_what_is_left(cx: &mut Ctx, keeper: PlayerId) {
    let left = store_stock::stock_of(cx, keeper);
    let goods = PersonalStore::GoodsChanged(store_stock::goods_of(cx, keeper, &left));
    cx.send_to_each(open_stores::visitors_of(cx, keeper), ServerMessage::PersonalStore(goods));
    if left.is_empty() {
        open_stores::close_store(cx, keeper);
    } else {
        open_stores::update_listing(cx, keeper);
    }
}
