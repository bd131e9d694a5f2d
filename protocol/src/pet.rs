//! Asking about a Dark Horse or a Dark Raven, whose level no item's bytes carry.

use crate::Slot;

/// The window in which the pet lies that a client asks about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PetPlace {
    /// What is worn, the bag, and the player's own personal store.
    Inventory = 0,
    Vault = 1,
    OwnOffer = 2,
    PartnersOffer = 3,
    Machine = 4,
    /// The personal store that the player is looking at.
    OthersStore = 5,
    Shop = 6,
    /// Clients never ask for this. It says that a worn pet has just gained a level.
    WornAndGrown = 254,
}

impl PetPlace {
    /// Reads the bytes of [`ClientMessage::AskAboutPet`](crate::ClientMessage::AskAboutPet).
    pub fn asked_for([_, place, slot]: [u8; 3]) -> Option<(PetPlace, Slot)> {
        use PetPlace::*;
        let all = [Inventory, Vault, OwnOffer, PartnersOffer, Machine, OthersStore, Shop];
        Some((all.into_iter().find(|known| *known as u8 == place)?, Slot(slot)))
    }

    /// Returns the bytes that name a horse or a raven in a slot of this place.
    pub fn bytes(self, is_horse: bool, slot: Slot) -> [u8; 3] {
        [is_horse.into(), self as u8, slot.0]
    }
}
