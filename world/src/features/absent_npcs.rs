//! NPCs that leave their places, and the windows that players have open at them.

use devias_protocol::MapId;

use crate::actors::Ctx;
use crate::data::maps::Spawn;
use crate::data::monsters::Behaviour;
use crate::features::npcs::TALKING_DISTANCE;
use crate::features::{spawning, windows};
use crate::kernel::{MonsterId, PlayerId};
use crate::ledger::FeatureState;

/// The maps' own spawns whose NPCs are away.
#[derive(Default)]
pub(crate) struct AbsentNpcs(Vec<(MapId, Spawn)>);

impl FeatureState for AbsentNpcs {}

/// See [`World::set_npc_present`](crate::World::set_npc_present).
pub(crate) fn set_npc_present(cx: &mut Ctx, map: MapId, spawn: Spawn, is_present: bool) {
    let is_npc = cx.data.monsters.get(spawn.monster).is_some_and(|kind| kind.behaviour == Behaviour::Npc);
    let is_maps_own = cx.data.maps.get(map).is_some_and(|map| map.spawns.contains(&spawn));
    let Some(instance) = cx.standing_instance(map).filter(|_| is_npc && is_maps_own) else { return };
    let absences = &mut cx.features.get_mut::<AbsentNpcs>().0;
    match absences.iter().position(|absent| *absent == (map, spawn)) {
        Some(place) if is_present => {
            absences.remove(place);
            spawning::add_natives(cx, instance, spawn);
        }
        None if !is_present => {
            absences.push((map, spawn));
            spawning::forget_waiting(cx, instance, spawn);
            for npc in spawning::natives_of(cx, instance, spawn) {
                remove_with_windows(cx, npc);
            }
        }
        _ => {}
    }
}

/// Brings back all NPCs that are away.
pub(crate) fn bring_all_back(cx: &mut Ctx) {
    for (map, spawn) in std::mem::take(&mut cx.features.get_mut::<AbsentNpcs>().0) {
        if let Some(instance) = cx.standing_instance(map) {
            spawning::add_natives(cx, instance, spawn);
        }
    }
}

/// See [`World::remove_monster`](crate::World::remove_monster).
pub(crate) fn remove_with_windows(cx: &mut Ctx, id: MonsterId) {
    for customer in customers_of(cx, id) {
        windows::dismiss_window(cx, customer);
    }
    spawning::remove_monster(cx, id);
}

/// Returns the players who have this NPC's window open. Walking closes a window, so they still stand beside it.
fn customers_of(cx: &Ctx, id: MonsterId) -> Vec<PlayerId> {
    let Some(npc) = cx.monsters.get(id).filter(|npc| npc.definition.window.is_some()) else {
        return Vec::new();
    };
    let mut players = cx.players_in(npc.instance());
    players.retain(|player| {
        let player = &cx.players[*player];
        // A player may have talked from anywhere on its last walk, so this allows more than the talking distance.
        let is_near = player.tile().distance(npc.tile()) <= 4 * TALKING_DISTANCE;
        is_near
            && player.npc_window() == npc.definition.window
            && player.merchant().is_none_or(|merchant| merchant == npc.kind())
    });
    players
}
