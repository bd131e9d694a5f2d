//! What a game tells those who watch it.

use devias_protocol::Rect;

use crate::kernel::texts::Text;
use crate::kernel::{Life, Mark, MonsterId, Passage};

/// What a game adds to its [live map](crate::World::live_map). Start from the default, and set what you need.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Scene {
    /// The part of the map to show. Without one it is the instance's bounds, or else the surroundings of the members.
    pub area: Option<Rect>,
    /// What is happening, in a few words.
    pub status: Text,
    /// Values to show above the map, each after its label. The time to the session's deadline is added to them.
    pub figures: Vec<(Text, Text)>,
    /// The bosses and the gates, in the order in which they are listed. Any other monster is drawn as its behaviour suggests.
    pub marks: Vec<(MonsterId, Mark)>,
    /// Whether monsters without a mark are left out. A game on an ordinary map can so show only its own.
    pub shows_only_marked: bool,
    /// The life of monsters for which the game keeps its own count. They are not shown as immune.
    pub lives: Vec<(MonsterId, Life)>,
    /// Names to show in place of those of the monsters' kinds.
    pub names: Vec<(MonsterId, Text)>,
    /// The ways out of the area, such as portals.
    pub exits: Vec<Passage>,
}
