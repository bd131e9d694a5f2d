//! A checkpoint, and the state of the one that is being written.

use std::time::Duration;

use devias_protocol::Zen;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::admin_action::AdminAction;
use super::books::{Payment, Place};
use super::character::Character;
use super::records::{Balance, Claim, Delivery, Movement, Score, StateRecord};
use crate::data::items::PlacedItem;
use crate::kernel::{AccountId, CharacterId, ItemId, Now, RunNumber};

/// Counts from 1 in each run, so that a store can tell a repeat from the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct CheckpointNumber(pub i64);

/// Who has an item that is not in a delivery.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    /// Worn, in the bag or in an open window.
    Character(CharacterId),
    /// An account's.
    Vault(AccountId),
}

impl From<Holder> for Place {
    fn from(holder: Holder) -> Place {
        match holder {
            Holder::Character(id) => Place::Character(id),
            Holder::Vault(account) => Place::Vault(account),
        }
    }
}

/// Everything that changed since the last one. A store applies all removals before any addition, and must
/// refuse an item that is then in two places.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Checkpoint {
    /// The store refuses it unless this is the channel's current run.
    pub run: RunNumber,
    /// One more than the last.
    pub number: CheckpointNumber,
    /// By the game's calendar.
    pub at: Timestamp,
    /// With their items and saved states.
    pub deleted_characters: Vec<CharacterId>,
    /// Those that changed, each whole.
    pub characters: Vec<Character>,
    /// An item that moved or changed is removed and placed again.
    pub items_removed: Vec<(Holder, ItemId)>,
    /// In their new places.
    pub items_placed: Vec<(Holder, PlacedItem)>,
    /// The items that their owners have thrown on the ground.
    pub items_dropped: Vec<ItemId>,
    /// They account for every change of Zen, in purses, vaults and deliveries.
    pub payments: Vec<Payment>,
    /// To be granted unless another channel was first.
    pub claims: Vec<Claim>,
    /// By game masters.
    pub banned: Vec<AccountId>,
    /// Lines for the admins' log, in order.
    pub admin_actions: Vec<AdminAction>,
    /// The new contents.
    pub vault_zen: Vec<(AccountId, Zen)>,
    /// Each replaces the stored one of its id, contents included.
    pub deliveries: Vec<Delivery>,
    /// Each replaces the stored one of its owner and key.
    pub states: Vec<StateRecord>,
    /// Keys of the channel's own states.
    pub deleted_states: Vec<String>,
    /// The new contents of purses. An empty one need not be kept.
    pub balances: Vec<Balance>,
    /// In order. They account for every change of `balances`.
    pub movements: Vec<Movement>,
    /// Each replaces the stored one of its owner and ranking.
    pub scores: Vec<Score>,
}

impl Checkpoint {
    /// Notes how a holder's items differ from the stored ones, and updates that copy.
    pub(crate) fn add_items(&mut self, holder: Holder, now: &[PlacedItem], stored: &mut Vec<PlacedItem>) {
        if now != stored {
            self.items_removed
                .extend(stored.iter().filter(|old| !now.contains(old)).map(|old| (holder, old.item.id)));
            self.items_placed
                .extend(now.iter().filter(|new| !stored.contains(new)).map(|new| (holder, *new)));
            now.clone_into(stored);
        }
    }
}

pub(crate) struct Saving {
    pub(crate) run: RunNumber,
    /// The checkpoint that is gathering.
    pub(crate) next: CheckpointNumber,
    /// The one that the store has, and since when.
    pub(crate) writing: Option<(CheckpointNumber, Now)>,
    pub(crate) urgent: bool,
    pub(crate) step_must_wait: bool,
}

impl Saving {
    pub fn new(run: RunNumber) -> Saving {
        Saving { run, next: CheckpointNumber(1), writing: None, urgent: false, step_must_wait: false }
    }

    /// Asks for the gathering checkpoint to be written at once, and returns its number.
    pub fn hurry(&mut self) -> CheckpointNumber {
        self.urgent = true;
        self.next
    }

    /// The checkpoint that this step's output has to wait for, if any.
    pub fn take_awaited(&mut self) -> Option<CheckpointNumber> {
        std::mem::take(&mut self.step_must_wait).then(|| self.hurry())
    }

    pub fn is_awaited(&self) -> bool {
        self.urgent || self.is_writing()
    }

    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }
}

/// A shorter wait is ordinary lag.
pub(crate) const NOTICEABLE: Duration = Duration::from_secs(1);
