//! A map in play. Each standing map has one instance, and a mini-game may have its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_protocol::{GroundId, MapId, Rect, ServerMessage, TerrainFlags, Tile};
use slotmap::SlotMap;

use super::grid::Grid;
use crate::data::GameData;
use crate::data::maps::{MapDefinition, Terrain};
use crate::kernel::{Crew, DropId, InstanceId, MONSTER_IDS, MonsterId, PlayerId, SessionId, WireIds};

/// All instances of a channel.
pub(crate) type Instances = SlotMap<InstanceId, Instance>;

/// Flags set or cleared on top of the shared terrain.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Patch {
    pub(crate) area: Rect,
    pub(crate) flags: TerrainFlags,
    pub(crate) set: bool,
}

impl Patch {
    /// Returns the message that tells a client of this change.
    pub fn message(self) -> ServerMessage {
        ServerMessage::TerrainChanged { area: self.area, flags: self.flags, set: self.set }
    }
}

/// One copy of a map in play, with everything that is on it.
pub(crate) struct Instance {
    pub map: MapId,
    pub(crate) terrain: Terrain,
    pub(crate) patches: Vec<Patch>,
    /// If there are any bounds, no tile outside them is walkable.
    pub(crate) bounds: Vec<Rect>,
    /// The areas that players cannot enter.
    pub(crate) fences: Vec<Rect>,
    /// The areas that are no safe zone for now, whatever the terrain says.
    pub(crate) unsafe_areas: Vec<Rect>,
    /// The areas that can be walked on for now, whatever the terrain says. Patches still count.
    pub(crate) cleared_areas: Vec<Rect>,
    pub grid: Grid,
    /// The players on the map, including those who are dead or still loading it.
    pub players: Vec<PlayerId>,
    pub monsters: WireIds<MonsterId>,
    pub drops: WireIds<DropId>,
    pub session: Option<SessionId>,
    /// The data that its session began with. A standing map follows the data that is in force.
    pub data: Option<Arc<GameData>>,
    /// The crew of the monsters that come from the map's own spawns.
    pub natives: Crew,
    /// The monster that last took each tile for itself.
    pub held_tiles: BTreeMap<Tile, MonsterId>,
    /// Whether the instance is to be removed when its last player leaves.
    pub(crate) closed: bool,
}

impl Instance {
    /// Creates an empty instance of a map. `session` is the mini-game that owns it, if any.
    pub fn new(map: &MapDefinition, session: Option<SessionId>) -> Instance {
        Instance {
            map: map.id,
            terrain: map.terrain.clone(),
            patches: Vec::new(),
            bounds: Vec::new(),
            fences: Vec::new(),
            unsafe_areas: Vec::new(),
            cleared_areas: Vec::new(),
            grid: Grid::new(),
            players: Vec::new(),
            monsters: WireIds::new(MONSTER_IDS),
            drops: WireIds::new(0..GroundId::COUNT),
            session,
            data: None,
            natives: Crew::default(),
            held_tiles: BTreeMap::new(),
            closed: false,
        }
    }

    fn flags(&self, tile: Tile) -> TerrainFlags {
        let mut flags = self.terrain.at(tile);
        if !flags.is_walkable() && self.cleared_areas.iter().any(|area| area.contains(tile)) {
            flags &= TerrainFlags::SAFE;
        }
        for patch in self.patches.iter().filter(|patch| patch.area.contains(tile)) {
            flags.set(patch.flags, patch.set);
        }
        flags
    }

    /// Returns whether a tile can be walked on, given the patches and the bounds. Fences do not count.
    pub fn is_walkable(&self, tile: Tile) -> bool {
        self.flags(tile).is_walkable()
            && (self.bounds.is_empty() || self.bounds.iter().any(|area| area.contains(tile)))
    }

    /// Returns whether a tile is in a safe zone.
    pub fn is_safe(&self, tile: Tile) -> bool {
        self.flags(tile).contains(TerrainFlags::SAFE)
            && !self.unsafe_areas.iter().any(|area| area.contains(tile))
    }

    /// Returns whether a monster may stand on a tile: it is walkable and outside safe zones.
    pub fn is_wild(&self, tile: Tile) -> bool {
        self.is_walkable(tile) && !self.is_safe(tile)
    }
}
