//! Arrivals and spawns in walls, and arrivals in pockets. Only imported terrain has those.

use std::collections::BTreeSet;

use devias_protocol::{Direction, Rect, Tile};
use pathfinding::prelude::bfs_reach;

use crate::data::GameData;
use crate::data::maps::MapDefinition;
use crate::seed::Finding;

/// Ground with fewer tiles than this and no gate is no place to play in.
const POCKET: usize = 50;

fn is_walkable(map: &MapDefinition, tile: Tile) -> bool {
    map.terrain.at(tile).is_walkable()
}

fn nearest_ground(map: &MapDefinition, area: Rect) -> String {
    let near = area.grown(16).tiles().filter(|tile| is_walkable(map, *tile));
    near.min_by_key(|tile| area.distance(*tile))
        .map_or("move it".into(), |tile| format!("did you mean \"{tile}\"?"))
}

/// A tile of the area from which nobody could walk away.
fn pocket_in(map: &MapDefinition, area: Rect) -> Option<Tile> {
    let mut free = BTreeSet::new();
    area.tiles().filter(|tile| is_walkable(map, *tile)).find(|start| {
        let onwards = |&tile: &Tile| {
            Direction::ALL
                .into_iter()
                .filter_map(move |way| tile.step(way))
                .filter(|next| is_walkable(map, *next))
        };
        if free.contains(&(start.x, start.y)) {
            return false;
        }
        let reached: Vec<_> = bfs_reach(*start, onwards).take(POCKET).collect();
        free.extend(reached.iter().map(|tile| (tile.x, tile.y)));
        reached.len() < POCKET
            && !reached.iter().any(|tile| map.gates.iter().any(|gate| gate.area.contains(*tile)))
    })
}

pub(super) fn blocked(data: &GameData) -> Vec<Finding> {
    let mut found = Vec::new();
    for map in data.maps.iter().filter(|map| map.has_imported_terrain) {
        let has_ground = |area: Rect| area.tiles().any(|tile| is_walkable(map, tile));
        for (area, origin) in &map.arrival_origins {
            // An event's barriers shut its players in on purpose.
            let pocket = pocket_in(map, *area).filter(|_| !map.event_only);
            if !has_ground(*area) {
                found.push(
                    origin.finding("the arrival has no walkable tile".into(), &nearest_ground(map, *area)),
                );
            } else if let Some(tile) = pocket {
                found.push(origin.finding(
                    format!("whoever arrives at {tile} has no way out"),
                    "leave that tile out of the area",
                ));
            }
        }
        for (spawn, origin) in map.spawns.iter().zip(&map.spawn_origins) {
            // NPCs and traps may stand in walls.
            if data.monsters.get(spawn.monster).is_some_and(|monster| monster.behaviour.roams())
                && !has_ground(spawn.area)
            {
                found.push(
                    origin.finding(
                        "the spawn area has no walkable tile".into(),
                        &nearest_ground(map, spawn.area),
                    ),
                );
            }
        }
    }
    found
}
