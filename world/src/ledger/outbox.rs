//! The world's output, and holding it back until the changes that it tells of are saved.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use devias_protocol::{NoticeStyle, ServerMessage};
use smallvec::{SmallVec, smallvec};

use super::checkpoint::CheckpointNumber;
use super::credentials::Credentials;
use super::publication::Publication;
use super::relay::RelayMessage;
use super::sizes;
use super::store::StoreRequest;
use crate::kernel::texts::{Language, Texts};
use crate::kernel::{ConnectionId, Now, PageUpdate, PlayerId, Unworded, cost};
use crate::text;

/// The connections that one output goes to.
pub(crate) type Recipients = SmallVec<[ConnectionId; 4]>;

/// What a world asks its server to do.
#[derive(Debug, PartialEq)]
pub enum Output {
    /// Send a message to some game clients.
    Send {
        /// The clients' connections. The list is never empty.
        to: Recipients,
        /// The message, which is the same for all of them.
        message: ServerMessage,
    },
    /// Send an update to some browsers' pages.
    Page(Recipients, PageUpdate),
    /// A player has typed `/web`. Draw a code, store it, and then tell the player.
    SignInCode(SignInOffer),
    /// A game master has typed `/reload`.
    Reload(PlayerId),
    /// Pass news on to the webhooks that want it.
    Publish(Box<Publication>),
    /// Pass a message on to every other channel.
    Relay(Box<RelayMessage>),
    /// Close the socket once all earlier output for it is written.
    Close(ConnectionId),
    /// Stop reading this socket: its player has used up its share of the channel for the moment.
    Pause(ConnectionId),
    /// Start reading a paused socket again.
    Resume(ConnectionId),
    /// Pass a request to the store. Requests must be served in order with the checkpoints.
    Store(StoreRequest),
}

/// A player's wish for a code that signs in to the site.
///
/// The server draws the code. A world never sees it, because whoever has a world's seed and inputs can work out all that
/// the world knew.
#[derive(Debug, Clone, PartialEq)]
pub struct SignInOffer {
    /// The client that asked.
    pub to: ConnectionId,
    /// The login that the code will stand for.
    pub credentials: Credentials,
    /// The address of the players' site.
    pub site: String,
    /// The language that the account has chosen, if any.
    pub language: Option<Language>,
}

impl SignInOffer {
    /// Returns the message that gives the player its code.
    pub fn message(&self, texts: &Texts, code: &str) -> ServerMessage {
        let texts = texts.in_language(self.language);
        let text = texts.render(&text!("core.web_code", site = self.site, code = code));
        ServerMessage::Notice { style: NoticeStyle::Blue, text }
    }
}

/// An output while it is in the outbox.
pub(crate) enum Queued {
    Finished(Output),
    /// A message whose texts have no words yet. It becomes [`Output::Send`]s when it leaves.
    Unworded(Recipients, Unworded),
}

impl Queued {
    /// Estimates the bytes that it takes in memory.
    fn size(&self) -> usize {
        size_of::<Queued>()
            + match self {
                Queued::Finished(output) => sizes::of_output(output),
                Queued::Unworded(_, message) => sizes::of_unworded(message),
            }
    }

    /// Returns the connections that get this output in order with their other messages. The list is empty for an output
    /// that is meant for the server itself.
    fn recipients(&self) -> &[ConnectionId] {
        match self {
            Queued::Finished(Output::Send { to, .. } | Output::Page(to, _)) | Queued::Unworded(to, _) => to,
            Queued::Finished(Output::Close(to)) => std::slice::from_ref(to),
            _ => &[],
        }
    }

    /// Returns a copy for those recipients that pass the test, or `None` if none does.
    fn only_for(&self, is_chosen: impl FnMut(&ConnectionId) -> bool) -> Option<Queued> {
        let to: Recipients = self.recipients().iter().copied().filter(is_chosen).collect();
        let first = *to.first()?;
        Some(match self {
            Queued::Unworded(_, message) => Queued::Unworded(to, message.clone()),
            Queued::Finished(Output::Send { message, .. }) => {
                Queued::Finished(Output::Send { to, message: message.clone() })
            }
            Queued::Finished(Output::Page(_, update)) => Queued::Finished(Output::Page(to, update.clone())),
            Queued::Finished(_) => Queued::Finished(Output::Close(first)),
        })
    }
}

/// What one connection has in a [`Batch`].
struct Share {
    since: Now,
    bytes: usize,
}

/// The output that waits for one checkpoint. A broadcast is kept once, however many wait for it.
#[derive(Default)]
struct Batch {
    outputs: Vec<Queued>,
    shares: BTreeMap<ConnectionId, Share>,
    /// The bytes of all shares, and the part of them whose connections are gone.
    bytes: usize,
    stale_bytes: usize,
}

impl Batch {
    fn push(&mut self, output: Queued, since: Now) {
        let bytes = output.size();
        for to in output.recipients() {
            self.shares.entry(*to).or_insert(Share { since, bytes: 0 }).bytes += bytes;
            self.bytes += bytes;
        }
        self.outputs.push(output);
    }

    fn forget(&mut self, connection: ConnectionId) {
        self.stale_bytes += self.shares.remove(&connection).map_or(0, |share| share.bytes);
        // Waiting until half is stale keeps the cost of many departures in proportion.
        if self.stale_bytes * 2 > self.bytes {
            self.outputs.retain(|output| output.recipients().iter().any(|to| self.shares.contains_key(to)));
            self.bytes -= std::mem::take(&mut self.stale_bytes);
        }
    }
}

/// Collects the output of each step, and holds it back while it waits for a checkpoint.
#[derive(Default)]
pub(crate) struct Outbox {
    step: Vec<Queued>,
    ready: Vec<Queued>,
    /// The output that waits, by checkpoint. There are two batches at most: one for the checkpoint that is being
    /// written, and one for the next.
    held: BTreeMap<CheckpointNumber, Batch>,
    /// The messages to other channels that wait, in order, each with its checkpoint.
    held_relays: VecDeque<(CheckpointNumber, Box<RelayMessage>)>,
    /// Connections that were closed because too much was held for them. They get nothing more.
    overflowed: BTreeSet<ConnectionId>,
    /// The estimated time that has gone into output.
    work: Duration,
}

impl Outbox {
    /// The most bytes that are held for one connection, which is enough for minutes of busy play. The connection is
    /// closed if the store stays away for longer.
    const HELD_LIMIT: usize = 2 << 20;
    /// The most messages to other channels that are held. Any more are dropped.
    const HELD_RELAYS: usize = 4096;

    /// Adds a finished output to this step's output.
    pub fn push(&mut self, output: Output) {
        let bytes = sizes::of_output(&output);
        if matches!(output, Output::Relay(_)) {
            self.work += cost::RELAY;
        }
        self.queue(Queued::Finished(output), bytes);
    }

    /// Adds any output to this step's output. `bytes` is roughly the size of what will be sent, and decides what the
    /// step is charged.
    pub(crate) fn queue(&mut self, output: Queued, bytes: usize) {
        self.work += cost::of_output(bytes, output.recipients().len().max(1));
        self.step.push(output);
    }

    /// Sends a message to one game client.
    pub fn send(&mut self, to: ConnectionId, message: ServerMessage) {
        self.push(Output::Send { to: smallvec![to], message });
    }

    /// Sends a message ahead of all that the client has waiting for a checkpoint. It must tell of nothing that is saved.
    pub fn send_past_held(&mut self, to: ConnectionId, message: ServerMessage) {
        self.work += cost::of_output(0, 1);
        self.ready.push(Queued::Finished(Output::Send { to: smallvec![to], message }));
    }

    /// Sends an update to one browser's page.
    pub fn update_page(&mut self, page: ConnectionId, update: PageUpdate) {
        self.push(Output::Page(smallvec![page], update));
    }

    /// Returns the estimated time that has gone into output so far.
    pub fn work(&self) -> Duration {
        self.work
    }

    /// Returns the connection's share of each batch, the oldest first.
    fn shares(&self, connection: ConnectionId) -> impl Iterator<Item = (CheckpointNumber, &Share)> {
        self.held.iter().filter_map(move |(number, batch)| Some((*number, batch.shares.get(&connection)?)))
    }

    /// Returns roughly how many bytes are being held for the connection.
    pub fn held_bytes(&self, connection: ConnectionId) -> usize {
        self.shares(connection).map(|(_, share)| share.bytes).sum()
    }

    /// Returns when the oldest output that is held for the connection was made, or `None` if nothing is held.
    pub fn held_since(&self, connection: ConnectionId) -> Option<Now> {
        self.shares(connection).next().map(|(_, share)| share.since)
    }

    /// Holds the step's output if the step awaits a checkpoint. Output that would overtake held output is held too.
    pub fn finish_step(&mut self, awaited: Option<CheckpointNumber>, now: Now) {
        if awaited.is_none() && self.held.is_empty() && self.held_relays.is_empty() {
            self.ready.append(&mut self.step);
            return;
        }
        let mut step = std::mem::take(&mut self.step);
        for output in step.drain(..) {
            self.sort_out(output, awaited, now);
        }
        self.step = step;
    }

    fn sort_out(&mut self, output: Queued, awaited: Option<CheckpointNumber>, now: Now) {
        if let Queued::Finished(Output::Relay(message)) = output {
            return self.sort_out_relay(message, awaited);
        }
        let wait_of = |to: ConnectionId| awaited.or_else(|| Some(self.shares(to).last()?.0));
        let waits: SmallVec<[_; 4]> = output.recipients().iter().map(|to| wait_of(*to)).collect();
        if waits.iter().all(Option::is_none) {
            return self.ready.push(output);
        }
        let kinds_of_wait: BTreeSet<_> = waits.iter().copied().collect();
        for wait in kinds_of_wait {
            let mut waits = waits.iter();
            let part = output.only_for(|to| waits.next() == Some(&wait) && !self.overflowed.contains(to));
            match (part, wait) {
                (Some(part), Some(checkpoint)) => self.hold(part, checkpoint, now),
                (part, _) => self.ready.extend(part),
            }
        }
    }

    /// Presence tells of nothing that is saved, so it never waits.
    fn sort_out_relay(&mut self, message: Box<RelayMessage>, awaited: Option<CheckpointNumber>) {
        let wait = awaited.or_else(|| Some(self.held_relays.back()?.0));
        match wait.filter(|_| !matches!(*message, RelayMessage::Presence(_))) {
            None => self.ready.push(Queued::Finished(Output::Relay(message))),
            Some(_) if self.held_relays.len() >= Self::HELD_RELAYS => {}
            Some(checkpoint) => self.held_relays.push_back((checkpoint, message)),
        }
    }

    fn hold(&mut self, output: Queued, checkpoint: CheckpointNumber, now: Now) {
        let recipients = Recipients::from_slice(output.recipients());
        self.held.entry(checkpoint).or_default().push(output, now);
        for to in recipients {
            if self.held_bytes(to) >= Self::HELD_LIMIT && self.overflowed.insert(to) {
                self.ready.push(Queued::Finished(Output::Close(to)));
            }
        }
    }

    /// Makes all output ready that waited for this checkpoint or an earlier one.
    pub fn release(&mut self, saved: CheckpointNumber) {
        while let Some(oldest) = self.held.first_entry().filter(|oldest| *oldest.key() <= saved) {
            self.ready.append(&mut oldest.remove().outputs);
        }
        while let Some((_, message)) = self.held_relays.pop_front_if(|(awaited, _)| *awaited <= saved) {
            self.ready.push(Queued::Finished(Output::Relay(message)));
        }
    }

    /// Forgets a connection that has closed, so that the output held for it can be freed.
    pub fn forget(&mut self, connection: ConnectionId) {
        self.overflowed.remove(&connection);
        for batch in self.held.values_mut() {
            batch.forget(connection);
        }
    }

    /// Hands over what is ready, and gives its texts their words on the way. `language_of` says what a connection's
    /// account has chosen.
    pub fn drain(
        &mut self,
        texts: &Texts,
        language_of: impl Fn(ConnectionId) -> Option<Language>,
    ) -> impl Iterator<Item = Output> {
        let mut ready = self.ready.drain(..);
        let mut worded = Vec::new().into_iter();
        std::iter::from_fn(move || {
            loop {
                if let Some(output) = worded.next() {
                    return Some(output);
                }
                match ready.next()? {
                    Queued::Finished(output) => return Some(output),
                    Queued::Unworded(to, message) => {
                        worded = in_each_language(&message, to, texts, &language_of).into_iter();
                    }
                }
            }
        })
    }
}

/// Words a message once for each language among its recipients. One text can become several messages.
fn in_each_language(
    message: &Unworded,
    recipients: Recipients,
    texts: &Texts,
    language_of: impl Fn(ConnectionId) -> Option<Language>,
) -> Vec<Output> {
    let mut audiences: SmallVec<[(Language, Recipients); 3]> = SmallVec::new();
    for to in recipients {
        let language = texts.language_for(language_of(to));
        match audiences.iter_mut().find(|(spoken, _)| *spoken == language) {
            Some((_, audience)) => audience.push(to),
            None => audiences.push((language, smallvec![to])),
        }
    }
    let mut outputs = Vec::new();
    for (language, to) in audiences {
        let messages = message.to_messages(&texts.in_language(Some(language)));
        outputs.extend(messages.into_iter().map(|message| Output::Send { to: to.clone(), message }));
    }
    outputs
}
