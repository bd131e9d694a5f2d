//! An item that someone owns, and where it lies.

use devias_protocol::{Ancient, Harmony, ItemKind, ItemView, Slot, Sockets, Storage};
use serde::{Deserialize, Serialize};

use crate::kernel::ItemId;

/// One item or stack. Its id is never issued again, and the store holds it in one place at most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// The id stays the same from owner to owner, and through upgrades.
    pub id: ItemId,
    /// The item's kind, level, durability and options.
    pub state: ItemState,
}

impl Item {
    /// Returns whether a game has only [lent](crate::World::lend_item) the item. The id of such an item is negative.
    pub fn is_lent(&self) -> bool {
        self.id.0 < 0
    }
}

/// All that is saved of an item, apart from its id and its place.
///
/// An [`ItemView`] is what a packet says of an item, and also describes one that is yet to be made. The rules never
/// turn an owned item into a view and back, so a state may hold more than a packet can.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct ItemState {
    /// The item's group and number.
    pub kind: ItemKind,
    /// The number after the plus sign, as in "Kris +7".
    pub level: u8,
    /// The durability that is left, or the size of a stack.
    pub durability: u8,
    /// Whether the item lends its skill to its wearer.
    pub skill: bool,
    /// Whether the item has luck.
    pub luck: bool,
    /// The level of the normal option, or 0 if it has none.
    pub option: u8,
    /// Which of their two or three normal options wings have, from 0 to 3.
    pub option_kind: u8,
    /// Excellent option n is bit n - 1. Wings keep their special options here, and a Fenrir its colour.
    pub excellent: u8,
    /// The ancient set that the item is a piece of.
    #[serde(default)]
    pub ancient: Option<Ancient>,
    /// The option that a Jewel of Harmony has added.
    #[serde(default)]
    pub harmony: Option<Harmony>,
    /// Whether it has the level-380 option, which a Jewel of Guardian adds.
    #[serde(default)]
    pub guardian: bool,
    /// Its sockets, and the spheres in them.
    #[serde(default)]
    pub sockets: Sockets,
    /// All that a Dark Horse or a Dark Raven has earned. A view does not hold it.
    #[serde(default)]
    pub pet_experience: u32,
}

impl ItemState {
    /// Returns whether the item is ancient, or has a harmony option, the level-380 option or sockets.
    pub fn has_late_options(&self) -> bool {
        self.ancient.is_some() || self.harmony.is_some() || self.guardian || self.sockets.count() > 0
    }

    /// Returns whether the two differ at most in what changes all the time: durability, and a pet's experience.
    pub fn is_same_but_for_use(&self, other: &ItemState) -> bool {
        ItemState { durability: other.durability, pet_experience: other.pet_experience, ..*self } == *other
    }

    /// Returns what a packet says of the item.
    pub fn view(&self) -> ItemView {
        let ItemState {
            kind,
            level,
            durability,
            skill,
            luck,
            option,
            option_kind,
            excellent,
            ancient,
            harmony,
            guardian,
            sockets,
            pet_experience: _,
        } = *self;
        ItemView {
            kind,
            level,
            durability,
            skill,
            luck,
            option,
            option_kind,
            excellent,
            ancient,
            harmony,
            guardian,
            sockets,
        }
    }
}

/// Makes the state of a new item from its description.
impl From<ItemView> for ItemState {
    fn from(new: ItemView) -> ItemState {
        let ItemView {
            kind,
            level,
            durability,
            skill,
            luck,
            option,
            option_kind,
            excellent,
            ancient,
            harmony,
            guardian,
            sockets,
        } = new;
        ItemState {
            pet_experience: 0,
            kind,
            level,
            durability,
            skill,
            luck,
            option,
            option_kind,
            excellent,
            ancient,
            harmony,
            guardian,
            sockets,
        }
    }
}

/// An item together with the place where its owner keeps it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlacedItem {
    /// The storage is the inventory, the vault or a window.
    pub storage: Storage,
    /// The slot of the item's top left cell.
    pub slot: Slot,
    /// The item that lies there.
    pub item: Item,
}
