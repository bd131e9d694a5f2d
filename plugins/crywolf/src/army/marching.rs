//! Leading one group across the map. The way is found on the terrain that is in force, which may have no walls at all.

use std::collections::BTreeMap;

use devias_world::protocol::{Direction, Rect, Tile};
use devias_world::{InstanceId, MonsterId, World};
use pathfinding::prelude::astar;

/// The tiles from one waypoint to the next. The followers must be able to keep up.
const LEG: usize = 5;
/// A waypoint counts as reached from this far, since another monster may stand on it.
const NEAR: u8 = 2;
/// A way is looked for at most this far beside its two ends.
const DETOUR: u8 = 40;

/// One group's march.
#[derive(Default)]
pub(super) struct Column {
    goal: Option<Tile>,
    /// The waypoints that are left, the next one last.
    waypoints: Vec<Tile>,
    /// Where each marcher was a second ago.
    places: BTreeMap<MonsterId, Tile>,
}

impl Column {
    /// Sends the first marcher on towards the goal, and the others after it.
    pub fn march(&mut self, world: &mut World, marchers: &[MonsterId], goal: Option<Tile>, escort: u8) {
        let places = marchers.iter().filter_map(|id| Some((*id, world.monster(*id)?.tile()))).collect();
        let before = std::mem::replace(&mut self.places, places);
        let Some((head, followers)) = marchers.split_first() else { return };
        let Some((instance, here)) = world.monster(*head).map(|it| (it.instance(), it.tile())) else {
            return;
        };
        if self.goal != goal {
            self.goal = goal;
            self.waypoints = goal.map(|goal| waypoints(world, instance, here, goal)).unwrap_or_default();
        }
        // A chase may have taken the head past several waypoints. The goal itself stays, so that it returns there.
        if let Some(reached) = self.waypoints.iter().position(|waypoint| waypoint.distance(here) <= NEAR) {
            self.waypoints.truncate(reached.max(1));
        }
        // A new order would cut a walk short, and make the monster stutter on clients.
        let stands_still = |id: &MonsterId| before.get(id) == self.places.get(id);
        if let Some(next) = self.waypoints.last().filter(|_| stands_still(head))
            && world.target_of(*head).is_none()
        {
            world.lead_monster(*head, *next, 1);
        }
        for follower in followers.iter().filter(|id| stands_still(id)) {
            let range = if world.target_of(*follower).is_some() { escort } else { escort / 2 };
            world.lead_monster(*follower, here, range);
        }
    }
}

/// Returns the waypoints from one tile to another, the last one first. There are none if there is no way.
fn waypoints(world: &World, instance: InstanceId, from: Tile, to: Tile) -> Vec<Tile> {
    let area = Rect::new(from, to).grown(DETOUR);
    let onwards = |tile: &Tile| {
        let steps = Direction::ALL.into_iter().filter_map(|way| Some((tile.step(way)?, way.is_diagonal())));
        let open = steps.filter(|(next, _)| area.contains(*next) && world.is_walkable(instance, *next));
        open.map(|(next, is_diagonal)| (next, if is_diagonal { 14 } else { 10 }))
            .collect::<Vec<(Tile, u32)>>()
    };
    let way = astar(&from, onwards, |tile| 10 * u32::from(tile.distance(to)), |tile| *tile == to);
    way.map(|(tiles, _)| tiles.into_iter().rev().step_by(LEG).collect()).unwrap_or_default()
}
