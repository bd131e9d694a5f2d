//! Items: their kinds, where they are kept, and what players do with them.

mod bag;
mod belongings;
mod boxes;
mod definitions;
mod effects;
mod equipment;
mod fruits;
mod ground;
mod jewels;
mod moving;
mod options;
mod pick_up;
mod potions;
mod prices;
mod using;
mod wear;

use devias_protocol::{ItemView, Slot, Storage};
use serde::{Deserialize, Serialize};

pub use bag::BagError;
pub use belongings::Belongings;
pub(crate) use boxes::Boxes;
pub use definitions::{ItemDefinition, Items};
pub(crate) use ground::{DropId, GroundDrop};
pub(crate) use options::OptionKind;

use crate::ItemId;

/// One item or stack. Its id is never issued again, and the store holds it in one place at most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// It stays the same from owner to owner.
    pub id: ItemId,
    /// Its kind, level and options.
    pub view: ItemView,
}

/// An item of a character's, and where it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlacedItem {
    /// The inventory, the vault or a window.
    pub storage: Storage,
    /// Of its top left cell.
    pub slot: Slot,
    /// What lies there.
    pub item: Item,
}

impl crate::World {
    pub(crate) fn create_item(&mut self, view: ItemView) -> Item {
        Item { id: ItemId(self.serials.issue()), view }
    }
}
pub(crate) use bag::BagSlots;
pub(crate) use ground::Ownerships;
pub(crate) use potions::Drinkers;
pub(crate) use wear::Wear;
