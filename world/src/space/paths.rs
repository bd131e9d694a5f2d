//! Searching an instance's tiles.

use devias_protocol::{Direction, Rect, Tile};
use pathfinding::prelude::{astar, bfs, bfs_reach};
use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use super::body::Path;
use super::instance::Instance;

/// Monsters look for a way no further from their tile than this.
const SEARCH_RADIUS: u8 = 12;
/// The most steps in one walk, which is as many as a walk packet holds.
const LONGEST_WALK: usize = 15;

fn neighbours(tile: Tile) -> impl Iterator<Item = (Tile, Direction)> {
    Direction::ALL.into_iter().filter_map(move |direction| Some((tile.step(direction)?, direction)))
}

/// The tiles after `from` on the way to `to`: diagonally at first, then straight.
fn beeline(from: Tile, to: Tile) -> impl Iterator<Item = Tile> {
    std::iter::successors(Some(from), move |tile| tile.step(tile.towards(to)?)).skip(1)
}

impl Instance {
    /// Whether `to`, and every tile on the straight line to it, is walkable.
    pub fn is_clear_line(&self, from: Tile, to: Tile) -> bool {
        let steps = i32::from(from.distance(to));
        let along = |a: u8, b: u8, step: i32| {
            ((i32::from(a) * (steps - step) + i32::from(b) * step + steps / 2) / steps) as u8
        };
        (1..=steps)
            .all(|step| self.is_walkable(Tile::new(along(from.x, to.x, step), along(from.y, to.y, step))))
    }

    fn walkable_neighbours(&self, tile: Tile, within: Rect) -> impl Iterator<Item = Tile> {
        neighbours(tile)
            .map(|(next, _)| next)
            .filter(move |next| within.contains(*next) && self.is_walkable(*next))
    }

    /// Returns the nearest walkable tile that `suits`, searching from `from` without crossing walls. Returns `None` if
    /// there is none within the radius.
    pub fn nearest_reachable(&self, from: Tile, radius: u8, suits: impl Fn(Tile) -> bool) -> Option<Tile> {
        let mut reachable = bfs_reach(from, |tile| self.walkable_neighbours(*tile, from.around(radius)));
        reachable.find(|tile| self.is_walkable(*tile) && suits(*tile))
    }

    /// Returns the nearest walkable tile, even across walls, or `None` if there is none within the radius.
    pub fn nearest_walkable(&self, to: Tile, radius: u8) -> Option<Tile> {
        to.around(radius).tiles().filter(|tile| self.is_walkable(*tile)).min_by_key(|tile| tile.distance(to))
    }

    /// Returns the number of steps from one tile to another, or `None` if there is no way of at most `most` steps.
    pub(crate) fn steps_between(&self, from: Tile, to: Tile, most: u8) -> Option<u8> {
        let path = bfs(&from, |tile| self.walkable_neighbours(*tile, from.around(most)), |tile| *tile == to)?;
        u8::try_from(path.len() - 1).ok().filter(|steps| *steps <= most)
    }

    /// Picks a random tile of the area that `suits`, or returns `None` if none does.
    pub fn random_tile(
        &self,
        area: Rect,
        rng: &mut impl Rng,
        suits: fn(&Instance, Tile) -> bool,
    ) -> Option<Tile> {
        const GUESSES: usize = 16;
        let min = area.min();
        let max = area.max();
        let mut guesses =
            (0..GUESSES).map(|_| Tile::new(rng.random_range(min.x..=max.x), rng.random_range(min.y..=max.y)));
        let guessed = guesses.find(|tile| suits(self, *tile));
        guessed.or_else(|| area.tiles().filter(|tile| suits(self, *tile)).choose(rng))
    }

    /// Finds one walk for a monster, towards a tile that is within `range` of `to` and has a clear line to it. The walk
    /// crosses only tiles where it `can_stand`, and ends on one where it `can_stop`. Returns `None` if no way is found.
    pub fn monster_path(
        &self,
        from: Tile,
        to: Tile,
        range: u8,
        can_stand: fn(&Instance, Tile) -> bool,
        can_stop: impl Fn(Tile) -> bool,
    ) -> Option<Path> {
        let is_goal =
            |tile: Tile| tile.distance(to) <= range && can_stop(tile) && self.is_clear_line(tile, to);
        let mut direct = Path::from_slice(&[from]);
        for tile in beeline(from, to).take_while(|tile| can_stand(self, *tile)).take(LONGEST_WALK) {
            direct.push(tile);
            if is_goal(tile) {
                return Some(direct);
            }
        }
        // A search that fails costs the most, and around a surrounded player every search would fail.
        if range <= SEARCH_RADIUS
            && !to.around(range).tiles().any(|tile| can_stand(self, tile) && is_goal(tile))
        {
            return None;
        }
        let area = from.around(SEARCH_RADIUS);
        let onwards = |tile: &Tile| {
            let open = neighbours(*tile).filter(|(next, _)| area.contains(*next) && can_stand(self, *next));
            open.map(|(next, direction)| (next, if direction.is_diagonal() { 14 } else { 10 }))
        };
        let estimate = |tile: &Tile| 10 * u32::from(tile.distance(to).saturating_sub(range));
        let (path, _) = astar(&from, onwards, estimate, |tile| is_goal(*tile))?;
        let last = path.iter().take(LONGEST_WALK + 1).rposition(|tile| can_stop(*tile))?;
        Some(Path::from_slice(&path[..=last]))
    }
}
