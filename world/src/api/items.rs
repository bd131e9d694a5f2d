//! Items: their kinds, where they are kept, and what players do with them.

use devias_protocol::{ItemKind, ItemView, Loot, Tile};

use crate::features::ground;
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::plugins::World;

pub use crate::actors::BagError;
pub use crate::data::items::{Belongings, Item, ItemDefinition, ItemState, Items, PlacedItem};

/// # Items
impl World {
    /// Pieces of this kind in the player's bag, over all stacks.
    pub fn count_items(&self, id: PlayerId, kind: ItemKind) -> u32 {
        self.cx.count_items(id, kind)
    }

    /// Takes pieces from any stacks of the bag and puts new items in. Either all of it happens, and is saved
    /// before the player hears of it, or none of it does.
    pub fn exchange(
        &mut self,
        id: PlayerId,
        take: &[(ItemKind, u32)],
        give: &[ItemView],
    ) -> Result<(), BagError> {
        self.cx.exchange(id, take, give)
    }

    /// Drops new loot near a tile. Zen is multiplied by the server's rate. For a while only `killer` and its party may
    /// pick it up.
    pub fn drop_loot(&mut self, instance: InstanceId, near: Tile, loot: Loot, killer: Option<PlayerId>) {
        ground::drop_loot(&mut self.cx, instance, near, loot, killer);
    }

    /// Drops new loot beside a player, for that character alone. It cannot be lost: if it is not picked up,
    /// for whatever reason, it arrives as a delivery with this note. Zen is multiplied by the server's rate.
    pub fn drop_reserved(&mut self, id: PlayerId, loot: Loot, note: Text) {
        ground::drop_reserved(&mut self.cx, id, loot, note);
    }

    /// What lies on the ground of an instance.
    pub fn loot_in(&self, instance: InstanceId) -> impl Iterator<Item = (Tile, Loot)> {
        ground::loot_in(&self.cx, instance)
    }
}
