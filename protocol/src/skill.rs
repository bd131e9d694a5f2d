//! Skills and what they leave on a character.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::Tile;

/// A number in the client's skill table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct SkillId(pub u16);

impl SkillId {
    /// No skill of its own, but the picture of a knight's finished combo.
    pub const COMBO: SkillId = SkillId(59);
}

/// A buff or ailment that the client has an icon or a look for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BuffId(pub u8);

/// Where an area skill goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim {
    pub at: Tile,
    /// In 256ths of a turn: 0 is towards (0,-1), and 64 towards (+1,0).
    pub angle: u8,
}

impl Aim {
    /// Returns the aim of a caster who stands on one tile and points at another.
    pub fn from_to(from: Tile, at: Tile) -> Aim {
        let dx = f64::from(at.x) - f64::from(from.x);
        let dy = f64::from(at.y) - f64::from(from.y);
        Aim { at, angle: (dx.atan2(-dy) / TAU * 256.0).round().rem_euclid(256.0) as u8 }
    }
}

/// How a cast is asked for, which is also how it is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Casting {
    Targeted,
    /// The target is only whoever was under the pointer.
    Area(Aim),
    /// Some of the Rage Fighter's skills have a packet of their own.
    Rage,
}

/// What a Dark Lord has told his raven.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum RavenOrder {
    #[default]
    Rest = 0,
    AttackAnything = 1,
    AttackWithOwner = 2,
    AttackTarget = 3,
}

impl RavenOrder {
    pub(crate) const ALL: [RavenOrder; 4] =
        [Self::Rest, Self::AttackAnything, Self::AttackWithOwner, Self::AttackTarget];
}
