//! One item, and where it lies.

use devias_protocol::{ItemView, Slot, Storage};
use serde::{Deserialize, Serialize};

use crate::kernel::ItemId;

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
