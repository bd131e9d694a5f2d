//! Monsters that walk a set way.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::Tile;

use super::MonsterId;
use crate::World;
use crate::maps::{Entity, Instance};

/// A chase that ends further than this from the next waypoint has left the way.
const ASTRAY: u8 = 10;

/// Waypoints, each within ten tiles of the one before. A monster stops at the last.
#[derive(Debug, Clone)]
pub struct March {
    waypoints: Arc<[Tile]>,
    pub(super) step_time: Duration,
    next: usize,
}

impl March {
    /// The most tiles from one waypoint to the next.
    pub const LONGEST_LEG: u8 = ASTRAY;

    /// `step_time` takes the place of the monster's own, and is 50 ms at least.
    pub fn new(waypoints: Arc<[Tile]>, step_time: Duration) -> March {
        March { waypoints, step_time: step_time.max(Duration::from_millis(50)), next: 0 }
    }

    fn goal_from(&mut self, here: Tile) -> Option<Tile> {
        let nearest = (0..self.waypoints.len()).min_by_key(|at| self.waypoints[*at].distance(here))?;
        let is_astray = self.waypoints[self.next].distance(here) > ASTRAY;
        self.next = if is_astray { nearest } else { self.next.max(nearest) };
        self.next = (self.next..self.waypoints.len()).find(|at| self.waypoints[*at] != here)?;
        Some(self.waypoints[self.next])
    }
}

impl World {
    /// Sends it to its next waypoint, if it marches and is neither walking nor fighting.
    pub(crate) fn march_on(&mut self, id: MonsterId) {
        let Some(monster) = self.monsters.get_mut(id) else { return };
        let (here, instance) = (monster.tile(), monster.instance());
        let is_free = monster.is_alive() && monster.body.heading() == here && monster.buffs.can_walk();
        let is_busy = monster.target.is_some() && monster.temper != super::Temper::Passive;
        let march = monster.march.as_mut().filter(|_| is_free && !is_busy);
        let Some(goal) = march.and_then(|march| march.goal_from(here)) else { return };
        match self.instances[instance].monster_path(here, goal, 0, Instance::is_walkable, |_| true) {
            Some(path) => self.start_walk(Entity::Monster(id), path, here.towards(goal).unwrap_or_default()),
            // Or players could win by luring it into a corner.
            None => self.put_at(Entity::Monster(id), goal),
        }
    }
}
