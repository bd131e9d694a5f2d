//! Opening a window, and the one place that closes whichever is open.

use devias_protocol::{NpcWindow, ServerMessage, Tax, Trade, TradeResult};

use super::loose_items;
use crate::actors::{Ctx, TradeSide, Window};
use crate::features::{open_stores, taxes};
use crate::kernel::PlayerId;

/// Opens an NPC's window, after closing whichever was open. It does nothing if the player has left.
pub(crate) fn open_window(cx: &mut Ctx, id: PlayerId, window: NpcWindow, parameter: u8) {
    if cx.players.get(id).is_some() {
        close_window(cx, id);
        cx.players[id].window = Some(Window::Npc(window));
        cx.send(id, ServerMessage::Window { window, parameter });
        if window.machine().is_some() {
            taxes::show(cx, id, Tax::Mix);
        }
    }
}

/// Closes a personal store, or ends a trade or an NPC's window and puts what lay in it back into the bag.
///
/// Not every window says when it closes, so talking, walking and travelling end it too.
pub(crate) fn close_window(cx: &mut Ctx, id: PlayerId) {
    let player = &cx.players[id];
    match player.window {
        None => {}
        Some(Window::Trade(_)) => end_trade(cx, id, TradeResult::Cancelled),
        Some(Window::Store(_)) => open_stores::close_store(cx, id),
        Some(Window::Npc(_) | Window::Shop(_)) => {
            // A client refuses to close a machine in which it still sees an item, even on another map.
            if player.machine_in_use().is_some() {
                cx.send(id, ServerMessage::ChaosMachineItems(Vec::new()));
            }
            cx.players[id].window = None;
            loose_items::return_loose_items(cx, id);
        }
    }
}

/// Closes an NPC's window at the client's request. The request may arrive just after the next window opened, so it
/// counts only for windows that send it.
pub(crate) fn close_window_if(cx: &mut Ctx, id: PlayerId, sends_it: fn(NpcWindow) -> bool) {
    if cx.players[id].npc_window().is_some_and(sends_it) {
        close_window(cx, id);
    }
}

/// Closes the window of a player who did not ask for that and stays on the map. No message closes an NPC's
/// window in a client, but a change of map does, so the client is sent to where it stands.
pub(crate) fn dismiss_window(cx: &mut Ctx, id: PlayerId) {
    let was_at_npc = cx.players[id].npc_window().is_some();
    close_window(cx, id);
    let player = &mut cx.players[id];
    if was_at_npc && player.can_act() {
        player.is_redrawing = true;
        let map = cx.instances[player.instance()].map;
        let reload = ServerMessage::MapChanged { map, at: player.tile(), facing: player.body.facing };
        cx.send(id, reload);
    }
}

/// Sends the player one step of a trade.
pub(crate) fn send_trade(cx: &mut Ctx, id: PlayerId, step: Trade) {
    cx.send(id, ServerMessage::Trade(step));
}

/// Ends the player's trade for both sides, and returns what is still offered. It does nothing unless the player is
/// trading.
pub(crate) fn end_trade(cx: &mut Ctx, id: PlayerId, result: TradeResult) {
    let Some(TradeSide { partner, .. }) = cx.players[id].trade() else { return };
    for side in [id, partner] {
        cx.players[side].window = None;
        send_trade(cx, side, Trade::Ended(result));
        if !loose_items::return_loose_items(cx, side) {
            cx.send(side, cx.players[side].belongings().inventory_message());
        }
        cx.show_zen(side);
    }
}
