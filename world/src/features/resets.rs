//! How often a character has started over. The core counts this, because the client's character window shows it.

use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::features::saved_state;
use crate::features::saved_state::{SavedState, StateError};
use crate::kernel::PlayerId;
use crate::ledger::{AccountRecord, Character, Owner};

/// The saved number of a character's resets.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ResetCount(u16);

impl SavedState for ResetCount {
    /// Version 0.1.0's resets plugin saved the count under this key.
    const KEY: &str = "resets.done";
}

/// Returns how many resets a character of a stored account has made. A count that cannot be read is 0.
pub fn saved_resets(record: &AccountRecord, character: &Character) -> u16 {
    let owner = Owner::Character(character.account, character.id);
    let saved = record.states.iter().find(|state| state.owner == owner && state.key == ResetCount::KEY);
    saved.and_then(|state| serde_json::from_str(&state.json).ok()).map_or(0, |ResetCount(count)| count)
}

/// See [`World::resets`](crate::World::resets).
pub(crate) fn resets(cx: &Ctx, id: PlayerId) -> Result<u16, StateError> {
    let player = cx.players.get(id).ok_or(StateError::NotHeld)?;
    saved_state::state(cx, Owner::character(player)).map(|ResetCount(count)| count)
}

/// Saves the number of the character's resets.
pub(crate) fn set_resets(cx: &mut Ctx, id: PlayerId, count: u16) -> Result<(), StateError> {
    saved_state::save_state(cx, Owner::character(&cx.players[id]), &ResetCount(count))
}
