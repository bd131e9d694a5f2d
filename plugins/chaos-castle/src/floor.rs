//! The floor and its three edges. The client draws them, so they are not seed data.

use devias_world::protocol::{Rect, Tile};

/// An edge is this many tiles wide.
const EDGE_WIDTH: u8 = 2;

/// Returns the floor that is left when this many edges have fallen.
pub(crate) fn floor(fallen: u8) -> Rect {
    let lost = fallen * EDGE_WIDTH;
    Rect::new(Tile::new(23 + lost, 75 + lost), Tile::new(44 - lost, 108 - lost))
}

/// Returns the four sides of an edge, which is counted from 0 for the outermost.
pub(crate) fn sides_of_edge(edge: u8) -> [Rect; 4] {
    let outer = floor(edge);
    let inner = floor(edge + 1);
    [
        Rect::new(outer.min(), Tile::new(outer.max().x, inner.min().y - 1)),
        Rect::new(outer.min(), Tile::new(inner.min().x - 1, outer.max().y)),
        Rect::new(Tile::new(outer.min().x, inner.max().y + 1), outer.max()),
        Rect::new(Tile::new(inner.max().x + 1, outer.min().y), outer.max()),
    ]
}

/// Returns the tile of an area that is nearest to another tile.
pub(crate) fn nearest_in(area: Rect, tile: Tile) -> Tile {
    Tile::new(tile.x.clamp(area.min().x, area.max().x), tile.y.clamp(area.min().y, area.max().y))
}
