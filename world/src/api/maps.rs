//! Maps, their live instances, and moving and seeing within them.

use devias_protocol::{Direction, GateId, MapId, Rect, TerrainFlags, Tile};

use crate::features::{instances, travel, walking};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::plugins::World;

pub use crate::data::maps::{Arrival, Gate, MapDefinition, Maps, Spawn, Terrain, TerrainError, Warp};
pub use crate::kernel::InstanceId;
pub use crate::space::area_behind;

/// # Maps and travel
impl World {
    /// The instance of a map that everyone shares.
    pub fn standing_instance(&self, map: MapId) -> Option<InstanceId> {
        self.cx.standing_instance(map)
    }

    /// Including those who are dead or still loading it.
    pub fn players_in(&self, instance: InstanceId) -> Vec<PlayerId> {
        self.cx.players_in(instance)
    }

    /// `None` if the instance is gone.
    pub fn map_of(&self, instance: InstanceId) -> Option<MapId> {
        self.cx.map_of(instance)
    }

    /// With its barriers and bounds.
    pub fn is_walkable(&self, instance: InstanceId, tile: Tile) -> bool {
        self.cx.is_walkable(instance, tile)
    }

    /// `None` if the area has no such tile.
    pub fn random_walkable(&mut self, instance: InstanceId, area: Rect) -> Option<Tile> {
        self.cx.random_walkable(instance, area)
    }

    /// Whether the player stands in a town.
    pub fn is_in_safe_zone(&self, id: PlayerId) -> bool {
        self.cx.is_in_safe_zone(id)
    }

    /// The tiles of one walk from a tile towards another, as a monster would find them. It looks 12 tiles far.
    pub fn way_between(&self, instance: InstanceId, from: Tile, to: Tile) -> Option<Vec<Tile>> {
        self.cx.way_between(instance, from, to)
    }

    /// Keeps players from walking or jumping into these areas, in place of any earlier ones. Monsters are not
    /// stopped, and clients are told nothing.
    pub fn fence_off(&mut self, id: InstanceId, areas: Vec<Rect>) {
        instances::fence_off(&mut self.cx, id, areas);
    }

    /// Sets or clears flags in one instance, for the server and for everyone who is there or arrives later.
    pub fn change_terrain(&mut self, id: InstanceId, area: Rect, flags: TerrainFlags, set: bool) {
        instances::change_terrain(&mut self.cx, id, area, flags, set);
    }

    /// Makes everything outside these areas a wall, whether or not terrain was imported.
    pub fn confine(&mut self, id: InstanceId, bounds: Vec<Rect>) {
        instances::confine(&mut self.cx, id, bounds);
    }

    /// Moves a player to a tile of any instance, without any checks. Leaving a mini-game's map leaves the game.
    pub fn teleport(&mut self, id: PlayerId, instance: InstanceId, tile: Tile, facing: Direction) {
        travel::teleport(&mut self.cx, id, instance, tile, facing);
    }

    /// Moves a player to an arrival area, staying in its instance if the area is on the same map.
    pub fn teleport_to_gate(&mut self, id: PlayerId, gate: GateId) {
        travel::teleport_to_gate(&mut self.cx, id, gate);
    }

    /// Takes a player to a tile of a standing map, if the rules that all travel shares allow it.
    pub fn travel(&mut self, id: PlayerId, map: MapId, tile: Tile) -> Result<(), Text> {
        travel::travel(&mut self.cx, id, map, tile)
    }

    /// Throws a player up to so many tiles straight away from a tile, as far as the ground allows.
    pub fn knock_back(&mut self, id: PlayerId, from: Tile, tiles: u8) {
        walking::knock_back(&mut self.cx, id, from, tiles);
    }
}
