//! Skills and what they leave on a character.

use crate::Tile;

/// A number in the client's skill table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct SkillId(pub u16);

/// A buff or ailment that the client has an icon or a look for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BuffId(pub u8);

impl BuffId {
    pub const POISONED: BuffId = BuffId(55);
    pub const ICED: BuffId = BuffId(56);
    pub const FROZEN: BuffId = BuffId(57);
}

/// Where an area skill goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Aim {
    pub at: Tile,
    /// In 256ths of a turn: 0 is towards (0,-1), and 64 towards (+1,0).
    pub angle: u8,
}
