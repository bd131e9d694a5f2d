//! Buying from merchants, and selling to them.

use devias_protocol::{NpcWindow, ServerMessage, Slot, Storage, Tax};

use crate::actors::{Ctx, Event, Npc, Window};
use crate::data::shops::SHELVES;
use crate::features::vetoes::Attempt;
use crate::features::{equipment, map_gear, own_shops, taxes, vetoes, windows};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Cause, Place, Reason};
use crate::text;

/// Opens a merchant's window, and lists its goods.
pub(crate) fn open_shop(cx: &mut Ctx, id: PlayerId, npc: Npc) {
    windows::open_window(cx, id, NpcWindow::Merchant, 0);
    own_shops::end_visit(cx, id);
    cx.players[id].window = Some(Window::Shop(npc.kind));
    cx.send(id, ServerMessage::WindowItems(cx.data.shops.goods(npc.kind)));
    taxes::show(cx, id, Tax::Shop);
}

fn check_in_shop(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    if cx.players[id].npc_window() == Some(NpcWindow::Merchant) { Ok(()) } else { Err(text!("core.not_now")) }
}

/// Answers a player's request to buy what lies in a slot of the open shop.
pub(crate) fn buy(cx: &mut Ctx, id: PlayerId, slot: Slot) {
    if let Err(reason) = try_buy(cx, id, slot) {
        cx.send(id, ServerMessage::BuyRefused);
        cx.tell(id, reason);
    }
}

fn try_buy(cx: &mut Ctx, id: PlayerId, slot: Slot) -> Result<(), Text> {
    check_in_shop(cx, id)?;
    if let Some(shop) = own_shops::open_shop_of(cx, id) {
        return own_shops::buy_offer(cx, id, &shop, slot);
    }
    let player = &cx.players[id];
    let shelves = player.merchant().and_then(|merchant| cx.data.shops.0.get(&merchant));
    let offered = shelves.and_then(|shelves| shelves.get(SHELVES, slot));
    let goods = offered.ok_or(text!("core.no_such_item"))?.state;
    let merchant = player.merchant().ok_or(text!("core.no_such_item"))?;
    vetoes::check_vetoes(cx, Attempt::Buy { player: id, merchant, item: goods })?;
    let untaxed = cx.data.items.buying_price(goods);
    let price = taxes::with_tax(cx, id, Tax::Shop, untaxed);
    let purse = player.character().zen.checked_sub(price).ok_or(text!("core.zen_needed", zen = price))?;
    let mut belongings = player.belongings().clone();
    if !belongings.add(cx.create_item(goods), &cx.data.items) {
        return Err(text!("core.bag_full"));
    }
    cx.set_zen_for(id, purse, "shop");
    cx.book_bag(id, &belongings, &Cause { price: Some(price), ..Reason::Purchase.into() });
    taxes::collect(cx, id, Tax::Shop, untaxed);
    cx.notify(Event::Bought { player: id, merchant, item: goods });
    // A purchase that joins a stack takes no slot, so its reply is a refusal and the stack's new size follows.
    cx.answer_with_item(
        id,
        belongings,
        |slot, item| ServerMessage::Bought { slot, item },
        ServerMessage::BuyRefused,
    );
    Ok(())
}

/// Answers a player's request to sell what is in an inventory slot to the open shop.
pub(crate) fn sell(cx: &mut Ctx, id: PlayerId, slot: Slot) {
    let sold = try_sell(cx, id, slot);
    cx.send(id, ServerMessage::Sold { accepted: sold.is_ok(), purse: cx.players[id].character().zen });
    equipment::finish_giving_up_item(cx, id, slot, sold);
}

fn try_sell(cx: &mut Ctx, id: PlayerId, slot: Slot) -> Result<(), Text> {
    check_in_shop(cx, id)?;
    map_gear::check_can_spare(cx, id, slot)?;
    let player = &cx.players[id];
    let merchant = player.merchant();
    let sold = player.belongings().get(Storage::INVENTORY, slot).ok_or(text!("core.no_such_item"))?;
    if sold.is_lent() {
        return Err(text!("core.lent"));
    }
    let item = sold.state;
    item.check_may_change_hands()?;
    vetoes::check_vetoes(cx, Attempt::Sell { player: id, merchant, item })?;
    let hero = &mut cx.players[id].hero;
    let price = cx.data.items.selling_price(item);
    let purse = hero.character.zen.checked_add(price).ok_or(text!("core.too_much_zen"))?;
    hero.items.remove(Storage::INVENTORY, slot);
    cx.book_zen(id, purse, "shop");
    cx.book_item((cx.place_of(id), Place::Mint), sold, Cause { price: Some(price), ..Reason::Sale.into() });
    cx.notify(Event::Sold { player: id, merchant, item });
    Ok(())
}
