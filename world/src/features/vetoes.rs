//! Asking the plugins whether a player may do something.

use devias_protocol::{Loot, MapId};

use crate::actors::Ctx;
use crate::data::items::ItemState;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::FeatureState;

/// Something that a player is about to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attempt {
    /// A player is about to attack another, where the rules would allow it.
    Attack {
        /// The player who would strike.
        player: PlayerId,
        /// The player who would be struck.
        victim: PlayerId,
    },
    /// A player is about to travel by a gate, the warp list, a scroll or a summons.
    Travel {
        /// The player who would travel.
        player: PlayerId,
        /// The map that the player would go to.
        to: MapId,
    },
    /// A player is about to pick something up from the ground.
    PickUp {
        /// The player who would take it.
        player: PlayerId,
        /// The item or Zen that lies there.
        loot: Loot,
    },
    /// A player is about to drop an item on the ground.
    Drop {
        /// The player who would drop it.
        player: PlayerId,
        /// The item that would be dropped.
        item: ItemState,
    },
}

/// The function that asks the plugins' vetoes. They only answer a question, so a rule may ask them at any time.
pub(crate) struct Vetoes(fn(&Ctx, Attempt) -> Result<(), Text>);

impl Vetoes {
    /// Keeps the function through which this layer reaches the plugins.
    pub fn new(ask: fn(&Ctx, Attempt) -> Result<(), Text>) -> Vetoes {
        Vetoes(ask)
    }
}

impl FeatureState for Vetoes {}

/// Fails with the words of the first plugin that refuses.
pub(crate) fn check_vetoes(cx: &Ctx, attempt: Attempt) -> Result<(), Text> {
    (cx.features.get::<Vetoes>().0)(cx, attempt)
}
