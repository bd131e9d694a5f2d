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
    /// On another player, where the rules would allow it.
    Attack {
        /// Who would strike.
        player: PlayerId,
        /// Who would be struck.
        victim: PlayerId,
    },
    /// By a gate, the warp list, a scroll or a summons.
    Travel {
        /// Who would go.
        player: PlayerId,
        /// Where to.
        to: MapId,
    },
    /// From the ground.
    PickUp {
        /// Who would take it.
        player: PlayerId,
        /// What lies there.
        loot: Loot,
    },
    /// Onto the ground.
    Drop {
        /// Who would drop it.
        player: PlayerId,
        /// What would be dropped.
        item: ItemState,
    },
}

/// The way to the plugins' vetoes. They only answer a question, so a rule may ask them at any time.
pub(crate) struct Vetoes(fn(&Ctx, Attempt) -> Result<(), Text>);

impl Vetoes {
    pub fn new(ask: fn(&Ctx, Attempt) -> Result<(), Text>) -> Vetoes {
        Vetoes(ask)
    }
}

impl FeatureState for Vetoes {}

/// Fails with the words of the first plugin that refuses.
pub(crate) fn check_vetoes(cx: &Ctx, attempt: Attempt) -> Result<(), Text> {
    (cx.features.get::<Vetoes>().0)(cx, attempt)
}
