//! The maps that players can get to. What stands on any other map is no source of anything.

use std::collections::BTreeSet;

use devias_protocol::{GateId, MapId};
use pathfinding::prelude::bfs_reach;

use crate::data::GameData;

impl GameData {
    /// Returns the maps to which a class's home, a warp, a gate, a quest's door or a plugin leads. A gate or a door counts
    /// only if its own map is among them.
    pub fn reachable_maps(&self) -> BTreeSet<MapId> {
        let reached = bfs_reach(None, |map: &Option<MapId>| {
            let onwards = map.map_or_else(|| self.ways_from_anywhere(), |map| self.ways_from(map));
            onwards.into_iter().map(Some)
        });
        reached.flatten().collect()
    }

    fn map_at(&self, gate: GateId) -> MapId {
        self.maps.arrival(gate).map
    }

    fn ways_from_anywhere(&self) -> Vec<MapId> {
        let homes = self.classes.iter().map(|class| class.home_gate);
        let warps = self.maps.warps.values().map(|warp| warp.to);
        let exits = self.mini_games.iter().filter_map(|game| Some(game.venue.as_ref()?.exit_gate));
        let mut maps: Vec<_> = homes.chain(warps).chain(exits).map(|gate| self.map_at(gate)).collect();
        maps.extend(&self.maps.other_ways);
        for rules in self.mini_games.iter().filter_map(|game| game.session_rules()) {
            maps.extend(rules.leads_to());
        }
        maps
    }

    fn ways_from(&self, map: MapId) -> Vec<MapId> {
        let Some(map) = self.maps.get(map) else { return Vec::new() };
        let stands_here = |npc| map.spawns.iter().any(|spawn| spawn.monster == npc && spawn.count > 0);
        let doors = self.quests.doors.iter().filter(|door| stands_here(door.npc)).map(|door| door.to);
        let gates = map.gates.iter().map(|gate| gate.to);
        gates.chain(doors).chain([map.respawn_gate]).map(|gate| self.map_at(gate)).collect()
    }

    /// Names the maps that have monsters or NPCs and no way in, if there are any.
    pub(super) fn remark_on_unreachable_maps(&self) -> Option<String> {
        let reachable = self.reachable_maps();
        let cut_off = self.maps.iter().filter(|map| !map.spawns.is_empty() && !reachable.contains(&map.id));
        let names: Vec<_> = cut_off.map(|map| map.name.as_str()).collect();
        (!names.is_empty()).then(|| {
            format!(
                "No gate, warp or plugin leads to {}. What stands there does not count.",
                names.join(", ")
            )
        })
    }
}
