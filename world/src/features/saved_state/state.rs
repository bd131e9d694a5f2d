//! Plugins' own saved state, which is written in the same checkpoints as everything else.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId, cost};
use crate::ledger::{AccountRecord, Checkpoint, FeatureState, Owner, Run, StateRecord};
use crate::text;

/// A type that a plugin saves. Declare it with [`Registry::saved_state`](crate::Registry::saved_state).
pub trait SavedState: Serialize + DeserializeOwned {
    /// The state's key, such as `gaion.exchanges`. It must be unique on the server, and has no slash.
    const KEY: &str;
    /// The version of the type. Raise it when old JSON no longer reads as this type, and write
    /// [`upgrade`](Self::upgrade).
    const VERSION: u32 = 1;

    /// Set this for a state that holds dates or is tied to them, such as plans or a season's progress. A rehearsal then
    /// begins from the real state but saves to a copy, so that its pretended date spoils nothing.
    const IS_DATED: bool = false;

    /// Reads the JSON that an earlier version saved. Return `None` if that is not possible, as the default does.
    fn upgrade(_version: u32, _json: &str) -> Option<Self> {
        None
    }
}

/// Why a state could not be read or saved. What is stored stays as it is.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    /// The owner's account is not on this channel, or the account has no such character.
    #[error("the account is not on this channel")]
    NotHeld,
    /// The stored value does not fit the type.
    #[error("the saved state {key} of version {version} cannot be read; it was left as it is")]
    Unreadable {
        /// The key of the state's type.
        key: &'static str,
        /// The version of the stored value.
        version: u32,
    },
    /// The value cannot be written as JSON.
    #[error("the state cannot be written as JSON: {0}")]
    Unwritable(#[from] serde_json::Error),
    /// A key of the server's state is too long.
    #[error("a key of the server's state has {bytes} bytes, and may have at most {most}")]
    KeyTooLong {
        /// The length of the key.
        bytes: usize,
        /// The limit.
        most: usize,
    },
    /// A value of the server's state is too large.
    #[error("the server's value {key:?} has {bytes} bytes, and may have at most {most}")]
    ValueTooLarge {
        /// The value's key.
        key: String,
        /// The length of the value's JSON text.
        bytes: usize,
        /// The limit.
        most: usize,
    },
    /// The server's state has no room for another key.
    #[error("the server's state may have at most {most} keys; delete some first")]
    TooManyKeys {
        /// The limit.
        most: usize,
    },
    /// The server's state has no room for more text.
    #[error("the server's state may have at most {most} bytes in all; delete some keys first")]
    TooManyBytes {
        /// The limit.
        most: usize,
    },
    /// So many changes to the server's state wait for the store that no new key is accepted until they are saved.
    #[error("{most} changed keys of the server's state are still waiting for the database")]
    TooManyUnsaved {
        /// The limit.
        most: usize,
    },
}

impl From<StateError> for Text {
    /// Logs the cause, which only the admin can fix, and returns a general refusal for the player.
    fn from(error: StateError) -> Text {
        tracing::error!("{error}");
        text!("core.state_unreadable")
    }
}

/// Reads a stored state, and upgrades it if its version is older. Returns `None` if it cannot be read, or if its
/// version is newer than the type's.
pub(crate) fn read_state<T: SavedState>(version: u32, json: &str) -> Option<T> {
    match version.cmp(&T::VERSION) {
        std::cmp::Ordering::Equal => serde_json::from_str(json).ok(),
        std::cmp::Ordering::Less => T::upgrade(version, json),
        std::cmp::Ordering::Greater => None,
    }
}

/// Returns the record under which a state is stored, for an import. The type must be one that JSON can always hold.
pub(crate) fn record_of<T: SavedState>(owner: Owner, state: &T) -> StateRecord {
    let json = serde_json::to_string(state).expect("numbers can be written as JSON");
    StateRecord { owner, key: T::KEY.into(), version: T::VERSION, json }
}

/// The saved states that this channel holds. They are kept by account, with `None` for the channel's own, and then by
/// owner and key.
#[derive(Default)]
pub(crate) struct SavedStates {
    all: BTreeMap<Option<AccountId>, BTreeMap<(Owner, String), StateRecord>>,
    changed: BTreeSet<(Owner, String)>,
    /// The channel's own states that are kept as their types, by key.
    parsed: RefCell<BTreeMap<&'static str, Arc<dyn Any + Send + Sync>>>,
    /// The estimated time that has gone into reading and writing JSON.
    work: Cell<Duration>,
}

impl FeatureState for SavedStates {
    fn adopt_run(&mut self, run: &mut Run) {
        self.adopt(std::mem::take(&mut run.states));
    }

    fn adopt_account(&mut self, record: &mut AccountRecord) {
        self.adopt(std::mem::take(&mut record.states));
    }

    fn forget_account(&mut self, account: AccountId) {
        self.all.remove(&Some(account));
    }

    fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    fn has_changes_of(&self, account: AccountId) -> bool {
        self.changed.iter().any(|(owner, _)| owner.account() == Some(account))
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        for key in std::mem::take(&mut self.changed) {
            match self.get(&key) {
                Some(record) => checkpoint.states.push(record.clone()),
                None if key.0 == Owner::Channel => checkpoint.deleted_states.push(key.1),
                None => {}
            }
        }
    }
}

impl SavedStates {
    fn adopt(&mut self, records: Vec<StateRecord>) {
        for record in records {
            self.all
                .entry(record.owner.account())
                .or_default()
                .insert((record.owner, record.key.clone()), record);
        }
    }

    /// Returns all states of the channel itself.
    pub fn of_channel(&self) -> impl Iterator<Item = &StateRecord> {
        self.all.get(&None).into_iter().flat_map(BTreeMap::values)
    }

    /// Takes out the states of a character that has been deleted.
    pub fn take_of_character(&mut self, account: AccountId, character: CharacterId) -> Vec<StateRecord> {
        let records = self.all.entry(Some(account)).or_default();
        let own = records.extract_if(.., |(owner, _), _| *owner == Owner::Character(account, character));
        own.map(|(_, record)| record).collect()
    }

    /// Returns the estimated time that has gone into reading and writing states.
    pub fn work(&self) -> Duration {
        self.work.get()
    }

    /// Adds or replaces a state, and marks it for the next checkpoint.
    pub fn put(&mut self, record: StateRecord) {
        *self.work.get_mut() += cost::of_saving(record.json.len());
        self.changed.insert((record.owner, record.key.clone()));
        self.adopt(vec![record]);
    }

    /// Deletes one of the channel's own states, with the next checkpoint.
    pub fn delete_of_channel(&mut self, key: String) {
        let key = (Owner::Channel, key);
        self.all.entry(None).or_default().remove(&key);
        self.changed.insert(key);
    }

    fn get(&self, key: &(Owner, String)) -> Option<&StateRecord> {
        self.all.get(&key.0.account())?.get(key)
    }
}

/// See [`World::state`](crate::World::state).
pub(crate) fn state<T: SavedState + Default>(cx: &Ctx, owner: Owner) -> Result<T, StateError> {
    let Some(StateRecord { version, json, .. }) = stored_state(cx, owner, T::KEY, T::IS_DATED)? else {
        return Ok(T::default());
    };
    read_state(*version, json).ok_or(StateError::Unreadable { key: T::KEY, version: *version })
}

/// See [`World::save_state`](crate::World::save_state).
pub(crate) fn save_state<T: SavedState>(cx: &mut Ctx, owner: Owner, state: &T) -> Result<(), StateError> {
    check_held(cx, owner)?;
    let json = serde_json::to_string(state)?;
    if owner == Owner::Channel {
        cx.features.get_mut::<SavedStates>().parsed.get_mut().remove(T::KEY);
    }
    let key = key_to_write(cx, T::KEY, T::IS_DATED);
    cx.features.get_mut::<SavedStates>().put(StateRecord { owner, key, version: T::VERSION, json });
    Ok(())
}

/// See [`World::saved_json`](crate::World::saved_json).
pub(crate) fn saved_json<'cx>(cx: &'cx Ctx, owner: Owner, key: &str) -> Result<Option<&'cx str>, StateError> {
    Ok(stored_state(cx, owner, key, false)?.map(|record| record.json.as_str()))
}

/// See [`World::save_json`](crate::World::save_json).
pub(crate) fn save_json(
    cx: &mut Ctx,
    owner: Owner,
    key: &str,
    value: &serde_json::Value,
) -> Result<(), StateError> {
    check_held(cx, owner)?;
    let record = StateRecord { owner, key: key.into(), version: 1, json: value.to_string() };
    cx.features.get_mut::<SavedStates>().put(record);
    Ok(())
}

/// See [`World::shared_state`](crate::World::shared_state).
pub(crate) fn shared_state<T: SavedState + Default + Send + Sync + 'static>(
    cx: &Ctx,
) -> Result<Arc<T>, StateError> {
    let known = cx
        .features
        .get::<SavedStates>()
        .parsed
        .borrow()
        .get(T::KEY)
        .and_then(|state| state.clone().downcast().ok());
    if let Some(state) = known {
        return Ok(state);
    }
    let state = Arc::new(self::state::<T>(cx, Owner::Channel)?);
    cx.features.get::<SavedStates>().parsed.borrow_mut().insert(T::KEY, state.clone());
    Ok(state)
}

/// See [`World::save_shared_state`](crate::World::save_shared_state).
pub(crate) fn save_shared_state<T: SavedState + Send + Sync + 'static>(
    cx: &mut Ctx,
    state: T,
) -> Result<(), StateError> {
    save_state(cx, Owner::Channel, &state)?;
    cx.features.get_mut::<SavedStates>().parsed.get_mut().insert(T::KEY, Arc::new(state));
    Ok(())
}

/// Returns the stored record for a key, if there is one. A rehearsal reads its own copy of a dated state if it has made
/// one. Fails if the owner is not on this channel.
pub(super) fn stored_state<'cx>(
    cx: &'cx Ctx,
    owner: Owner,
    key: &str,
    is_dated: bool,
) -> Result<Option<&'cx StateRecord>, StateError> {
    check_held(cx, owner)?;
    let own = cx.features.get::<SavedStates>().get(&(owner, key_to_write(cx, key, is_dated)));
    let record = own.or_else(|| cx.features.get::<SavedStates>().get(&(owner, key.into())));
    if let Some(record) = record {
        cx.features
            .get::<SavedStates>()
            .work
            .set(cx.features.get::<SavedStates>().work() + cost::of_building(record.json.len()));
    }
    Ok(record)
}

/// Returns the key under which a state is saved. A rehearsal saves a dated state under a key of its own.
pub(crate) fn key_to_write(cx: &Ctx, key: &str, is_dated: bool) -> String {
    if is_dated && cx.calendar.is_rehearsal() { format!("{key}@rehearsal") } else { key.into() }
}

fn check_held(cx: &Ctx, owner: Owner) -> Result<(), StateError> {
    let held = match owner {
        Owner::Channel => true,
        Owner::Account(account) => cx.accounts.is_loaded(account),
        Owner::Character(account, character) => {
            let playing = cx.accounts.player_here_or_away(account).and_then(|id| cx.players.get(id));
            playing.is_some_and(|player| player.character().id == character)
                || cx.accounts.has_resting(account, character)
        }
    };
    if held { Ok(()) } else { Err(StateError::NotHeld) }
}
