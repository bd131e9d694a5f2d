//! Where things are.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct MapId(pub u8);

/// A number in the client's gate table, which holds both gates and the areas that they lead to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct GateId(pub u16);

/// One of a map's 256 x 256 tiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct Tile {
    pub x: u8,
    pub y: u8,
}

impl Tile {
    pub const fn new(x: u8, y: u8) -> Tile {
        Tile { x, y }
    }

    /// Steps between two tiles on open ground. The game's ranges are squares.
    pub fn distance(self, other: Tile) -> u8 {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y))
    }

    /// `None` past the map's edge.
    pub fn step(self, direction: Direction) -> Option<Tile> {
        let (dx, dy) = direction.offset();
        Some(Tile::new(self.x.checked_add_signed(dx)?, self.y.checked_add_signed(dy)?))
    }

    /// The direction of a step that gets closer to `other`; `None` if it is this tile.
    pub fn towards(self, other: Tile) -> Option<Direction> {
        let offset = (other.x.cmp(&self.x) as i8, other.y.cmp(&self.y) as i8);
        Direction::ALL.into_iter().find(|direction| direction.offset() == offset)
    }

    /// The square of this radius, cut at the map's edge.
    pub fn around(self, radius: u8) -> Rect {
        Rect::new(
            Tile::new(self.x.saturating_sub(radius), self.y.saturating_sub(radius)),
            Tile::new(self.x.saturating_add(radius), self.y.saturating_add(radius)),
        )
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A rectangle of tiles, both corners included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Rect {
    min: Tile,
    max: Tile,
}

impl Rect {
    /// From any two opposite corners.
    pub fn new(a: Tile, b: Tile) -> Rect {
        Rect { min: Tile::new(a.x.min(b.x), a.y.min(b.y)), max: Tile::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    pub fn min(self) -> Tile {
        self.min
    }

    pub fn max(self) -> Tile {
        self.max
    }

    pub fn centre(self) -> Tile {
        Tile::new(self.min.x.midpoint(self.max.x), self.min.y.midpoint(self.max.y))
    }

    pub fn contains(self, tile: Tile) -> bool {
        (self.min.x..=self.max.x).contains(&tile.x) && (self.min.y..=self.max.y).contains(&tile.y)
    }

    /// Steps from `tile` to the nearest tile inside.
    pub fn distance(self, tile: Tile) -> u8 {
        tile.distance(Tile::new(tile.x.clamp(self.min.x, self.max.x), tile.y.clamp(self.min.y, self.max.y)))
    }

    /// With a margin on every side.
    pub fn overlaps(self, other: Rect) -> bool {
        let a = self;
        let b = other;
        a.min().x <= b.max().x && b.min().x <= a.max().x && a.min().y <= b.max().y && b.min().y <= a.max().y
    }

    pub fn grown(self, margin: u8) -> Rect {
        Rect::new(self.min.around(margin).min, self.max.around(margin).max)
    }

    /// Row by row.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Tile::new(x, y)))
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.min, self.max)
    }
}

/// One of eight directions, numbered as on the wire: 0 is (-1,-1), 1 is (0,-1), and so on round.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Direction(u8);

impl Direction {
    pub const ALL: [Direction; 8] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Takes the low three bits.
    pub const fn new(number: u8) -> Direction {
        Direction(number & 7)
    }

    pub const fn number(self) -> u8 {
        self.0
    }

    pub const fn is_diagonal(self) -> bool {
        self.0.is_multiple_of(2)
    }

    fn offset(self) -> (i8, i8) {
        [(-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)][usize::from(self.0)]
    }
}

bitflags::bitflags! {
    /// What a tile is, as in the terrain files and in the packet that changes them.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub struct TerrainFlags: u8 {
        const SAFE = 0x01;
        const WALL = 0x04;
        const NO_GROUND = 0x08;
        /// Water; in the fortress, a shut gate.
        const BARRIER = 0x10;
    }
}

impl TerrainFlags {
    pub fn is_walkable(self) -> bool {
        !self.intersects(Self::WALL | Self::NO_GROUND | Self::BARRIER)
    }
}
