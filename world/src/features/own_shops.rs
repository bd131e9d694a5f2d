//! Buying in a shop whose prices a plugin has set.
//!
//! A client works out prices from its own tables, and no message changes them. The first click on an item is
//! therefore answered with its real price, and only a later click buys it.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{NpcWindow, ServerMessage, Slot};

use crate::actors::{Ctx, Event, Window};
use crate::data::items::Belongings;
use crate::data::own_shops::{Offer, Price, Shop};
use crate::features::vetoes::Attempt;
use crate::features::{purses, vetoes, windows};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::{Cause, Purse, Reason, SideTable};
use crate::text;

/// A click buys only after a pause of this length, so a double click cannot accept a price unread.
const READING_TIME: Duration = Duration::from_secs(1);

/// The price that a player was last told.
#[derive(Debug, Clone, Copy)]
struct Quote {
    slot: Slot,
    /// From this moment a click on the slot buys.
    accepted_from: Moment,
}

/// A player's stay in a shop. It counts only while the player's shop window is open.
pub(crate) struct Visit {
    shop: Arc<Shop>,
    quote: Option<Quote>,
}

/// The shop that each player opened last, unless that was an ordinary one.
pub(crate) type Visits = SideTable<PlayerId, Visit>;

/// See [`World::open_shop`](crate::World::open_shop).
pub(crate) fn open_own_shop(cx: &mut Ctx, id: PlayerId, shop: Arc<Shop>) {
    if !cx.players.get(id).is_some_and(|player| player.can_act()) {
        return;
    }
    windows::open_window(cx, id, NpcWindow::Merchant, 0);
    cx.players[id].window = Some(Window::Shop(shop.npc()));
    cx.send(id, ServerMessage::WindowItems(shop.goods()));
    if shop.offers().any(|(_, offer)| !offer.is_as_client_shows(&cx.data.items)) {
        cx.tell(id, text!("core.own_prices"));
    }
    cx.features.get_mut::<Visits>().insert(id, Visit { shop, quote: None });
}

/// Notes that the player's next purchases are from an ordinary merchant.
pub(crate) fn end_visit(cx: &mut Ctx, id: PlayerId) {
    cx.features.get_mut::<Visits>().remove(id);
}

/// Returns the plugin's shop that the player has open, if any.
pub(crate) fn open_shop_of(cx: &Ctx, id: PlayerId) -> Option<Arc<Shop>> {
    cx.players[id].merchant()?;
    cx.features.get::<Visits>().get(id).map(|visit| visit.shop.clone())
}

/// Buys what lies in a slot. Fails with the price if the player has not had time to read it.
pub(crate) fn buy_offer(cx: &mut Ctx, id: PlayerId, shop: &Shop, slot: Slot) -> Result<(), Text> {
    let data = cx.data.clone();
    let offer = shop.offer(slot).ok_or(text!("core.no_such_item"))?;
    let merchant = shop.npc();
    for item in &offer.items {
        vetoes::check_vetoes(cx, Attempt::Buy { player: id, merchant, item: (*item).into() })?;
    }
    let goods = Text::join(data.items.describe_all(&offer.items), ", ");
    let price = offer.price.describe(&data.items);
    let needs_quote = !offer.is_as_client_shows(&data.items);
    if needs_quote && !accepts_quote(cx, id, slot) {
        return Err(text!("core.price_quoted", goods = goods, price = price));
    }

    // All is tried on a copy of the bag, so that a refusal changes nothing.
    let mut bag = cx.players[id].belongings().clone();
    let too_poor = || text!("core.price_needed", price = price);
    if let Price::Items { count, .. } = offer.price {
        for _ in 0..count {
            let is_money = |item| offer.price.is_paid_with(item);
            bag.take_piece_of(is_money, &data.items, &mut cx.serials).ok_or_else(too_poor)?;
        }
    }
    let after_paying = bag.clone();
    for item in &offer.items {
        if !bag.add(cx.create_item(*item), &data.items) {
            return Err(text!("core.bag_full"));
        }
    }
    if !pay_money(cx, id, offer, &goods) {
        return Err(too_poor());
    }
    let cause = match offer.price {
        Price::Items { .. } => cx.new_deal(Reason::Purchase),
        _ => Cause { detail: Some(price.clone()), ..Reason::Purchase.into() },
    };
    cx.book_bag(id, &bag, &cause);
    hand_over(cx, id, after_paying, bag);
    for item in &offer.items {
        cx.notify(Event::Bought { player: id, merchant, item: (*item).into() });
    }
    if needs_quote {
        cx.tell(id, text!("core.bought", goods = goods, price = price));
    }
    cx.confirm_when_saved();
    Ok(())
}

/// Returns whether this click accepts a price that the player has been told. If not, the caller must tell it now.
fn accepts_quote(cx: &mut Ctx, id: PlayerId, slot: Slot) -> bool {
    let now = cx.now;
    let visits = cx.features.get_mut::<Visits>();
    let Some(mut visit) = visits.remove(id) else { return false };
    let accepts = visit.quote.is_some_and(|quote| quote.slot == slot && quote.accepted_from <= now);
    if !accepts {
        // Each hasty click starts the pause anew, so steady clicking never buys.
        visit.quote = Some(Quote { slot, accepted_from: now + READING_TIME });
    }
    visits.insert(id, visit);
    accepts
}

/// Takes a price in Zen or in a currency. Returns false, and takes nothing, if the player has too little.
fn pay_money(cx: &mut Ctx, id: PlayerId, offer: &Offer, goods: &Text) -> bool {
    let character = cx.players[id].character();
    let account = character.account;
    match offer.price {
        Price::Zen(zen) => {
            let Some(left) = character.zen.checked_sub(zen) else { return false };
            cx.set_zen_for(id, left, "shop");
        }
        Price::Currency(currency, amount) => {
            let reason = text!("core.purchase", goods = goods);
            if purses::transfer(cx, currency, (Purse::Account(account), Purse::Mint), amount, reason).is_err()
            {
                return false;
            }
            cx.notify(Event::CurrencySpent(account));
        }
        Price::Items { .. } => {}
    }
    true
}

/// Shows the client its new bag. What was paid goes first, since the goods may take its cells.
fn hand_over(cx: &mut Ctx, id: PlayerId, after_paying: Belongings, with_goods: Belongings) {
    cx.replace_belongings(id, after_paying);
    let bought = |slot, item| ServerMessage::Bought { slot, item };
    cx.answer_with_item(id, with_goods, bought, ServerMessage::BuyRefused);
}
