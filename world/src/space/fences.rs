//! Parts of a map that players cannot enter yet. Without terrain a barrier has no walls beside it, so the barrier
//! alone would stop nobody whose client ignores them.

use devias_protocol::{Rect, Tile};

use super::instance::Instance;

/// Returns the part of `bounds` that lies behind a barrier, for someone who comes up to it from the tile `front`.
/// Returns `None` if nothing lies behind it, or if `front` is inside the barrier.
pub fn area_behind(barrier: Rect, front: Tile, bounds: Rect) -> Option<Rect> {
    let mut min = bounds.min();
    let mut max = bounds.max();
    if front.y < barrier.min().y {
        min.y = min.y.max(barrier.max().y.checked_add(1)?);
    } else if front.y > barrier.max().y {
        max.y = max.y.min(barrier.min().y.checked_sub(1)?);
    } else if front.x < barrier.min().x {
        min.x = min.x.max(barrier.max().x.checked_add(1)?);
    } else if front.x > barrier.max().x {
        max.x = max.x.min(barrier.min().x.checked_sub(1)?);
    } else {
        return None;
    }
    (min.x <= max.x && min.y <= max.y).then(|| Rect::new(min, max))
}

impl Instance {
    /// Returns whether a player can move from one tile to another. A player who was put behind a fence can move about
    /// there.
    pub fn lets_player_move(&self, from: Tile, to: Tile) -> bool {
        self.is_walkable(to) && self.fences.iter().all(|area| area.contains(from) || !area.contains(to))
    }
}
