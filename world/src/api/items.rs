//! Items: their kinds, where they are kept, and what players do with them.
//!
//! An [`ItemDefinition`] describes a kind of item, and an [`Item`] is one item with an id of its own. Look into a
//! player's bag with [`count_items`](crate::World::count_items), and change it with
//! [`exchange`](crate::World::exchange). Put loot on the ground with [`drop_loot`](crate::World::drop_loot) or
//! [`drop_reserved`](crate::World::drop_reserved), and list it with [`loot_in`](crate::World::loot_in). For a prize
//! that must arrive even if the bag is full, use [`deliver`](crate::World::deliver).

use devias_protocol::{ItemKind, ItemView, Loot, Storage, Tile};

use crate::features::{ground, held_items};
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::plugins::World;
use crate::text;

pub use crate::actors::{BagChange, BagError};
pub use crate::data::items::{
    AncientPiece, Belongings, Element, Gear, HarmonyOption, Item, ItemDefinition, ItemPattern, ItemState,
    Items, MOST_BAG_EXTENSIONS, Notation, Patterns, PlacedItem, SocketBonus, SocketOption,
};
pub use crate::features::held_items::HeldItem;
pub use crate::plugins::Throw;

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

    /// Takes a thrown item out of the bag, whole, and keeps it until it is [spent](Self::spend_held_item) or
    /// [returned](Self::return_held_item). If the server stops first, its owner gets it back with this note. Call this only
    /// in the [hook](crate::Registry::on_throw) that was given the throw.
    ///
    /// Fails, and changes nothing, if the item is gone, or if too many deliveries wait for the player.
    pub fn hold_thrown_item(&mut self, throw: Throw, note: Text) -> Result<HeldItem, Text> {
        let player = self.cx.players.get(throw.player);
        let item = player.and_then(|player| player.belongings().get(Storage::INVENTORY, throw.slot));
        let item = item.filter(|item| item.id == throw.item.id).ok_or(text!("core.no_such_item"))?;
        held_items::hold(&mut self.cx, throw.player, throw.slot, item, note)
    }

    /// Uses a held item up. Call it in the step that gives what the item pays for, so that both are saved together.
    /// Nothing happens if it has been spent or returned.
    pub fn spend_held_item(&mut self, held: HeldItem) {
        held_items::spend(&mut self.cx, held);
    }

    /// Gives a held item back as a delivery, whether or not its owner is here. Nothing happens if it has been spent or
    /// returned.
    pub fn return_held_item(&mut self, held: HeldItem) {
        held_items::give_back(&mut self.cx, held);
    }

    /// Returns all loot that lies on the ground of an instance, each with its tile.
    pub fn loot_in(&self, instance: InstanceId) -> impl Iterator<Item = (Tile, Loot)> {
        ground::loot_in(&self.cx, instance)
    }
}
