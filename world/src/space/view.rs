//! What one player sees: every block of the grid that touches the square of radius 12 around it.

use devias_protocol::Tile;

use super::body::Entity;
use super::grid::{block_of, blocks_around};

pub(crate) const RANGE: u8 = 12;
/// The furthest that anything in view can be.
pub(crate) const FURTHEST: u8 = RANGE + 7;
/// A client has room for 400 players and monsters, itself included.
pub(crate) const CAPACITY: usize = 399;

/// What one player sees. The entities' `observers` say the same from the other side.
#[derive(Debug, Default)]
pub(crate) struct View {
    /// Sorted.
    pub(crate) seen: Vec<Entity>,
    /// Something in range was left out for lack of room.
    pub(crate) crowded: bool,
}

impl View {
    pub fn contains(&self, entity: Entity) -> bool {
        self.seen.binary_search(&entity).is_ok()
    }

    pub fn entities(&self) -> &[Entity] {
        &self.seen
    }

    /// Drops, which the client keeps apart, sort last.
    pub(crate) fn actors(&self) -> usize {
        self.seen.partition_point(|entity| !matches!(entity, Entity::Drop(_)))
    }
}

pub(crate) fn can_see(from: Tile, tile: Tile) -> bool {
    blocks_around(from, RANGE).contains(block_of(tile))
}
