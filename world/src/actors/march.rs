//! The way that a marching monster walks.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::Tile;

/// A chase that ends further than this from the next waypoint has left the way.
const ASTRAY: u8 = 10;

/// A route for a monster, as waypoints that are each within ten tiles of the one before. The monster stops at the last.
#[derive(Debug, Clone)]
pub struct March {
    waypoints: Arc<[Tile]>,
    pub(super) step_time: Duration,
    next: usize,
}

impl March {
    /// The most tiles from one waypoint to the next.
    pub const LONGEST_LEG: u8 = ASTRAY;

    /// Creates a route. `step_time` replaces the monster's own time for a step, and is raised to 50 ms if it is less.
    pub fn new(waypoints: Arc<[Tile]>, step_time: Duration) -> March {
        March { waypoints, step_time: step_time.max(Duration::from_millis(50)), next: 0 }
    }

    /// Returns the waypoint to walk to from here, or `None` at the end of the route. A monster that has left the route
    /// rejoins it at the nearest waypoint.
    pub(crate) fn goal_from(&mut self, here: Tile) -> Option<Tile> {
        let nearest = (0..self.waypoints.len()).min_by_key(|at| self.waypoints[*at].distance(here))?;
        let is_astray = self.waypoints[self.next].distance(here) > ASTRAY;
        self.next = if is_astray { nearest } else { self.next.max(nearest) };
        self.next = (self.next..self.waypoints.len()).find(|at| self.waypoints[*at] != here)?;
        Some(self.waypoints[self.next])
    }
}
