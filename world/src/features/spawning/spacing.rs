//! One monster to a tile. Each holds the tile that it stands on or is walking to, and may walk past others.

use devias_protocol::Tile;

use crate::actors::{Ctx, Monster, Temper};
use crate::data::monsters::Behaviour;
use crate::kernel::{InstanceId, MonsterId};
use crate::space::Entity;

/// How far a monster is moved at most, when the tile that it is put on is held.
const FURTHEST_ASIDE: u8 = 8;

impl Monster {
    /// Returns whether the monster makes room for others. NPCs, traps and structures stay where they were put.
    pub(super) fn gives_way(&self) -> bool {
        matches!(self.definition.behaviour, Behaviour::Monster | Behaviour::Guard)
            && self.temper != Temper::Rooted
    }
}

/// Returns the monster that holds a tile. An entry lapses when its monster dies or is moved, so no other rule has to
/// remove it.
fn holder_of(cx: &Ctx, instance: InstanceId, tile: Tile) -> Option<MonsterId> {
    let id = *cx.instances[instance].held_tiles.get(&tile)?;
    let monster = cx.monsters.get(id)?;
    (monster.is_alive() && monster.body.heading() == tile).then_some(id)
}

/// Returns whether the monster may stop on this tile: no other stands on it or is walking to it. This is always true
/// for a monster that does not give way.
pub(crate) fn has_room_at(cx: &Ctx, id: MonsterId, tile: Tile) -> bool {
    let monster = &cx.monsters[id];
    !monster.gives_way() || holder_of(cx, monster.instance(), tile).is_none_or(|holder| holder == id)
}

/// Keeps other monsters off the tile that this one stands on or is walking to.
pub(crate) fn hold_tile(cx: &mut Ctx, id: MonsterId) {
    release_tile(cx, id);
    let monster = &cx.monsters[id];
    let instance = monster.instance();
    let tile = monster.body.heading();
    if !monster.is_hidden() && holder_of(cx, instance, tile).is_none() {
        cx.instances[instance].held_tiles.insert(tile, id);
        cx.monsters[id].held_tile = tile;
    }
}

/// Frees the tile that the monster last held.
pub(super) fn release_tile(cx: &mut Ctx, id: MonsterId) {
    let Some(monster) = cx.monsters.get(id) else { return };
    let held = &mut cx.instances[monster.instance()].held_tiles;
    if held.get(&monster.held_tile) == Some(&id) {
        held.remove(&monster.held_tile);
    }
}

/// Returns the tile itself if the monster has room there, or else the nearest free tile on the same side of a town's
/// edge. If there is none nearby, it returns the tile itself.
pub(crate) fn room_near(cx: &Ctx, id: MonsterId, tile: Tile) -> Tile {
    if has_room_at(cx, id, tile) {
        return tile;
    }
    let map = &cx.instances[cx.monsters[id].instance()];
    let suits = |other| has_room_at(cx, id, other) && map.is_safe(other) == map.is_safe(tile);
    map.nearest_reachable(tile, FURTHEST_ASIDE, suits).unwrap_or(tile)
}

/// Moves a monster at once to a tile, or beside it if another is there.
pub(crate) fn put_monster_near(cx: &mut Ctx, id: MonsterId, tile: Tile) {
    cx.put_at(Entity::Monster(id), room_near(cx, id, tile));
    hold_tile(cx, id);
}
