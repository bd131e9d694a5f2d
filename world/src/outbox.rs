//! What the world says, and holding it back until it is true on disk.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use devias_protocol::ServerMessage;
use smallvec::{SmallVec, smallvec};

use crate::budget::cost;
use crate::maps::Entity;
use crate::panels::PageUpdate;
use crate::saving::{CheckpointNumber, Credentials, StoreRequest};
use crate::{ConnectionId, Now, PlayerId, World, sizes};

type Recipients = SmallVec<[ConnectionId; 4]>;

/// What a world asks its server to do.
#[derive(Debug, PartialEq)]
pub enum Output {
    /// Tell some game clients.
    Send {
        /// Never empty.
        to: Recipients,
        /// The same for all.
        message: ServerMessage,
    },
    /// Tell a browser's page.
    Page(ConnectionId, PageUpdate),
    /// The site is to let this code sign in once, for five minutes.
    SignInCode(Credentials, String),
    /// A game master has typed `/reload`.
    Reload(PlayerId),

    /// Close the socket once what came before is written.
    Close(ConnectionId),
    /// Stop reading this socket: its player has used up its share of the channel for the moment.
    Pause(ConnectionId),
    /// Read it again.
    Resume(ConnectionId),
    /// To be served in order with the checkpoints.
    Store(StoreRequest),
}

/// An output that waits for a checkpoint.
struct Waiting {
    checkpoint: CheckpointNumber,
    since: Now,
    bytes: usize,
    output: Output,
}

/// One connection's output that waits, in order.
#[derive(Default)]
struct Held {
    outputs: VecDeque<Waiting>,
    bytes: usize,
}

#[derive(Default)]
pub(crate) struct Outbox {
    step: Vec<Output>,
    ready: Vec<Output>,
    held: BTreeMap<ConnectionId, Held>,
    /// The estimated time that has gone into output.
    work: Duration,
}

impl Outbox {
    /// The bytes of minutes of busy play. A connection is closed if the store stays away for longer.
    const HELD_LIMIT: usize = 2 << 20;

    pub fn push(&mut self, output: Output) {
        let recipients = if let Output::Send { to, .. } = &output { to.len() } else { 1 };
        self.work += cost::of_output(sizes::of_output(&output), recipients);
        self.step.push(output);
    }

    pub fn send(&mut self, to: ConnectionId, message: ServerMessage) {
        self.push(Output::Send { to: smallvec![to], message });
    }

    pub fn work(&self) -> Duration {
        self.work
    }

    pub fn held_bytes(&self, connection: ConnectionId) -> usize {
        self.held.get(&connection).map_or(0, |held| held.bytes)
    }

    /// When the oldest output that the connection is waiting for was made.
    pub fn held_since(&self, connection: ConnectionId) -> Option<Now> {
        Some(self.held.get(&connection)?.outputs.front()?.since)
    }

    pub fn finish_step(&mut self, awaited: Option<CheckpointNumber>, now: Now) {
        if awaited.is_none() && self.held.is_empty() {
            self.ready.append(&mut self.step);
            return;
        }
        for output in std::mem::take(&mut self.step) {
            match output {
                Output::Send { mut to, message } => {
                    to.retain(|to| {
                        let copy = || Output::Send { to: smallvec![*to], message: message.clone() };
                        !self.hold(*to, awaited, now, copy)
                    });
                    if !to.is_empty() {
                        self.ready.push(Output::Send { to, message });
                    }
                }
                Output::Close(to) if self.hold(to, awaited, now, || Output::Close(to)) => {}
                Output::Page(to, update)
                    if self.hold(to, awaited, now, || Output::Page(to, update.clone())) => {}
                other => self.ready.push(other),
            }
        }
    }

    /// Queues the output if the step awaits a checkpoint or earlier output still waits.
    fn hold(
        &mut self,
        to: ConnectionId,
        awaited: Option<CheckpointNumber>,
        since: Now,
        output: impl FnOnce() -> Output,
    ) -> bool {
        let latest = || Some(self.held.get(&to)?.outputs.back()?.checkpoint);
        let Some(checkpoint) = awaited.or_else(latest) else { return false };
        let held = self.held.entry(to).or_default();
        if held.bytes < Self::HELD_LIMIT {
            let output = output();
            let bytes = size_of::<Waiting>() + sizes::of_output(&output);
            held.bytes += bytes;
            held.outputs.push_back(Waiting { checkpoint, since, bytes, output });
            if held.bytes >= Self::HELD_LIMIT {
                self.ready.push(Output::Close(to));
            }
        }
        true
    }

    pub fn release(&mut self, saved: CheckpointNumber) {
        self.held.retain(|_, held| {
            while let Some(due) = held.outputs.pop_front_if(|waiting| waiting.checkpoint <= saved) {
                held.bytes -= due.bytes;
                self.ready.push(due.output);
            }
            !held.outputs.is_empty()
        });
    }

    pub fn forget(&mut self, connection: ConnectionId) {
        self.held.remove(&connection);
    }

    pub fn drain(&mut self) -> impl Iterator<Item = Output> {
        self.ready.drain(..)
    }
}

impl World {
    /// To one player's client.
    pub fn send(&mut self, id: PlayerId, message: ServerMessage) {
        self.send_to_each([id], message);
    }

    /// The message is encoded once for all of them.
    pub fn send_to_each(&mut self, players: impl IntoIterator<Item = PlayerId>, message: ServerMessage) {
        let to = self.connections_of(players);
        self.post(to, message);
    }

    /// To everyone who sees the entity.
    pub(crate) fn show_others(&mut self, entity: Entity, message: ServerMessage) {
        self.show(entity, None, message);
    }

    /// To everyone who sees the entity, and to itself if it is a player.
    pub(crate) fn show_all(&mut self, entity: Entity, message: ServerMessage) {
        self.show(entity, entity.player(), message);
    }

    fn show(&mut self, entity: Entity, also: Option<PlayerId>, message: ServerMessage) {
        let observers = self.body(entity).map_or(&[][..], |body| &body.observers);
        let to = self.connections_of(observers.iter().copied().chain(also));
        self.post(to, message);
    }

    fn connections_of(&self, players: impl IntoIterator<Item = PlayerId>) -> Recipients {
        let players = players.into_iter();
        let mut connections = Recipients::with_capacity(players.size_hint().0);
        connections.extend(players.filter_map(|id| self.players.connection_of(id)));
        connections
    }

    fn post(&mut self, to: Recipients, message: ServerMessage) {
        if !to.is_empty() {
            self.outbox.push(Output::Send { to, message });
        }
    }
}
