//! Where the members of a mini-game return after a death, if their game keeps the fallen.

use devias_protocol::{Direction, Tile};

use crate::actors::Ctx;
use crate::kernel::{InstanceId, PlayerId, SessionId};
use crate::ledger::SideTable;

/// A place on a session's venue. It counts only while the player is a member of that session.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RespawnPlace {
    pub session: SessionId,
    pub instance: InstanceId,
    pub tile: Tile,
    pub facing: Direction,
}

/// The place that a game has last given to each player.
pub(crate) type RespawnPlaces = SideTable<PlayerId, RespawnPlace>;

/// Gives the player a place to return to, instead of any earlier one.
pub(crate) fn set_respawn_place(cx: &mut Ctx, id: PlayerId, place: RespawnPlace) {
    cx.features.get_mut::<RespawnPlaces>().insert(id, place);
}

/// Returns where the player's game wants it back, or `None` if it returns in a town as usual.
pub(crate) fn respawn_place(cx: &Ctx, id: PlayerId) -> Option<RespawnPlace> {
    let place = cx.features.get::<RespawnPlaces>().get(id).copied();
    place.filter(|place| cx.players[id].session == Some(place.session))
}
