//! Maps, their live instances, and moving and seeing within them.
//!
//! A [`MapDefinition`] is a map's data. An instance is a copy of a map in play. Everyone shares a map's
//! [`standing_instance`](crate::World::standing_instance), and a mini-game may have an instance of its own.
//!
//! Ask about an instance with [`map_of`](crate::World::map_of), [`players_in`](crate::World::players_in),
//! [`is_walkable`](crate::World::is_walkable), [`random_walkable`](crate::World::random_walkable),
//! [`is_in_safe_zone`](crate::World::is_in_safe_zone) and [`way_between`](crate::World::way_between). Change where
//! players can walk with [`change_terrain`](crate::World::change_terrain), [`fence_off`](crate::World::fence_off) and
//! [`confine`](crate::World::confine). Move a player with [`travel`](crate::World::travel), which checks the rules, or
//! with [`teleport`](crate::World::teleport), [`teleport_to_gate`](crate::World::teleport_to_gate) and
//! [`knock_back`](crate::World::knock_back).

use devias_protocol::{Direction, GateId, MapId, Rect, TerrainFlags, Tile};

use crate::features::{combat, instances, travel, walking};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::plugins::World;
use crate::text;

pub use crate::data::maps::{Arrival, Gate, MapDefinition, Maps, Spawn, Terrain, TerrainError, Warp};
pub use crate::kernel::InstanceId;
pub use crate::space::area_behind;

/// # Maps and travel
impl World {
    /// Returns the instance of a map that everyone shares, or `None` if there is no such map.
    pub fn standing_instance(&self, map: MapId) -> Option<InstanceId> {
        self.cx.standing_instance(map)
    }

    /// Returns the players in an instance, including those who are dead or still loading the map, but not the offline
    /// keepers of stores. The list is empty if the instance is gone.
    pub fn players_in(&self, instance: InstanceId) -> Vec<PlayerId> {
        let mut players = self.cx.players_in(instance);
        players.retain(|id| !self.cx.players[*id].is_away() || self.cx.players[*id].store().is_none());
        players
    }

    /// Returns the map that an instance is a copy of, or `None` if the instance is gone.
    pub fn map_of(&self, instance: InstanceId) -> Option<MapId> {
        self.cx.map_of(instance)
    }

    /// Returns whether a tile can be walked on, given the instance's changed terrain and its bounds. Fences do not
    /// count. Returns false if the instance is gone.
    pub fn is_walkable(&self, instance: InstanceId, tile: Tile) -> bool {
        self.cx.is_walkable(instance, tile)
    }

    /// Picks a random walkable tile of an area. Returns `None` if the area has none, or if the instance is gone.
    pub fn random_walkable(&mut self, instance: InstanceId, area: Rect) -> Option<Tile> {
        self.cx.random_walkable(instance, area)
    }

    /// Returns whether the player stands in a safe zone, such as a town.
    pub fn is_in_safe_zone(&self, id: PlayerId) -> bool {
        self.cx.is_in_safe_zone(id)
    }

    /// Returns the tiles of one walk from a tile towards another, as a monster would find them. The first tile is
    /// `from`, and a walk has at most 15 steps. The search for a way round obstacles goes 12 tiles far. Returns `None`
    /// if it finds no way.
    pub fn way_between(&self, instance: InstanceId, from: Tile, to: Tile) -> Option<Vec<Tile>> {
        self.cx.way_between(instance, from, to)
    }

    /// Stops players from walking or jumping into these areas. They replace the areas of any earlier call. Monsters are
    /// not stopped, and clients are told nothing.
    pub fn fence_off(&mut self, id: InstanceId, areas: Vec<Rect>) {
        instances::fence_off(&mut self.cx, id, areas);
    }

    /// Sets or clears terrain flags in an area of one instance. The change holds on the server, and is sent to every
    /// player who is there or arrives later.
    pub fn change_terrain(&mut self, id: InstanceId, area: Rect, flags: TerrainFlags, set: bool) {
        instances::change_terrain(&mut self.cx, id, area, flags, set);
    }

    /// Makes every tile outside these areas a wall, whether or not terrain was imported. An empty list removes the
    /// limit.
    pub fn confine(&mut self, id: InstanceId, bounds: Vec<Rect>) {
        instances::confine(&mut self.cx, id, bounds);
    }

    /// Moves a player to a tile of any instance, without checking the rules of travel. A dead player comes back to life
    /// there. A player who leaves a mini-game's map also leaves the game.
    pub fn teleport(&mut self, id: PlayerId, instance: InstanceId, tile: Tile, facing: Direction) {
        travel::teleport(&mut self.cx, id, instance, tile, facing);
    }

    /// Moves a player to a gate's arrival area, without checking the rules of travel. The player stays in its instance
    /// if the area is on the same map.
    pub fn teleport_to_gate(&mut self, id: PlayerId, gate: GateId) {
        travel::teleport_to_gate(&mut self.cx, id, gate);
    }

    /// Moves a player to a tile of a map's standing instance, or to a walkable tile near it.
    ///
    /// Fails if the player cannot travel now, if its gear does not suit the map, or if a plugin refuses. The error is
    /// the text to show the player.
    pub fn travel(&mut self, id: PlayerId, map: MapId, tile: Tile) -> Result<(), Text> {
        travel::travel(&mut self.cx, id, map, tile)
    }

    /// Returns what [`travel`](Self::travel) to this map would say.
    pub fn check_travel(&self, id: PlayerId, map: MapId) -> Result<(), Text> {
        self.cx.players.get(id).and(self.cx.standing_instance(map)).ok_or(text!("core.not_now"))?;
        travel::check_travel_to_map(&self.cx, id, map, 0)
    }

    /// Throws a player up to `tiles` tiles straight away from the tile `from`. The player stops before a wall or a
    /// fence.
    pub fn knock_back(&mut self, id: PlayerId, from: Tile, tiles: u8) {
        walking::knock_back(&mut self.cx, id, from, tiles);
    }

    /// Throws a player onto a tile of its map, over whatever lies between. A player who lands where nobody can walk
    /// dies, without a killer. Nothing happens to one who is dead or between maps.
    pub fn throw_player(&mut self, id: PlayerId, to: Tile) {
        combat::throw_player(&mut self.cx, id, to);
    }
}
