//! This channel's copy of the state that belongs to the whole server.
//!
//! The store owns the state. A key shows what the store last said of it, then the change that is being written, and then
//! the change that waits for the next checkpoint. The store sends no news between writing a checkpoint and answering it,
//! so an addition is never counted both in what the store said and in what is being written.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::time::Duration;

use super::saved_state::StateError;
use crate::actors::{Ctx, Event};
use crate::ledger::{ChangeNumber, Checkpoint, FeatureState, Run, ServerUpdate, ValueChange};

/// The most bytes that a key of the server's state can have.
pub const LONGEST_SERVER_KEY: usize = 256;
/// The most bytes that one value of the server's state can have.
pub const LARGEST_SERVER_VALUE: usize = 64 << 10;
/// The most keys that the server's state can have.
pub const MOST_SERVER_KEYS: usize = 100_000;
/// The most bytes that all keys and values of the server's state can have together.
pub const MOST_SERVER_BYTES: usize = 16 << 20;

/// Deleted keys wait for the store too, so without this limit an outage could fill the memory with them.
const MOST_PENDING_KEYS: usize = 2 * MOST_SERVER_KEYS;
/// Other channels read the news twice a second, so a change that is saved this soon reaches them within a second. Saving
/// at once would make a counter of kills cost a checkpoint for each kill.
const SAVE_WITHIN: Duration = Duration::from_millis(300);

/// The server's state as this channel sees it.
#[derive(Default)]
pub(crate) struct ServerState {
    /// What plugins read. It includes the pending changes.
    values: BTreeMap<String, String>,
    /// The size of all keys and values in `values`.
    bytes: usize,
    /// The keys with a change that the store has not confirmed.
    pending: BTreeMap<String, Pending>,
    has_unsaved: bool,
    seen: ChangeNumber,
}

/// The parts from which a key's value is worked out while the store has not confirmed a change to it.
struct Pending {
    /// What the store last said of the key.
    stored: Option<String>,
    /// The change in the checkpoint that is being written.
    writing: Option<ValueChange>,
    /// The change for the next checkpoint.
    unsaved: Option<ValueChange>,
}

impl Pending {
    fn value(&self) -> Option<String> {
        let changes = self.writing.iter().chain(&self.unsaved);
        changes.fold(self.stored.clone(), |value, change| change.apply(value.as_deref()))
    }
}

impl FeatureState for ServerState {
    fn adopt_run(&mut self, run: &mut Run) {
        self.take_update(std::mem::take(&mut run.server_values));
    }

    fn has_changes(&self) -> bool {
        self.has_unsaved
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        self.has_unsaved = false;
        checkpoint.server_changes.seen = self.seen;
        for (key, pending) in &mut self.pending {
            pending.writing = pending.unsaved.take();
            if let Some(change) = &pending.writing {
                checkpoint.server_changes.changes.push((key.clone(), change.clone()));
            }
        }
    }
}

impl ServerState {
    fn value(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }

    /// Sets what plugins read under a key. Returns whether that has changed.
    fn show(&mut self, key: &str, json: Option<String>) -> bool {
        if self.value(key) == json.as_deref() {
            return false;
        }
        let size = |json: &String| key.len() + json.len();
        self.bytes += json.as_ref().map_or(0, size);
        let old = match json {
            Some(json) => self.values.insert(key.to_owned(), json),
            None => self.values.remove(key),
        };
        self.bytes -= old.as_ref().map_or(0, size);
        true
    }

    /// Notes what the store has under a key. Returns whether plugins now read something else.
    fn note_stored(&mut self, key: &str, json: Option<String>) -> bool {
        let shown = match self.pending.get_mut(key) {
            Some(pending) => {
                pending.stored = json;
                pending.value()
            }
            None => json,
        };
        self.show(key, shown)
    }

    /// Returns whether plugins now read something else.
    fn take_update(&mut self, update: ServerUpdate) -> bool {
        let mut gone = BTreeSet::new();
        if update.is_complete {
            gone.extend(self.values.keys().chain(self.pending.keys()).cloned());
        }
        let mut has_changed = false;
        for (key, json) in update.values {
            gone.remove(&key);
            has_changed |= self.note_stored(&key, json);
        }
        for key in gone {
            has_changed |= self.note_stored(&key, None);
        }
        self.seen = update.up_to;
        has_changed
    }

    /// Checks the limits that hold for deleting a key as well as for setting it.
    fn check_key(&self, key: &str) -> Result<(), StateError> {
        if key.len() > LONGEST_SERVER_KEY {
            return Err(StateError::KeyTooLong { bytes: key.len(), most: LONGEST_SERVER_KEY });
        }
        let is_new = !self.values.contains_key(key) && !self.pending.contains_key(key);
        if is_new && self.pending.len() >= MOST_PENDING_KEYS {
            return Err(StateError::TooManyUnsaved { most: MOST_PENDING_KEYS });
        }
        Ok(())
    }

    /// Checks that all these keys could be set, each to a text of that many bytes.
    fn check<'k>(&self, values: impl IntoIterator<Item = (&'k str, usize)>) -> Result<(), StateError> {
        let mut new_keys = 0;
        let mut growth = 0;
        for (key, json_bytes) in values {
            self.check_key(key)?;
            if json_bytes > LARGEST_SERVER_VALUE {
                let most = LARGEST_SERVER_VALUE;
                return Err(StateError::ValueTooLarge { key: key.to_owned(), bytes: json_bytes, most });
            }
            growth += match self.value(key) {
                Some(old) => json_bytes.saturating_sub(old.len()),
                None if self.values.len() + new_keys >= MOST_SERVER_KEYS => {
                    return Err(StateError::TooManyKeys { most: MOST_SERVER_KEYS });
                }
                None if new_keys > 0 && self.pending.len() + new_keys >= MOST_PENDING_KEYS => {
                    return Err(StateError::TooManyUnsaved { most: MOST_PENDING_KEYS });
                }
                None => {
                    new_keys += 1;
                    key.len() + json_bytes
                }
            };
        }
        // Channels that write at the same moment can pass the limit together. A value must still be able to shrink then.
        if growth > 0 && self.bytes + growth > MOST_SERVER_BYTES {
            return Err(StateError::TooManyBytes { most: MOST_SERVER_BYTES });
        }
        Ok(())
    }
}

/// See [`World::server_value`](crate::World::server_value).
pub(crate) fn value<'cx>(cx: &'cx Ctx, key: &str) -> Option<&'cx str> {
    cx.features.get::<ServerState>().value(key)
}

/// See [`World::server_values_under`](crate::World::server_values_under).
pub(crate) fn values_under<'cx>(cx: &'cx Ctx, prefix: &str) -> impl Iterator<Item = (&'cx str, &'cx str)> {
    let values = &cx.features.get::<ServerState>().values;
    let from_prefix = values.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
    from_prefix
        .take_while(move |(key, _)| key.starts_with(prefix))
        .map(|(key, json)| (key.as_str(), json.as_str()))
}

/// See [`World::check_server_values`](crate::World::check_server_values).
pub(crate) fn check<'k>(
    cx: &Ctx,
    values: impl IntoIterator<Item = (&'k str, usize)>,
) -> Result<(), StateError> {
    cx.features.get::<ServerState>().check(values)
}

/// See [`World::set_server_value`](crate::World::set_server_value).
pub(crate) fn set(cx: &mut Ctx, key: &str, json: Option<String>) -> Result<(), StateError> {
    let state = cx.features.get::<ServerState>();
    match &json {
        Some(json) => state.check([(key, json.len())])?,
        None => state.check_key(key)?,
    }
    replace_unsaved_change(cx, key, ValueChange::Set(json));
    Ok(())
}

/// See [`World::add_to_server_value`](crate::World::add_to_server_value).
pub(crate) fn add(cx: &mut Ctx, key: &str, amount: i64) -> Result<(), StateError> {
    let state = cx.features.get::<ServerState>();
    let addition = ValueChange::adding(amount);
    let sum = addition.apply(state.value(key));
    state.check([(key, sum.map_or(0, |json| json.len()))])?;
    let change = match state.pending.get(key).and_then(|pending| pending.unsaved.as_ref()) {
        Some(earlier) => earlier.then_adding(amount),
        None => addition,
    };
    replace_unsaved_change(cx, key, change);
    Ok(())
}

fn replace_unsaved_change(cx: &mut Ctx, key: &str, change: ValueChange) {
    let state = cx.features.get_mut::<ServerState>();
    let pending = state.pending.entry(key.to_owned()).or_insert_with(|| Pending {
        stored: state.values.get(key).cloned(),
        writing: None,
        unsaved: None,
    });
    pending.unsaved = Some(change);
    let shown = pending.value();
    state.show(key, shown);
    if !std::mem::replace(&mut state.has_unsaved, true) {
        let checkpoint = cx.saving.next;
        cx.after(SAVE_WITHIN, move |cx| {
            if cx.saving.next == checkpoint {
                cx.saving.hurry();
            }
        });
    }
}

/// Notes that the checkpoint that was being written is saved. Call it before passing on the update in the store's answer,
/// so that only what other channels did counts as news.
pub(crate) fn changes_saved(cx: &mut Ctx) {
    cx.features.get_mut::<ServerState>().pending.retain(|_, pending| {
        if let Some(change) = pending.writing.take() {
            pending.stored = change.apply(pending.stored.as_deref());
        }
        pending.unsaved.is_some()
    });
}

/// Brings the copy up to date, and tells plugins if they now read something else.
pub(crate) fn receive_update(cx: &mut Ctx, update: ServerUpdate) {
    if cx.features.get_mut::<ServerState>().take_update(update) {
        cx.notify(Event::ServerStateChanged);
    }
}
