//! Plugins' own saved state, which is written in the same checkpoints as everything else.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Checkpoint;
use crate::{AccountId, CharacterId, CommandError, Player, Text, World, text};

/// Whose state it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    /// This channel's, whoever is online.
    Channel,
    /// Shared by the account's characters.
    Account(AccountId),
    /// Deleted with the character.
    Character(AccountId, CharacterId),
}

impl Owner {
    /// The character that this player is playing.
    pub fn character(player: &Player) -> Owner {
        Owner::Character(player.character().account, player.character().id)
    }

    /// `None` for the channel.
    pub fn account(self) -> Option<AccountId> {
        match self {
            Owner::Channel => None,
            Owner::Account(account) | Owner::Character(account, _) => Some(account),
        }
    }
}

/// A type that a plugin saves. Declare it with [`Registry::saved_state`](crate::Registry::saved_state).
pub trait SavedState: Serialize + DeserializeOwned {
    /// Unique on the server, such as `gaion.exchanges`. It has no slash.
    const KEY: &str;
    /// Raise it when old JSON no longer reads as this type, and write [`upgrade`](Self::upgrade).
    const VERSION: u32 = 1;

    /// Reads what an earlier version saved.
    fn upgrade(_version: u32, _json: &str) -> Option<Self> {
        None
    }
}

/// A plugin's state, as stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StateRecord {
    /// Whose it is.
    pub owner: Owner,
    /// Its type's.
    pub key: String,
    /// Of the type that wrote it.
    pub version: u32,
    /// The value.
    pub json: String,
}

/// Why a state could not be read or saved. What is stored stays as it is.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// Its account is not on this channel.
    #[error("the account is not on this channel")]
    NotHeld,
    /// The stored value does not fit the type.
    #[error("the saved state {key} of version {version} cannot be read; it was left as it is")]
    Unreadable {
        /// The type's.
        key: &'static str,
        /// Of what is stored.
        version: u32,
    },
    /// The value cannot be written as JSON.
    #[error("the state cannot be written as JSON: {0}")]
    Unwritable(#[from] serde_json::Error),
}

impl From<StateError> for Text {
    /// Logs the cause, which is the admin's to mend.
    fn from(error: StateError) -> Text {
        tracing::error!("{error}");
        text!("core.state_unreadable")
    }
}

impl From<StateError> for CommandError {
    fn from(error: StateError) -> CommandError {
        Text::from(error).into()
    }
}

pub(crate) fn read_state<T: SavedState>(version: u32, json: &str) -> Option<T> {
    match version.cmp(&T::VERSION) {
        std::cmp::Ordering::Equal => serde_json::from_str(json).ok(),
        std::cmp::Ordering::Less => T::upgrade(version, json),
        std::cmp::Ordering::Greater => None,
    }
}

/// By account (`None` for the channel's own), then by owner and key.
#[derive(Default)]
pub(crate) struct SavedStates {
    all: BTreeMap<Option<AccountId>, BTreeMap<(Owner, String), StateRecord>>,
    changed: BTreeSet<(Owner, String)>,
}

impl SavedStates {
    pub fn adopt(&mut self, records: Vec<StateRecord>) {
        for record in records {
            self.all
                .entry(record.owner.account())
                .or_default()
                .insert((record.owner, record.key.clone()), record);
        }
    }

    pub fn forget(&mut self, account: AccountId) {
        self.all.remove(&Some(account));
    }

    pub fn forget_character(&mut self, account: AccountId, character: CharacterId) {
        let records = self.all.entry(Some(account)).or_default();
        records.retain(|(owner, _), _| *owner != Owner::Character(account, character));
    }

    pub fn have_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn has_changes_of(&self, account: AccountId) -> bool {
        self.changed.iter().any(|(owner, _)| owner.account() == Some(account))
    }

    pub fn put(&mut self, record: StateRecord) {
        self.changed.insert((record.owner, record.key.clone()));
        self.adopt(vec![record]);
    }

    pub fn delete_of_channel(&mut self, key: String) {
        let key = (Owner::Channel, key);
        self.all.entry(None).or_default().remove(&key);
        self.changed.insert(key);
    }

    pub fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        for key in std::mem::take(&mut self.changed) {
            match self.get(&key) {
                Some(record) => checkpoint.states.push(record.clone()),
                None if key.0 == Owner::Channel => checkpoint.deleted_states.push(key.1),
                None => {}
            }
        }
    }

    fn get(&self, key: &(Owner, String)) -> Option<&StateRecord> {
        self.all.get(&key.0.account())?.get(key)
    }
}

impl World {
    /// What was last saved for this owner, or the default.
    pub fn state<T: SavedState + Default>(&self, owner: Owner) -> Result<T, StateError> {
        self.check_held(owner)?;
        let Some(StateRecord { version, json, .. }) = self.states.get(&(owner, T::KEY.into())) else {
            return Ok(T::default());
        };
        read_state(*version, json).ok_or(StateError::Unreadable { key: T::KEY, version: *version })
    }

    /// Saves it with the next checkpoint, together with whatever else this step changed.
    pub fn save_state<T: SavedState>(&mut self, owner: Owner, state: &T) -> Result<(), StateError> {
        self.check_held(owner)?;
        let json = serde_json::to_string(state)?;
        self.states.put(StateRecord { owner, key: T::KEY.into(), version: T::VERSION, json });
        Ok(())
    }

    fn check_held(&self, owner: Owner) -> Result<(), StateError> {
        let held = match owner {
            Owner::Channel => true,
            Owner::Account(account) => self.accounts.is_loaded(account),
            Owner::Character(account, character) => {
                let playing = self.accounts.player_of_account(account).and_then(|id| self.players.get(id));
                playing.is_some_and(|player| player.character().id == character)
                    || self.accounts.has_resting(account, character)
            }
        };
        if held { Ok(()) } else { Err(StateError::NotHeld) }
    }
}
