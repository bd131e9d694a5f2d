//! What a channel knows of its players' messengers.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use devias_protocol::{Messenger, ServerMessage};

use super::changes::Pending;
use crate::actors::Ctx;
use crate::data::messenger::MessengerLimits;
use crate::kernel::{AccountId, ChannelId, CharacterId, Moment, Pace, PlayerId};
use crate::ledger::{Checkpoint, FeatureState, LetterId, MessengerChanges, MessengerRecord, RoomId};

/// How long a player waits for the store or for a host, before it is told that there is no answer.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

/// The messenger of a character that is online on this channel.
pub(super) struct OpenMessenger {
    pub player: PlayerId,
    /// Tells this login from the character's others, whose clients had other windows.
    pub visit: u64,
    /// What the client lists. It is `None` until the store has sent it.
    pub record: Option<MessengerRecord>,
    /// The friends that the client shows as online, each with its channel.
    pub online: BTreeMap<CharacterId, ChannelId>,
    /// The friends for whom the player wants a room, each with the moment when that is given up.
    pub wanted_rooms: BTreeMap<CharacterId, Moment>,
    /// The latest rooms for which the player was given a ticket.
    pub rooms: VecDeque<RoomId>,
}

/// The state of the messenger feature.
#[derive(Default)]
pub(crate) struct Messengers {
    pub(super) open: BTreeMap<CharacterId, OpenMessenger>,
    /// Pairs of a character, and a friend of it that is online here. They say whom to tell when the first comes or goes.
    pub(super) watchers: BTreeSet<(CharacterId, CharacterId)>,
    /// The characters on any channel that were given a ticket since they came online.
    pub(super) guests: BTreeSet<CharacterId>,
    /// The messengers that the store is reading.
    pub(super) being_read: BTreeSet<CharacterId>,
    /// The letters that the store is reading, by their receiver.
    pub(super) being_opened: BTreeMap<CharacterId, BTreeSet<LetterId>>,
    /// The letters whose deletion waits for the store.
    pub(super) being_deleted: BTreeSet<LetterId>,
    /// How often each account has asked for a change lately.
    pub(super) paces: BTreeMap<AccountId, Pace>,
    /// The changes for the next checkpoint, by a rising number.
    pub(super) queued: BTreeMap<u64, Pending>,
    /// The changes in the checkpoint that the store is writing.
    pub(super) being_written: BTreeMap<u64, Pending>,
    /// How many of both kinds each account has. Plugins' are under `None`.
    pub(super) pending_counts: BTreeMap<Option<AccountId>, usize>,
    /// The limits that were in force when the latest change was queued.
    pub(super) limits: MessengerLimits,
    last_number: u64,
}

impl Messengers {
    /// Returns a number for a visit or a change, which is higher than all before.
    pub(super) fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

impl FeatureState for Messengers {
    fn has_changes(&self) -> bool {
        !self.queued.is_empty()
    }

    fn has_changes_of(&self, account: AccountId) -> bool {
        self.pending_counts.contains_key(&Some(account))
    }

    fn forget_account(&mut self, account: AccountId) {
        self.paces.remove(&account);
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        self.being_written = std::mem::take(&mut self.queued);
        if !self.being_written.is_empty() {
            let list = self.being_written.values().map(|pending| pending.change.clone()).collect();
            checkpoint.social.messenger = MessengerChanges { limits: self.limits, list };
        }
    }
}

/// Returns the character's messenger, if the character is online on this channel.
pub(super) fn messenger(cx: &Ctx, owner: CharacterId) -> Option<&OpenMessenger> {
    cx.features.get::<Messengers>().open.get(&owner)
}

/// Returns the character's messenger for changing, if the character is online on this channel.
pub(super) fn messenger_mut(cx: &mut Ctx, owner: CharacterId) -> Option<&mut OpenMessenger> {
    cx.features.get_mut::<Messengers>().open.get_mut(&owner)
}

/// Returns what the character's client lists, once the store has sent that.
pub(super) fn record(cx: &Ctx, owner: CharacterId) -> Option<&MessengerRecord> {
    messenger(cx, owner)?.record.as_ref()
}

/// Sends a change to the character's client. It does nothing if the character is not online on this channel.
pub(super) fn show(cx: &mut Ctx, owner: CharacterId, change: Messenger) {
    if let Some(player) = messenger(cx, owner).map(|open| open.player) {
        cx.send(player, ServerMessage::Messenger(change));
    }
}

/// Sends a refusal that frees a locked button, even if the client's other messages wait for the store.
pub(super) fn send_at_once(cx: &mut Ctx, id: PlayerId, refusal: ServerMessage) {
    if let Some(connection) = cx.players.connection_of(id) {
        cx.outbox.send_past_held(connection, refusal);
    }
}
