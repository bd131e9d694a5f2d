//! A checkpoint, and the state of the one that is being written.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_protocol::Zen;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::admin_action::AdminAction;
use super::books::{Payment, Place};
use super::causes::{Cause, ItemMove};
use super::character::{Character, WholeCharacter};
use super::records::{Balance, Claim, Delivery, Movement, Score, StateRecord};
use super::server_state::{ChangeNumber, ServerChanges};
use super::social::SocialRequests;
use super::store_listing::StoreListing;
use crate::data::items::PlacedItem;
use crate::kernel::texts::Language;
use crate::kernel::{AccountId, CharacterId, ItemId, Now, RunNumber};

/// The number of a checkpoint. It counts from 1 in each run, so that a store can tell a repeated checkpoint from the
/// next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct CheckpointNumber(pub i64);

/// Who has an item that is not in a delivery.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    /// A character, which wears the item or has it in the bag or in an open window.
    Character(CharacterId),
    /// An account's vault.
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

/// Everything that changed since the last checkpoint. A store applies all removals before any addition, and must refuse
/// an item that is then in two places.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Checkpoint {
    /// The run that made the checkpoint. The store refuses it unless this is the channel's current run.
    pub run: RunNumber,
    /// The checkpoint's number, which is one more than that of the last checkpoint.
    pub number: CheckpointNumber,
    /// When the checkpoint was made, by the game's calendar.
    pub at: Timestamp,
    /// The characters to delete, with their items and saved states.
    pub deleted_characters: Vec<CharacterId>,
    /// The deleted characters as they were at their end, which may be newer than what the store has of them. The store
    /// keeps them for a while, so that they can be brought back.
    pub kept_characters: Vec<WholeCharacter>,
    /// The characters that changed. Each is given whole.
    pub characters: Vec<Character>,
    /// The items that left their places. An item that moved or changed is removed and then placed again.
    pub items_removed: Vec<(Holder, ItemId)>,
    /// The items that are new or changed, in their new places.
    pub items_placed: Vec<(Holder, PlacedItem)>,
    /// The steps that items took, in order and with their causes. A store fills in the steps that are missing.
    pub item_moves: Vec<ItemMove>,
    /// The payments, which account for every change of Zen in purses, vaults and deliveries.
    pub payments: Vec<Payment>,
    /// The causes of the payments that belong to a deal, by the payment's id.
    pub payment_causes: BTreeMap<i64, Cause>,
    /// The claims to grant, unless another channel was first.
    pub claims: Vec<Claim>,
    /// The languages that accounts have chosen in the game.
    pub languages: Vec<(AccountId, Language)>,
    /// Lines for the admins' log, in order.
    pub admin_actions: Vec<AdminAction>,
    /// The admins' orders that have been carried out, by account and key.
    pub orders_done: Vec<(AccountId, String)>,
    /// The new amount of Zen in each vault whose Zen changed.
    pub vault_zen: Vec<(AccountId, Zen)>,
    /// The personal stores that opened or changed, by their keepers. `None` is a store that closed.
    pub store_listings: BTreeMap<CharacterId, Option<StoreListing>>,
    /// The deliveries that changed. Each replaces the stored delivery with the same id, contents included.
    pub deliveries: Vec<Delivery>,
    /// The saved states that changed. Each replaces the stored state with the same owner and key.
    pub states: Vec<StateRecord>,
    /// The keys of the channel's own states that are to be deleted.
    pub deleted_states: Vec<String>,
    /// The changes to the state that belongs to the whole server.
    pub server_changes: ServerChanges,
    /// What the store is asked to decide about guilds, friends and letters.
    pub social: SocialRequests,
    /// The last change to guilds, friends and letters that the channel has heard of.
    pub social_seen: ChangeNumber,
    /// The new balances of the purses that changed. The store need not keep a balance of zero.
    pub balances: Vec<Balance>,
    /// The movements of currencies, in order. They account for every change in `balances`.
    pub movements: Vec<Movement>,
    /// The new scores. Each replaces the stored score with the same owner and ranking.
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

/// Keeps track of which checkpoint is being written, and of whether anything waits for the next one.
pub(crate) struct Saving {
    pub(crate) run: RunNumber,
    /// The number of the checkpoint that is collecting changes now.
    pub(crate) next: CheckpointNumber,
    /// The checkpoint that the store is writing, and when it was handed over.
    pub(crate) writing: Option<(CheckpointNumber, Now)>,
    /// Whether the next checkpoint is to be written at once.
    pub(crate) urgent: bool,
    /// Whether this step's output must wait for the next checkpoint.
    pub(crate) step_must_wait: bool,
}

impl Saving {
    /// Starts a run, with checkpoint 1 as the next.
    pub fn new(run: RunNumber) -> Saving {
        Saving { run, next: CheckpointNumber(1), writing: None, urgent: false, step_must_wait: false }
    }

    /// Asks for the next checkpoint to be written at once, and returns its number.
    pub fn hurry(&mut self) -> CheckpointNumber {
        self.urgent = true;
        self.next
    }

    /// Returns the checkpoint that this step's output must wait for, if any, and hurries it. Call it once a step.
    pub fn take_awaited(&mut self) -> Option<CheckpointNumber> {
        std::mem::take(&mut self.step_must_wait).then(|| self.hurry())
    }

    /// Returns whether a checkpoint is urgent or is being written, so that output may be waiting for it.
    pub fn is_awaited(&self) -> bool {
        self.urgent || self.is_writing()
    }

    /// Returns whether the store is writing a checkpoint.
    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }
}

/// Players notice a wait for the store that lasts this long. A shorter wait is ordinary lag.
pub(crate) const NOTICEABLE: Duration = Duration::from_secs(1);
