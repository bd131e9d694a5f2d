//! A map in play. Each standing map has one instance, and a mini-game may have its own.

use crate::GameData;
use std::collections::BTreeMap;
use std::sync::Arc;

use devias_protocol::{GroundId, MapId, Rect, ServerMessage, TerrainFlags, Tile};
use slotmap::SlotMap;

use super::grid::Grid;
use super::{MapDefinition, Terrain};
use crate::ids::{MONSTER_IDS, WireIds};
use crate::items::DropId;
use crate::monsters::Crew;
use crate::{MonsterId, PlayerId, SessionId, World};

slotmap::new_key_type! {
    /// A map in play. It means nothing once that is gone.
    pub struct InstanceId;
}

pub(crate) type Instances = SlotMap<InstanceId, Instance>;

/// Flags set or cleared on top of the shared terrain.
#[derive(Debug, Clone, Copy)]
pub(super) struct Patch {
    area: Rect,
    flags: TerrainFlags,
    set: bool,
}

impl Patch {
    pub fn message(self) -> ServerMessage {
        ServerMessage::TerrainChanged { area: self.area, flags: self.flags, set: self.set }
    }
}

pub(crate) struct Instance {
    pub map: MapId,
    terrain: Terrain,
    pub(super) patches: Vec<Patch>,
    /// If there are any, nothing outside them is walkable.
    bounds: Vec<Rect>,
    /// Players cannot enter these.
    pub(super) fences: Vec<Rect>,
    pub grid: Grid,
    /// Including those who are dead or still loading it.
    pub players: Vec<PlayerId>,
    pub monsters: WireIds<MonsterId>,
    pub drops: WireIds<DropId>,
    pub session: Option<SessionId>,
    /// The data that its session began with. A standing map follows the data that is in force.
    pub data: Option<Arc<GameData>>,
    /// Those of the map's own spawns.
    pub natives: Crew,
    /// The monster that last took each tile for itself.
    pub held_tiles: BTreeMap<Tile, MonsterId>,
    /// It goes when its last player does.
    closed: bool,
}

impl Instance {
    pub fn new(map: &MapDefinition, session: Option<SessionId>) -> Instance {
        Instance {
            map: map.id,
            terrain: map.terrain.clone(),
            patches: Vec::new(),
            bounds: Vec::new(),
            fences: Vec::new(),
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
        for patch in self.patches.iter().filter(|patch| patch.area.contains(tile)) {
            flags.set(patch.flags, patch.set);
        }
        flags
    }

    pub fn is_walkable(&self, tile: Tile) -> bool {
        self.flags(tile).is_walkable()
            && (self.bounds.is_empty() || self.bounds.iter().any(|area| area.contains(tile)))
    }

    pub fn is_safe(&self, tile: Tile) -> bool {
        self.flags(tile).contains(TerrainFlags::SAFE)
    }

    /// Whether a monster may stand there.
    pub fn is_wild(&self, tile: Tile) -> bool {
        self.is_walkable(tile) && !self.is_safe(tile)
    }
}

impl World {
    pub(crate) fn open_standing_maps(&mut self) {
        self.data.clone().maps.iter().for_each(|map| self.populate_standing_map(map));
    }

    /// Opens it, or gives it this terrain and these spawns in place of those that it has.
    pub(crate) fn populate_standing_map(&mut self, map: &MapDefinition) {
        let id = *self
            .standing_maps
            .entry(map.id)
            .or_insert_with(|| self.instances.insert(Instance::new(map, None)));
        self.instances[id].terrain = map.terrain.clone();
        self.remove_natives(id);
        self.bring_in_natives(id, &map.spawns);
    }

    pub(crate) fn close_standing_map(&mut self, map: MapId) {
        self.standing_maps.remove(&map).into_iter().for_each(|id| self.close_instance(id));
    }

    pub(crate) fn open_instance(&mut self, map: MapId, session: SessionId) -> Option<InstanceId> {
        let mut instance = Instance::new(self.data.maps.get(map)?, Some(session));
        instance.data = Some(self.data.clone());
        Some(self.instances.insert(instance))
    }

    /// Empties it now, and removes it once the dead have left too.
    pub(crate) fn close_instance(&mut self, id: InstanceId) {
        self.stand_all_down(id);
        let instance = &mut self.instances[id];
        instance.closed = true;
        let (monsters, drops): (Vec<_>, Vec<_>) =
            (instance.monsters.iter().collect(), instance.drops.iter().collect());
        monsters.into_iter().for_each(|monster| self.remove_monster(monster));
        drops.into_iter().for_each(|drop| self.expire_drop(drop));
        if self.instances[id].players.is_empty() {
            self.instances.remove(id);
        }
    }

    pub(crate) fn leave_instance(&mut self, player: PlayerId, id: InstanceId) {
        let instance = &mut self.instances[id];
        instance.players.retain(|other| *other != player);
        if instance.closed && instance.players.is_empty() {
            self.close_instance(id);
        }
    }

    /// The instance of a map that everyone shares.
    pub fn standing_instance(&self, map: MapId) -> Option<InstanceId> {
        self.standing_maps.get(&map).copied()
    }

    /// Including those who are dead or still loading it.
    pub fn players_in(&self, instance: InstanceId) -> Vec<PlayerId> {
        self.instances.get(instance).map_or_else(Vec::new, |instance| instance.players.clone())
    }

    /// `None` if the instance is gone.
    pub fn map_of(&self, instance: InstanceId) -> Option<MapId> {
        self.instances.get(instance).map(|instance| instance.map)
    }

    /// With its barriers and bounds.
    pub fn is_walkable(&self, instance: InstanceId, tile: Tile) -> bool {
        self.instances.get(instance).is_some_and(|instance| instance.is_walkable(tile))
    }

    /// `None` if the area has no such tile.
    pub fn random_walkable(&mut self, instance: InstanceId, area: Rect) -> Option<Tile> {
        self.instances.get(instance)?.random_tile(area, &mut self.rng, Instance::is_walkable)
    }

    pub(crate) fn is_underwater(&self, instance: InstanceId) -> bool {
        self.data.maps.get(self.instances[instance].map).is_some_and(|map| map.underwater)
    }

    /// Whether the player stands in a town.
    pub fn is_in_safe_zone(&self, id: PlayerId) -> bool {
        self.players.get(id).is_some_and(|player| self.instances[player.instance()].is_safe(player.tile()))
    }

    /// Sets or clears flags in one instance, for the server and for everyone who is there or arrives later.
    pub fn change_terrain(&mut self, id: InstanceId, area: Rect, flags: TerrainFlags, set: bool) {
        let Some(instance) = self.instances.get_mut(id) else { return };
        let patch = Patch { area, flags, set };
        instance.patches.retain(|old| (old.area, old.flags) != (area, flags));
        instance.patches.push(patch);
        let loaded: Vec<_> =
            instance.players.iter().copied().filter(|id| self.players[*id].body.placed).collect();
        self.send_to_each(loaded, patch.message());
    }

    /// Makes everything outside these areas a wall, whether or not terrain was imported.
    pub fn confine(&mut self, id: InstanceId, bounds: Vec<Rect>) {
        if let Some(instance) = self.instances.get_mut(id) {
            instance.bounds = bounds;
        }
    }
}
