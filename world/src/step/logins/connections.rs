//! Opening and closing connections.

use devias_protocol::{Dialect, ObjectId, ServerMessage};

use super::{absence, presence};
use crate::actors::{Connection, Ctx, DeletionCode, HuntEnding, Stage};
use crate::kernel::{ConnectionId, Pace, Role};
use crate::ledger::{Generation, Output};
use crate::screens;

/// Greets a new game client. The connection is closed at once if no id is left for it.
pub(crate) fn connect(cx: &mut Ctx, id: ConnectionId) {
    let Some(object) = cx.accounts.objects.insert(id).map(ObjectId) else {
        cx.outbox.push(Output::Close(id));
        return;
    };
    let connection = Connection {
        object,
        stage: Stage::Greeted,
        dialect: Dialect::default(),
        role: Role::Player,
        generation: Generation::default(),
        player: None,
        failed_logins: 0,
        code: DeletionCode::default(),
        last_heard: cx.calendar.wall(),
        sign_in_codes: Pace::default(),
    };
    cx.accounts.connections.insert(id, connection);
    cx.outbox.send(id, ServerMessage::Welcome(object));
}

/// Forgets a connection or a page: its account is logged out, and its character leaves the world unless a dungeon keeps
/// its place. The socket is not closed.
pub(crate) fn disconnect(cx: &mut Ctx, id: ConnectionId) {
    absence::leave_character_waiting(cx, id);
    take_character_out_of_world(cx, id);
    screens::forget_screen(cx, id);
    let left_behind = cx.accounts.account_of(id).and_then(|account| absence::left_behind(cx, account));
    let Some(connection) = cx.accounts.connections.remove(&id) else { return };
    // Others go on knowing an offline keeper or hunter by its connection's id.
    if left_behind.is_none() {
        cx.accounts.objects.remove(connection.object.0);
    }
    if let Stage::LoggedIn(account) = connection.stage {
        cx.accounts.logged_in -= 1;
        cx.accounts.held.entry(account).or_default().connection = None;
        cx.saving.hurry();
        cx.release_if_unwanted(account);
    }
}

/// Disconnects a client or a page, and has the server close its socket.
pub(crate) fn close(cx: &mut Ctx, id: ConnectionId) {
    disconnect(cx, id);
    cx.outbox.push(Output::Close(id));
}

/// Closes every page and every game client's connection, and leaves no character in the world.
pub(crate) fn close_all_connections(cx: &mut Ctx) {
    for page in screens::pages(cx, |_| true) {
        close(cx, page);
    }
    while let Some(id) = cx.accounts.connections.keys().next().copied() {
        close(cx, id);
    }
    for account in cx.accounts.held.keys().copied().collect::<Vec<_>>() {
        absence::fetch_left_behind(cx, account, HuntEnding::ServerStopped);
        absence::stop_waiting(cx, account);
    }
}

/// Takes the connection's character out of the world, if it has one there, and returns it and the vault to the account.
pub(super) fn take_character_out_of_world(cx: &mut Ctx, id: ConnectionId) {
    let Some(player) = cx.accounts.connections.get(&id).and_then(|connection| connection.player) else {
        return;
    };
    presence::leave_world(cx, player);
    screens::forget_screen(cx, id);
    cx.accounts.connections.entry(id).and_modify(|connection| connection.player = None);
}
