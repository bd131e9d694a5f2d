//! A character that stays behind to keep its personal store open.
//!
//! It is away, like one that waits in a dungeon, but stays in sight. Plugins hear that it leaves the world. Whatever
//! closes its store, or ends a wait, takes it out of the world for good.

use super::absence;
use crate::actors::{Ctx, Event, Leaving};
use crate::features::{personal_stores, presence, summons};
use crate::kernel::ConnectionId;
use crate::space::Entity;
use crate::{games, step};

/// Parts a client that is leaving the game from its character, if that character's store may stay open. Call it only
/// when the player has quit or lost the connection, and never when the server throws it out.
pub(crate) fn leave_store_open(cx: &mut Ctx, connection: ConnectionId) {
    let Some(id) = cx.accounts.connections.get(&connection).and_then(|connection| connection.player) else {
        return;
    };
    if !personal_stores::stay_open_offline(cx, id) {
        return;
    }
    // A walk that is under way could lead out of the safe zone.
    cx.put_at(Entity::Player(id), cx.players[id].tile());
    cx.interrupt(id);
    summons::dismiss_summon(cx, id);
    games::leave_party(cx, id, Leaving::Disconnected);
    presence::go_offline(cx, id);
    cx.notify(Event::Leaving(id));
    step::handle_notices(cx);

    let account = cx.players[id].character().account;
    absence::part_from_connection(cx, id, connection);
    // A hook may have closed the store.
    if cx.players[id].store().is_none() {
        absence::stop_waiting(cx, account);
    }
}
