//! Opening and closing maps, and changing their terrain.

use devias_protocol::{MapId, Rect, TerrainFlags};

use crate::actors::Ctx;
use crate::data::maps::MapDefinition;
use crate::features::{ground, spawning};
use crate::kernel::{InstanceId, PlayerId, SessionId};
use crate::space::{Instance, Patch};

/// Opens the shared instance of every map, with its monsters.
pub(crate) fn open_standing_maps(cx: &mut Ctx) {
    for map in cx.data.clone().maps.iter() {
        populate_standing_map(cx, map);
    }
}

/// Opens a map's shared instance. If it is open already, its terrain and its own monsters are replaced.
pub(crate) fn populate_standing_map(cx: &mut Ctx, map: &MapDefinition) {
    let id = *cx.standing_maps.entry(map.id).or_insert_with(|| cx.instances.insert(Instance::new(map, None)));
    cx.instances[id].terrain = map.terrain.clone();
    spawning::remove_natives(cx, id);
    spawning::bring_in_natives(cx, id, &map.spawns);
}

/// Closes a map's shared instance, if it has one.
pub(crate) fn close_standing_map(cx: &mut Ctx, map: MapId) {
    if let Some(id) = cx.standing_maps.remove(&map) {
        close_instance(cx, id);
    }
}

/// Opens an empty instance of a map for a session, which keeps the present data. Returns `None` if there is no such
/// map.
pub(crate) fn open_instance(cx: &mut Ctx, map: MapId, session: SessionId) -> Option<InstanceId> {
    let mut instance = Instance::new(cx.data.maps.get(map)?, Some(session));
    instance.data = Some(cx.data.clone());
    Some(cx.instances.insert(instance))
}

/// Removes an instance's monsters and drops now. The instance itself goes once its last player has left, dead players
/// included.
pub(crate) fn close_instance(cx: &mut Ctx, id: InstanceId) {
    spawning::stand_all_down(cx, id);
    let instance = &mut cx.instances[id];
    instance.closed = true;
    let monsters: Vec<_> = instance.monsters.iter().collect();
    let drops: Vec<_> = instance.drops.iter().collect();
    for monster in monsters {
        spawning::remove_monster(cx, monster);
    }
    for drop in drops {
        ground::expire_drop(cx, drop);
    }
    if cx.instances[id].players.is_empty() {
        cx.instances.remove(id);
    }
}

/// Takes a player off an instance's list, and removes a closed instance when it becomes empty.
pub(crate) fn leave_instance(cx: &mut Ctx, player: PlayerId, id: InstanceId) {
    let instance = &mut cx.instances[id];
    instance.players.retain(|other| *other != player);
    if instance.closed && instance.players.is_empty() {
        close_instance(cx, id);
    }
}

/// See [`World::change_terrain`](crate::World::change_terrain).
pub(crate) fn change_terrain(cx: &mut Ctx, id: InstanceId, area: Rect, flags: TerrainFlags, set: bool) {
    let Some(instance) = cx.instances.get_mut(id) else { return };
    let patch = Patch { area, flags, set };
    instance.patches.retain(|old| (old.area, old.flags) != (area, flags));
    instance.patches.push(patch);
    let loaded: Vec<_> = instance.players.iter().copied().filter(|id| cx.players[*id].body.placed).collect();
    cx.send_to_each(loaded, patch.message());
}

/// See [`World::confine`](crate::World::confine).
pub(crate) fn confine(cx: &mut Ctx, id: InstanceId, bounds: Vec<Rect>) {
    if let Some(instance) = cx.instances.get_mut(id) {
        instance.bounds = bounds;
    }
}

/// See [`World::fence_off`](crate::World::fence_off).
pub(crate) fn fence_off(cx: &mut Ctx, id: InstanceId, areas: Vec<Rect>) {
    if let Some(instance) = cx.instances.get_mut(id) {
        instance.fences = areas;
    }
}
