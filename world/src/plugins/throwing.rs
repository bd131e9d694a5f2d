//! Registering for items that players throw on the ground.

use devias_protocol::{Slot, Tile};

use super::{Registry, World};
use crate::data::items::Item;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;

pub(crate) type ThrowHook = dyn Fn(&mut World, Throw) -> Option<Result<(), Text>> + Send + Sync;

/// An item of a player's bag that is being thrown on the ground.
#[derive(Debug, Clone, Copy)]
pub struct Throw {
    /// Who throws it.
    pub player: PlayerId,
    /// The item, which is still in the bag.
    pub item: Item,
    /// Where it would land.
    pub at: Tile,
    pub(crate) slot: Slot,
}

impl Registry {
    /// Is asked about each item that a player throws out of its bag, once the vetoes have allowed that. It answers `None`
    /// for an item that is to fall as usual.
    ///
    /// If it succeeds, one piece is used up, unless it has called [`World::hold_thrown_item`]. If it fails, the item stays
    /// in the bag and the player is told the text.
    pub fn on_throw(
        &mut self,
        hook: impl Fn(&mut World, Throw) -> Option<Result<(), Text>> + Send + Sync + 'static,
    ) {
        self.throw_hooks.push(self.own(Box::new(hook)));
    }
}
