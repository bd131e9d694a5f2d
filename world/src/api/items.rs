//! Items: their kinds, where they are kept, and what players do with them.
//!
//! An [`ItemDefinition`] describes a kind of item, and an [`Item`] is one item with an id of its own. Look into a
//! player's bag with [`count_items`](crate::World::count_items), and change it with
//! [`exchange`](crate::World::exchange). Put loot on the ground with [`drop_loot`](crate::World::drop_loot) or
//! [`drop_reserved`](crate::World::drop_reserved), and list it with [`loot_in`](crate::World::loot_in). For a prize
//! that must arrive even if the bag is full, use [`deliver`](crate::World::deliver).

use devias_protocol::{ItemKind, ItemView, Loot, Tile};

use crate::features::ground;
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::plugins::World;

pub use crate::actors::{BagChange, BagError};
pub use crate::data::items::{
    AncientPiece, Belongings, Element, Gear, HarmonyOption, Item, ItemDefinition, ItemPattern, ItemState,
    Items, MOST_BAG_EXTENSIONS, Notation, Patterns, PlacedItem, SocketBonus, SocketOption,
};

/// # Items
impl World {
    /// Counts the pieces of this kind in the player's bag, over all stacks. Returns 0 if the player has left.
    pub fn count_items(&self, id: PlayerId, kind: ItemKind) -> u32 {
        self.cx.count_items(id, kind)
    }

    /// Takes the pieces in `take` from any stacks of the bag, and puts the new items in `give` into it. Either all of
    /// this happens, and is saved before the player hears of it, or nothing does.
    ///
    /// Fails if a piece is missing, if the new items do not fit, or if the player has left.
    pub fn exchange(
        &mut self,
        id: PlayerId,
        take: &[(ItemKind, u32)],
        give: &[ItemView],
    ) -> Result<(), BagError> {
        self.cx.exchange(id, take, give)
    }

    /// Works like [`exchange`](Self::exchange), but makes the changes in their order, and takes only items with the
    /// level and the options that are named. Try them beforehand with [`BagChange::try_on`].
    pub fn change_bag(&mut self, id: PlayerId, changes: &[BagChange]) -> Result<(), BagError> {
        self.cx.change_bag(id, changes)
    }

    /// Drops new loot near a tile. Zen is multiplied by the rate that `killer` has on that map. For a while only
    /// `killer` and its party may pick it up.
    pub fn drop_loot(&mut self, instance: InstanceId, near: Tile, loot: Loot, killer: Option<PlayerId>) {
        ground::drop_loot(&mut self.cx, instance, near, loot, killer);
    }

    /// Drops new loot beside a player, for that character alone. It cannot be lost: if it is not picked up,
    /// for whatever reason, it arrives as a delivery with this note. Zen is multiplied by the player's rate.
    pub fn drop_reserved(&mut self, id: PlayerId, loot: Loot, note: Text) {
        ground::drop_reserved(&mut self.cx, id, loot, note);
    }

    /// Returns all loot that lies on the ground of an instance, each with its tile.
    pub fn loot_in(&self, instance: InstanceId) -> impl Iterator<Item = (Tile, Loot)> {
        ground::loot_in(&self.cx, instance)
    }
}
