//! Opening and closing connections.

use devias_protocol::{ObjectId, ServerMessage};

use super::presence;
use crate::actors::{Connection, Ctx, DeletionCode, Stage};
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

/// Forgets a connection or a page: its character leaves the world, and its account is logged out. The socket is not
/// closed.
pub(crate) fn disconnect(cx: &mut Ctx, id: ConnectionId) {
    take_character_out_of_world(cx, id);
    screens::forget_screen(cx, id);
    let Some(connection) = cx.accounts.connections.remove(&id) else { return };
    cx.accounts.objects.remove(connection.object.0);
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

/// Closes every page and every game client's connection.
pub(crate) fn close_all_connections(cx: &mut Ctx) {
    for page in screens::pages(cx, |_| true) {
        close(cx, page);
    }
    while let Some(id) = cx.accounts.connections.keys().next().copied() {
        close(cx, id);
    }
}

/// Takes the connection's character out of the world, if it has one there, and returns it and the vault to the account.
pub(super) fn take_character_out_of_world(cx: &mut Ctx, id: ConnectionId) {
    let Some(player) = cx.accounts.connections.get(&id).and_then(|connection| connection.player) else {
        return;
    };
    let left = presence::leave_world(cx, player);
    screens::forget_screen(cx, id);
    cx.accounts.connections.entry(id).and_modify(|connection| connection.player = None);
    if let Some(((account, held), (hero, vault))) = cx.accounts.of(id).zip(left) {
        held.resting.push(hero);
        held.vault = vault;
        cx.accounts.changed.push(account);
    }
}
