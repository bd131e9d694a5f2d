//! One monster to a tile. Each holds the tile that it stands on or is walking to, and may walk past others.

use devias_protocol::Tile;

use super::{Behaviour, Monster, MonsterId, Temper};
use crate::maps::Entity;
use crate::{InstanceId, World};

/// How far a monster is moved at most, when the tile that it is put on is held.
const FURTHEST_ASIDE: u8 = 8;

impl Monster {
    /// Whether it gives way to others. NPCs, traps and structures stay where they were put.
    pub(super) fn gives_way(&self) -> bool {
        matches!(self.definition.behaviour, Behaviour::Monster | Behaviour::Guard)
            && self.temper != Temper::Rooted
    }
}

impl World {
    /// An entry lapses when its monster dies or is moved, so no other rule has to remove it.
    fn holder_of(&self, instance: InstanceId, tile: Tile) -> Option<MonsterId> {
        let id = *self.instances[instance].held_tiles.get(&tile)?;
        let monster = self.monsters.get(id)?;
        (monster.is_alive() && monster.body.heading() == tile).then_some(id)
    }

    /// Whether no other monster stands on this tile or is walking to it.
    pub(crate) fn has_room_at(&self, id: MonsterId, tile: Tile) -> bool {
        let monster = &self.monsters[id];
        !monster.gives_way() || self.holder_of(monster.instance(), tile).is_none_or(|holder| holder == id)
    }

    /// Keeps others off the tile that it stands on or is walking to.
    pub(super) fn hold_tile(&mut self, id: MonsterId) {
        self.release_tile(id);
        let monster = &self.monsters[id];
        let instance = monster.instance();
        let tile = monster.body.heading();
        if !monster.is_hidden() && self.holder_of(instance, tile).is_none() {
            self.instances[instance].held_tiles.insert(tile, id);
            self.monsters[id].held_tile = tile;
        }
    }

    pub(super) fn release_tile(&mut self, id: MonsterId) {
        let Some(monster) = self.monsters.get(id) else { return };
        let held = &mut self.instances[monster.instance()].held_tiles;
        if held.get(&monster.held_tile) == Some(&id) {
            held.remove(&monster.held_tile);
        }
    }

    /// The tile itself if the monster has room there, or else the nearest such on the same side of a town's edge.
    pub(super) fn room_near(&self, id: MonsterId, tile: Tile) -> Tile {
        if self.has_room_at(id, tile) {
            return tile;
        }
        let map = &self.instances[self.monsters[id].instance()];
        let suits = |other| self.has_room_at(id, other) && map.is_safe(other) == map.is_safe(tile);
        map.nearest_reachable(tile, FURTHEST_ASIDE, suits).unwrap_or(tile)
    }

    /// Moves a monster at once to a tile, or beside it if another is there.
    pub(crate) fn put_monster_near(&mut self, id: MonsterId, tile: Tile) {
        self.put_at(Entity::Monster(id), self.room_near(id, tile));
        self.hold_tile(id);
    }
}
