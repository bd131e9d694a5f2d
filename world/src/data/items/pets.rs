//! The levels of the Dark Horse and the Dark Raven. Clients have these formulas built in, so they cannot be set.

use devias_protocol::ItemKind;

use super::definitions::ItemDefinition;
use super::item::ItemState;

pub(crate) const DARK_HORSE: ItemKind = ItemKind::new(13, 4);
pub(crate) const DARK_RAVEN: ItemKind = ItemKind::new(13, 5);
/// The highest level of a pet, whatever `items.csv` says.
const HIGHEST_LEVEL: u8 = 50;

/// Returns whether this is a Dark Horse or a Dark Raven, which gain levels and which the Pet Trainer looks after.
pub(crate) fn is_trained_pet(kind: ItemKind) -> bool {
    [DARK_HORSE, DARK_RAVEN].contains(&kind)
}

/// Returns the total experience at which a pet reaches a level. It is born at level 1.
fn experience_for(level: u8) -> u32 {
    let level = u32::from(level.min(HIGHEST_LEVEL));
    if level <= 1 { 0 } else { 100 * level.pow(3) * (level + 10) }
}

/// Returns the command that the owner of a raven of this level needs.
pub(super) fn command_for_raven(level: u8) -> u32 {
    185 + 15 * u32::from(level)
}

impl ItemState {
    /// Returns the level that the rules count with. A horse or raven that was made as +0 is of level 1.
    pub(crate) fn counted_level(&self) -> u8 {
        self.level.max(is_trained_pet(self.kind).into())
    }

    /// Returns a pet's total experience. One that was made at a higher level has what that level takes.
    pub(crate) fn total_pet_experience(&self) -> u32 {
        self.pet_experience.max(experience_for(self.level))
    }

    /// Returns the item as it is once its durability is gone. A pet loses a tenth of its experience, but no level.
    pub(crate) fn broken(self) -> ItemState {
        let pet_experience = self.pet_experience - self.pet_experience / 10;
        ItemState { durability: 0, pet_experience, ..self }
    }
}

impl ItemDefinition {
    /// Returns the level that the wearer of this very item needs. A Dark Horse asks for two more with each of its own.
    pub fn level_needed(&self, item: impl Into<ItemState>) -> u16 {
        let for_horse = if self.kind == DARK_HORSE { 2 * u16::from(item.into().counted_level()) } else { 0 };
        self.needs_level.saturating_add(for_horse)
    }

    /// Returns a pet with more experience, and with the levels that this brings. A raven rises no higher than its
    /// owner's `command` allows, but keeps the experience for later.
    pub(crate) fn trained(&self, pet: ItemState, gain: u32, command: u32) -> ItemState {
        let highest = self.max_level.min(HIGHEST_LEVEL);
        let before = pet.total_pet_experience();
        let pet_experience = before.saturating_add(gain).min(experience_for(highest).max(before));
        let is_reached = |level: &u8| {
            pet_experience >= experience_for(*level)
                && (pet.kind != DARK_RAVEN || command >= command_for_raven(*level))
        };
        let higher = pet.counted_level().saturating_add(1)..=highest;
        ItemState { level: higher.take_while(is_reached).last().unwrap_or(pet.level), pet_experience, ..pet }
    }
}
