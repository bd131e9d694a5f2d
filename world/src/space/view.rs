//! What one player sees: every block of the grid that touches the square of radius 12 around it.

use devias_protocol::{Rect, Tile};

use super::body::Entity;
use super::grid::{block_of, blocks_around};

/// The radius of the square around a player that decides which blocks it sees.
pub(crate) const RANGE: u8 = 12;
/// The furthest that anything in view can be.
pub(crate) const FURTHEST: u8 = RANGE + 7;
/// The most players and monsters in one view. A client has room for 400, its own character included.
pub(crate) const CAPACITY: usize = 399;

/// What one player sees. The entities' `observers` say the same from the other side.
#[derive(Debug, Default)]
pub(crate) struct View {
    /// The players and monsters in view, sorted so that they can be found by binary search.
    pub(crate) seen: Vec<Entity>,
    /// Whether something in range was left out for lack of room.
    pub(crate) crowded: bool,
    /// The blocks of the grid that the view covers, or `None` between maps. The player sees all drops in them. Those
    /// are not in `seen`, since a client has room for them all and there can be a thousand.
    pub(crate) blocks: Option<Rect>,
}

impl View {
    /// Returns whether the player sees this entity.
    pub fn contains(&self, entity: Entity) -> bool {
        self.seen.binary_search(&entity).is_ok()
    }

    /// Returns the players and monsters that the player sees.
    pub fn entities(&self) -> &[Entity] {
        &self.seen
    }

    /// Whether the player is shown the drops on this tile.
    pub fn covers(&self, tile: Tile) -> bool {
        self.blocks.is_some_and(|blocks| blocks.contains(block_of(tile)))
    }

    /// The players and monsters in this view that are not in the other.
    pub fn without(&self, other: &View) -> Vec<Entity> {
        // Both lists are sorted, so one pass over each is enough.
        let mut others = other.seen.iter().peekable();
        let is_missing = |entity: &Entity| {
            while others.next_if(|other| *other < entity).is_some() {}
            others.peek() != Some(&entity)
        };
        self.seen.iter().copied().filter(is_missing).collect()
    }
}

/// Returns whether a tile is within the range of sight of a player who stands on `from`.
pub(crate) fn can_see(from: Tile, tile: Tile) -> bool {
    blocks_around(from, RANGE).contains(block_of(tile))
}
