//! How often a character has started over. The core counts this, because the client's character window shows it.

use serde::{Deserialize, Serialize};

use super::PlayerId;
use crate::World;
use crate::saving::{Owner, SavedState, StateError};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ResetCount(u16);

impl SavedState for ResetCount {
    /// Version 0.1.0's resets plugin saved the count under this key.
    const KEY: &str = "resets.done";
}

impl World {
    /// Returns how often the player's character has [started over](Self::start_over).
    pub fn resets(&self, id: PlayerId) -> Result<u16, StateError> {
        let player = self.player(id).ok_or(StateError::NotHeld)?;
        self.state(Owner::character(player)).map(|ResetCount(count)| count)
    }

    pub(super) fn count_reset(&mut self, id: PlayerId) -> Result<(), StateError> {
        let count = ResetCount(self.resets(id)?.saturating_add(1));
        self.save_state(Owner::character(&self.players[id]), &count)
    }
}
