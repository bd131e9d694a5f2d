//! Opening a store, and leaving it open.

use devias_protocol::{ChatLine, PersonalStore, ServerMessage, StoreTitle, Zen};

use super::report::{self, Ending};
use crate::actors::{Action, Audience, Ctx, Notice};
use crate::features::vetoes::Attempt;
use crate::features::{chat, open_stores, sanctions, store_stock, vetoes, windows};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, PlayerId};
use crate::text;

/// Answers a player's request to open its store, or to give the open store another title.
pub(crate) fn open_store(cx: &mut Ctx, id: PlayerId, title: StoreTitle) {
    let opened = try_open_store(cx, id, title);
    cx.send(id, ServerMessage::PersonalStore(PersonalStore::Opened(opened.is_ok())));
    if let Err(reason) = opened {
        cx.tell(id, reason);
    }
}

fn try_open_store(cx: &mut Ctx, id: PlayerId, title: StoreTitle) -> Result<(), Text> {
    let player = &cx.players[id];
    let is_new = player.store().is_none();
    player.check(Action::Deal)?;
    store_stock::check_may_keep_store(cx, id).map_err(|(_, reason)| reason)?;
    store_stock::check_not_in_event(cx, id)?;
    check_stock(cx, id)?;
    vetoes::check_vetoes(cx, Attempt::OpenStore { player: id })?;
    let title = admit_title(cx, id, title)?;
    if is_new {
        windows::close_window(cx, id);
    }
    open_stores::show_store(cx, id, title);
    Ok(())
}

fn check_stock(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let stock = store_stock::stock_of(cx, id);
    if stock.is_empty() {
        return Err(text!("stores.empty"));
    }
    for offer in stock {
        store_stock::check_may_be_sold(cx, offer.item)?;
        if offer.price == Zen(0) {
            return Err(text!("stores.no_price", item = offer.item.state.kind));
        }
    }
    Ok(())
}

/// Returns the title that the store gets. A title is a way of talking, so a muted player's store shows only its name.
fn admit_title(cx: &mut Ctx, id: PlayerId, title: StoreTitle) -> Result<StoreTitle, Text> {
    if title.text().is_empty() {
        return Err(text!("stores.no_title"));
    }
    if sanctions::check_not_muted(cx, id).is_err() {
        cx.tell(id, text!("stores.muted_title"));
        return Ok(name_as_title(cx, id));
    }
    chat::admit_line(cx, id, Audience::StoreTitle, ChatLine::new(title.text())).map(|()| title)
}

fn name_as_title(cx: &Ctx, id: PlayerId) -> StoreTitle {
    StoreTitle::new(cx.players[id].name().as_str())
}

/// Returns the account's character if it keeps an open store, online or not.
fn keeper_of(cx: &Ctx, account: AccountId) -> Option<PlayerId> {
    cx.accounts.player_here_or_away(account).filter(|id| cx.players[*id].store().is_some())
}

/// Puts the keeper's name in place of its store's title, for an account that has been muted.
pub(crate) fn hide_title(cx: &mut Ctx, account: AccountId) {
    if let Some(id) = keeper_of(cx, account) {
        open_stores::show_store(cx, id, name_as_title(cx, id));
    }
}

/// Answers a player's request to close its store. A client that wrongly believes it to be open is corrected.
pub(crate) fn close_own_store(cx: &mut Ctx, id: PlayerId) {
    if cx.players[id].store().is_none() {
        cx.send(id, ServerMessage::PersonalStore(PersonalStore::Closed(cx.players[id].object())));
    }
    open_stores::close_store(cx, id);
}

/// Closes the account's store for an admin, and lets its keeper know. It does nothing if no store is open.
pub(crate) fn close_store_by_order(cx: &mut Ctx, account: AccountId) {
    let Some(id) = keeper_of(cx, account) else { return };
    if cx.players[id].is_away() {
        report::note_ending(cx, id, Ending::ByAdmin);
    }
    cx.notices.push_back(Notice::ForAccount(account, text!("stores.closed_by_admin")));
    open_stores::close_store(cx, id);
}

/// Closes the stores that new seed data no longer allows.
pub(crate) fn close_forbidden_stores(cx: &mut Ctx) {
    let rules = &cx.data.rules.personal_stores;
    let is_forbidden =
        |id: &PlayerId| !rules.enabled || (rules.offline_time.is_zero() && cx.players[*id].is_away());
    for id in open_stores::keepers(cx).filter(is_forbidden).collect::<Vec<_>>() {
        open_stores::close_store(cx, id);
    }
}

/// Decides whether the store of a player who is leaving the game stays open, and plans its end if so. The caller must
/// then part the player from its connection.
pub(crate) fn stay_open_offline(cx: &mut Ctx, id: PlayerId) -> bool {
    let rules = &cx.data.rules.personal_stores;
    let time = rules.offline_time;
    if cx.players[id].store().is_none() || time.is_zero() {
        return false;
    }
    let offline = open_stores::keepers(cx).filter(|keeper| cx.players[*keeper].is_away()).count();
    if offline >= rules.most_offline.into() {
        report::note_ending(cx, id, Ending::NoRoom);
        return false;
    }
    // Anywhere else, a monster or a player could kill a keeper who cannot fight back.
    if !cx.is_in_safe_zone(id) {
        report::note_ending(cx, id, Ending::NotSafe);
        return false;
    }
    let until = cx.calendar.wall().checked_add(time).ok();
    if let Some(store) = cx.players[id].store_mut() {
        store.offline_until = until;
    }
    open_stores::update_listing(cx, id);
    // The owner's next login ends this player, so its id cannot come to mean a later store.
    cx.after(time, move |cx| open_stores::close_store(cx, id));
    true
}
