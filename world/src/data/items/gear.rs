//! The three sorts of equipment that harmony and socket options tell apart.

use super::definitions::ItemDefinition;

/// A sort of equipment. Clients tell them apart by the item's group, and have a list of options for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Gear {
    /// Groups 0 to 4, without arrows and bolts.
    #[default]
    Weapon,
    /// Group 5: staffs, sticks and books.
    Staff,
    /// Groups 6 to 11: shields and pieces of armour.
    Armor,
}

impl Gear {
    pub(super) const NAMES: [(Gear, &str); 3] =
        [(Gear::Weapon, "weapon"), (Gear::Staff, "staff"), (Gear::Armor, "armor")];
}

impl ItemDefinition {
    /// Returns which sort of equipment it is. Returns `None` for wings, jewellery, pets and all that is not worn.
    pub fn gear(&self) -> Option<Gear> {
        match self.kind.group {
            _ if self.slots.is_empty() || self.ammunition => None,
            0..=4 => Some(Gear::Weapon),
            5 => Some(Gear::Staff),
            6..=11 => Some(Gear::Armor),
            _ => None,
        }
    }
}
