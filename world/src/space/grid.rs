//! Finding what is near a tile without looking at the whole map.

use devias_protocol::{Rect, Tile};

use super::body::Entity;

const BLOCK: u8 = 8;
const BLOCKS_PER_ROW: usize = 32;

/// Returns the 8 x 8 block that a tile is in. The result counts blocks, not tiles.
pub(crate) fn block_of(tile: Tile) -> Tile {
    Tile::new(tile.x / BLOCK, tile.y / BLOCK)
}

/// Returns the blocks that touch the square of this radius around a tile.
pub(crate) fn blocks_around(tile: Tile, radius: u8) -> Rect {
    let square = tile.around(radius);
    Rect::new(block_of(square.min()), block_of(square.max()))
}

/// The entities of one instance, sorted into blocks of 8 x 8 tiles.
#[derive(Debug)]
pub(crate) struct Grid(Box<[Vec<Entity>]>);

impl Grid {
    /// Creates an empty grid for a whole map.
    pub fn new() -> Grid {
        Grid(vec![Vec::new(); BLOCKS_PER_ROW * BLOCKS_PER_ROW].into())
    }

    fn index(block: Tile) -> usize {
        usize::from(block.y) * BLOCKS_PER_ROW + usize::from(block.x)
    }

    /// Adds an entity to the block of this tile.
    pub fn insert(&mut self, entity: Entity, tile: Tile) {
        self.0[Self::index(block_of(tile))].push(entity);
    }

    /// Removes an entity from the block of this tile.
    pub fn remove(&mut self, entity: Entity, tile: Tile) {
        self.0[Self::index(block_of(tile))].retain(|other| *other != entity);
    }

    /// Returns the entities in one block.
    pub fn in_block(&self, block: Tile) -> &[Entity] {
        &self.0[Self::index(block)]
    }

    /// Returns every entity in the blocks that the radius touches. Some of them may be further away than the radius.
    pub fn near(&self, tile: Tile, radius: u8) -> impl Iterator<Item = Entity> {
        blocks_around(tile, radius).tiles().flat_map(|block| self.in_block(block)).copied()
    }
}
