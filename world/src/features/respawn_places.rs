//! Where the members of a mini-game return after a death, if their game keeps the fallen, and where a plugin
//! wants any other dead player back.

use devias_protocol::{Direction, Rect, Tile};

use crate::actors::{Ctx, Presence};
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

/// An area of the map on which a player lies dead.
pub(crate) struct RespawnArea {
    /// The death that it is for.
    death: Presence,
    area: Rect,
}

/// The area that a plugin has last given to each dead player.
pub(crate) type RespawnAreas = SideTable<PlayerId, RespawnArea>;

/// See [`World::respawn_in`](crate::World::respawn_in).
pub(crate) fn respawn_in(cx: &mut Ctx, id: PlayerId, area: Rect) {
    if let Some(death) = cx.players.get(id).filter(|player| player.is_dead()).map(|player| player.presence) {
        cx.features.get_mut::<RespawnAreas>().insert(id, RespawnArea { death, area });
    }
}

/// Picks the tile of its map on which a plugin wants the player back from this death, if any does.
pub(crate) fn take_respawn_tile(cx: &mut Ctx, id: PlayerId) -> Option<Tile> {
    let wanted = cx.features.get_mut::<RespawnAreas>().remove(id)?;
    let instance = cx.players[id].instance();
    if wanted.death != cx.players[id].presence || cx.instances[instance].closed {
        return None;
    }
    cx.random_walkable(instance, wanted.area)
}
