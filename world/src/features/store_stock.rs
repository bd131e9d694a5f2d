//! What lies in a personal store, and its prices.
//!
//! The stock is a part of the keeper's belongings, so an item never leaves its owner until it is sold. The prices are
//! saved with the character, in the same checkpoint as the moves.

use std::collections::BTreeMap;

use devias_protocol::{
    PersonalStore, PriceResult, ServerMessage, Slot, Storage, StoreGoods, StoreTitle, Zen,
};
use serde::{Deserialize, Serialize};

use crate::actors::{Action, Ctx};
use crate::data::items::Item;
use crate::features::saved_state;
use crate::features::saved_state::SavedState;
use crate::kernel::texts::Text;
use crate::kernel::{ItemId, PlayerId};
use crate::ledger::{Character, Owner, SideTable, StateRecord};
use crate::text;

/// The price of each item in a character's store. An item without an entry has no price yet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StorePrices(pub BTreeMap<ItemId, Zen>);

impl SavedState for StorePrices {
    const KEY: &str = "stores.prices";
}

impl StorePrices {
    /// Returns the state under which these prices are stored for a character.
    pub fn to_record(&self, character: &Character) -> StateRecord {
        saved_state::record_of(Owner::Character(character.account, character.id), self)
    }
}

/// The price of an item that is still in the bag. A client sends it just before it moves the item into the store.
pub(crate) struct AnnouncedPrice(ItemId, Zen);

/// The last price that each player has announced.
pub(crate) type AnnouncedPrices = SideTable<PlayerId, AnnouncedPrice>;

/// An item in a store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoreOffer {
    /// The slot in the store, from 204 on.
    pub slot: Slot,
    /// The item or the whole stack that a buyer gets.
    pub item: Item,
    /// What a buyer pays. It is zero if the keeper has named no price, and the store cannot open then.
    pub price: Zen,
}

fn prices_of(cx: &Ctx, id: PlayerId) -> StorePrices {
    saved_state::state(cx, Owner::character(&cx.players[id])).unwrap_or_default()
}

/// Returns what lies in the player's store, whether that is open or not.
pub(crate) fn stock_of(cx: &Ctx, id: PlayerId) -> Vec<StoreOffer> {
    let mut stock = cx.players[id].belongings().in_storage(Storage::PERSONAL_STORE).peekable();
    let prices = if stock.peek().is_some() { prices_of(cx, id) } else { StorePrices::default() };
    let price_of = |item: Item| prices.0.get(&item.id).copied().unwrap_or_default();
    stock
        .map(|placed| StoreOffer { slot: placed.slot, item: placed.item, price: price_of(placed.item) })
        .collect()
}

/// Lists a keeper's offers for a packet.
pub(crate) fn goods_of(cx: &Ctx, id: PlayerId, offers: &[StoreOffer]) -> Box<StoreGoods> {
    let keeper = &cx.players[id];
    Box::new(StoreGoods {
        keeper: keeper.object(),
        name: keeper.name(),
        title: keeper.store().map_or(StoreTitle::new(""), |store| store.title),
        items: offers.iter().map(|offer| (offer.slot, offer.item.state.view(), offer.price)).collect(),
    })
}

/// Tells a client that has just been sent its inventory which prices its store has.
pub(crate) fn show_own_prices(cx: &mut Ctx, id: PlayerId) {
    let stock = stock_of(cx, id);
    if stock.iter().any(|offer| offer.price > Zen(0)) {
        cx.send(id, ServerMessage::PersonalStore(PersonalStore::OwnPrices(goods_of(cx, id, &stock))));
    }
}

/// Sets or removes an item's price, and forgets the prices of all items that are no longer in the store.
pub(crate) fn save_price(cx: &mut Ctx, id: PlayerId, item: ItemId, price: Option<Zen>) {
    let mut prices = prices_of(cx, id);
    let keeper = &cx.players[id];
    let stock = || keeper.belongings().in_storage(Storage::PERSONAL_STORE);
    prices.0.retain(|priced, _| *priced != item && stock().any(|placed| placed.item.id == *priced));
    prices.0.extend(price.map(|price| (item, price)));
    if let Err(error) = saved_state::save_state(cx, Owner::character(keeper), &prices) {
        tracing::error!("the prices of a store cannot be saved: {error}");
    }
}

/// Fails if the server has no stores, or if the player's level is too low for one.
pub(crate) fn check_may_keep_store(cx: &Ctx, id: PlayerId) -> Result<(), (PriceResult, Text)> {
    let rules = &cx.data.rules.personal_stores;
    if !rules.enabled {
        Err((PriceResult::Refused, text!("stores.switched_off")))
    } else if cx.players[id].level() < rules.min_level {
        Err((PriceResult::LevelTooLow, text!("core.level_needed", level = rules.min_level)))
    } else {
        Ok(())
    }
}

/// Fails if the player is in a mini-game, or on the map of one. A game takes its own items back from the bag, so a store
/// would be a way to carry them out.
pub(crate) fn check_not_in_event(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let player = &cx.players[id];
    let is_on_standing_map = cx.standing_instance(cx.map_under(id)) == Some(player.instance());
    if player.session.is_none() && is_on_standing_map { Ok(()) } else { Err(text!("stores.not_in_events")) }
}

/// Fails if the item is bound to its owner, or has a harmony option.
pub(crate) fn check_may_be_sold(cx: &Ctx, item: Item) -> Result<(), Text> {
    let is_bound = cx.data.items.get(item.state.kind).is_some_and(|kind| kind.bound);
    if is_bound { Err(text!("core.bound")) } else { item.state.check_may_change_hands() }
}

/// Fails unless the player may change its store now. An open store changes only by its sales, so that buyers can rely
/// on what they were shown.
fn check_may_change_stock(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    if cx.players[id].store().is_some() {
        return Err(text!("stores.close_it_first"));
    }
    cx.players[id].check(Action::Restock)
}

/// Checks a move of an item into the store, out of it, or within it. It allows every other move.
pub(crate) fn check_move(cx: &Ctx, id: PlayerId, item: Item, from: Storage, to: Storage) -> Result<(), Text> {
    let other_end = match (from, to) {
        (Storage::PERSONAL_STORE, other) | (other, Storage::PERSONAL_STORE) => other,
        _ => return Ok(()),
    };
    check_may_change_stock(cx, id)?;
    if !matches!(other_end, Storage::INVENTORY | Storage::PERSONAL_STORE) {
        return Err(text!("core.not_now"));
    }
    if from == Storage::INVENTORY {
        check_may_keep_store(cx, id).map_err(|(_, reason)| reason)?;
        check_not_in_event(cx, id)?;
        check_may_be_sold(cx, item)?;
    }
    Ok(())
}

/// Gives an item that has entered the store its announced price, or takes the price from one that has left it.
pub(crate) fn note_move(cx: &mut Ctx, id: PlayerId, item: Item, from: Storage, to: Storage) {
    if (from == Storage::PERSONAL_STORE) == (to == Storage::PERSONAL_STORE) {
        return;
    }
    let announced = cx.features.get_mut::<AnnouncedPrices>().remove(id);
    let price =
        announced.filter(|AnnouncedPrice(priced, _)| *priced == item.id && to == Storage::PERSONAL_STORE);
    save_price(cx, id, item.id, price.map(|AnnouncedPrice(_, price)| price));
}

/// Answers a player's request to put a price on an item in its store, or on one that it is about to put there.
pub(crate) fn set_price(cx: &mut Ctx, id: PlayerId, slot: Slot, price: Zen) {
    let priced = try_set_price(cx, id, slot, price);
    let result = priced.as_ref().map_or_else(|(result, _)| *result, |()| PriceResult::Set);
    cx.send(id, ServerMessage::PersonalStore(PersonalStore::Priced { slot, result }));
    if let Err((_, reason)) = priced {
        cx.tell(id, reason);
    }
}

fn try_set_price(cx: &mut Ctx, id: PlayerId, slot: Slot, price: Zen) -> Result<(), (PriceResult, Text)> {
    // The move that follows a refused price must not bring an earlier price along.
    cx.features.get_mut::<AnnouncedPrices>().remove(id);
    check_may_keep_store(cx, id)?;
    check_may_change_stock(cx, id).map_err(|reason| (PriceResult::Refused, reason))?;
    if slot > Slot::LAST_IN_STORE {
        return Err((PriceResult::NoSuchSlot, text!("core.no_such_item")));
    }
    let storage = Storage::INVENTORY.at(slot);
    let item = cx.players[id].belongings().get(storage, slot);
    let item = item.ok_or((PriceResult::NoSuchItem, text!("core.no_such_item")))?;
    if price == Zen(0) || price > Zen::MAX {
        return Err((PriceResult::BadPrice, text!("stores.bad_price", most = Zen::MAX)));
    }
    check_may_be_sold(cx, item).map_err(|reason| (PriceResult::Bound, reason))?;
    if storage == Storage::PERSONAL_STORE {
        save_price(cx, id, item.id, Some(price));
    } else {
        cx.features.get_mut::<AnnouncedPrices>().insert(id, AnnouncedPrice(item.id, price));
    }
    Ok(())
}
