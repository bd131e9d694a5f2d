//! Items that exist only within a session.

use devias_protocol::{ItemView, Tile};

use super::session;
use crate::actors::Ctx;
use crate::features::ground;
use crate::kernel::SessionId;

/// See [`World::lay_lent_item`](crate::World::lay_lent_item).
pub(crate) fn lay_lent_item(cx: &mut Ctx, id: SessionId, near: Tile, item: ItemView) {
    if let Some(venue) = session::venue_of(cx, id) {
        ground::lay_lent_item(cx, id, venue, near, item);
    }
}

/// See [`World::clear_lent_items`](crate::World::clear_lent_items).
pub(crate) fn clear_lent_items(cx: &mut Ctx, id: SessionId) {
    for member in session::members(cx, id) {
        if cx.players[member].session == Some(id) {
            cx.take_back_lent_items(member);
        }
    }
    if let Some(venue) = session::venue_of(cx, id) {
        ground::remove_lent_items(cx, id, venue);
    }
}
