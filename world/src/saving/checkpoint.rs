use devias_protocol::Zen;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{AdminAction, Balance, Claim, Delivery, Movement, Payment, Place, RunNumber, Score, StateRecord};
use crate::characters::Character;
use crate::items::PlacedItem;
use crate::mini_games::NOTICEABLE;
use crate::{AccountId, CharacterId, DeliveryId, ItemId, Now, Urgency, World};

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
    run: RunNumber,
    /// The checkpoint that is gathering.
    next: CheckpointNumber,
    /// The one that the store has, and since when.
    writing: Option<(CheckpointNumber, Now)>,
    urgent: bool,
    step_must_wait: bool,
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

impl World {
    /// Holds back all that this step tells anyone until its changes are saved.
    pub fn confirm_when_saved(&mut self) {
        self.saving.step_must_wait = true;
    }

    /// Whether the store has been at one checkpoint for long enough that players notice.
    pub(crate) fn is_store_behind(&self) -> bool {
        self.saving.writing.is_some_and(|(_, since)| self.time_since(since) >= NOTICEABLE)
    }

    pub(crate) fn checkpoint_urgency(&self) -> Urgency {
        let changed = || {
            self.players.have_changed()
                || self.accounts.have_changed()
                || self.books.have_changed()
                || self.features.iter().any(|feature| feature.has_changes())
        };
        match (self.saving.is_writing(), self.saving.urgent) {
            (false, true) => Urgency::Now,
            (false, false) if changed() => Urgency::Soon,
            _ => Urgency::None,
        }
    }

    pub(crate) fn take_checkpoint(&mut self) -> Option<Checkpoint> {
        if self.checkpoint_urgency() == Urgency::None {
            return None;
        }
        let now = self.present();
        let saving = &mut self.saving;
        let mut checkpoint = Checkpoint { run: saving.run, number: saving.next, ..Checkpoint::default() };
        saving.writing = Some((saving.next, now));
        saving.urgent = false;
        saving.next.0 += 1;
        self.players.for_each_changed(|player| {
            player.note_position(&self.instances);
            player.hero.add_changes_to(&mut checkpoint);
            player.vault.add_changes_to(player.hero.character.account, &mut checkpoint);
        });
        self.accounts.add_changes_to(&mut checkpoint);
        self.books.add_changes_to(&mut checkpoint);
        for feature in self.features.iter_mut() {
            feature.add_changes_to(&mut checkpoint);
        }
        checkpoint.at = self.calendar.instant();
        Some(checkpoint)
    }

    pub(super) fn checkpoint_saved(&mut self, number: CheckpointNumber, repeated: &[DeliveryId]) {
        if let Some((_, since)) = self.saving.writing.take_if(|(writing, _)| *writing == number) {
            if self.time_since(since) >= NOTICEABLE {
                self.extend_table_deadlines(self.now - since.moment);
            }
            self.outbox.release(number);
            self.deliveries_saved(repeated);
            self.release_accounts(number);
        }
    }
}
