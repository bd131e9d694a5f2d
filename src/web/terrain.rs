//! Terrain as the outline of an SVG path.

use std::fmt::Write;

use devias_protocol::{Rect, TerrainFlags, Tile};
use devias_world::maps::Terrain;

/// The area's tiles that are meant, with its first tile at 0,0.
pub(super) fn outline(terrain: &Terrain, area: Rect, is_meant: impl Fn(TerrainFlags) -> bool) -> String {
    outline_of_tiles(area, |tile| is_meant(terrain.at(tile)))
}

/// Returns a path that covers each tile of the area that is meant. The area's first tile is at 0,0.
pub(super) fn outline_of_tiles(area: Rect, is_meant: impl Fn(Tile) -> bool) -> String {
    let min = area.min();
    let max = area.max();
    let mut path = String::new();
    for y in min.y..=max.y {
        let row: Vec<_> = (min.x..=max.x).map(|x| is_meant(Tile::new(x, y))).collect();
        let mut x = 0;
        for run in row.chunk_by(PartialEq::eq) {
            if run[0] {
                _ = write!(path, "M{x} {}h{width}v1h-{width}z", y - min.y, width = run.len());
            }
            x += run.len();
        }
    }
    path
}
