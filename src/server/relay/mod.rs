//! The path between channels that is not saved: direct within this process, and through PostgreSQL to other processes.
//!
//! Nothing here makes a world's thread wait. What does not fit into a queue is dropped and counted.

mod asking;
mod packing;
mod peers;
mod postgres;

use std::sync::Arc;

use asking::{Answer, Awaited, Request};
use devias_world::host::ChannelId;
pub(crate) use peers::{BEAT, Envelope, Peers, Reaction};
pub(super) use postgres::Bridge;
use prometheus_client::metrics::counter::Counter;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use super::mail::{Inbox, Mail};

/// How many signals may wait to be sent to other processes.
const OUTGOING_SIZE: usize = 8192;

/// All that one process can tell the others.
#[derive(Serialize, Deserialize)]
pub(super) enum Signal {
    /// Something from one world's thread for all others.
    FromWorld(Envelope),
    /// A channel has saved a change that all channels follow.
    Stored,
    /// An admin's request for one channel. Its answer has the same id.
    Request { id: u64, to: ChannelId, request: Request },
    /// What came of a request.
    Answer { id: u64, answer: Answer },
}

/// A channel of this process, as the relay reaches it.
struct Member {
    id: ChannelId,
    inbox: Inbox,
    /// Wakes the channel's database task.
    has_news: Arc<Notify>,
}

/// This process's end of the path.
pub(super) struct Relay {
    members: Vec<Member>,
    /// It is `None` if the database is this process's alone.
    outgoing: Option<(flume::Sender<Signal>, flume::Receiver<Signal>)>,
    awaited: Awaited,
    lost: Counter,
}

impl Relay {
    /// `is_shared` says whether there can be other processes. If so, a [`Bridge`] must serve the relay.
    pub fn new(channels: impl Iterator<Item = (ChannelId, Inbox)>, is_shared: bool, lost: Counter) -> Relay {
        Relay {
            members: channels.map(|(id, inbox)| Member { id, inbox, has_news: Arc::default() }).collect(),
            outgoing: is_shared.then(|| flume::bounded(OUTGOING_SIZE)),
            awaited: Awaited::default(),
            lost,
        }
    }

    /// Returns whether this process has the only channel that there can be.
    pub fn is_alone(&self) -> bool {
        self.members.len() == 1 && self.outgoing.is_none()
    }

    /// Sends an envelope to every channel but its sender.
    pub fn send(&self, envelope: Envelope) {
        self.deliver(&envelope);
        self.send_to_other_processes(Signal::FromWorld(envelope));
    }

    /// Has every other channel read its news now, because this one has saved a change that they follow.
    pub fn wake_others(&self, from: ChannelId) {
        self.wake_members(Some(from));
        self.send_to_other_processes(Signal::Stored);
    }

    /// Returns what tells a channel of this process that it should read its news.
    pub fn news_bell(&self, channel: ChannelId) -> Arc<Notify> {
        let member = self.members.iter().find(|member| member.id == channel);
        member.map(|member| member.has_news.clone()).unwrap_or_default()
    }

    fn deliver(&self, envelope: &Envelope) {
        for member in self.members.iter().filter(|member| member.id != envelope.from) {
            if member.inbox.try_send(Mail::Relayed(Box::new(envelope.clone()))).is_err() {
                self.lost.inc();
            }
        }
    }

    fn wake_members(&self, but: Option<ChannelId>) {
        for member in self.members.iter().filter(|member| Some(member.id) != but) {
            member.has_news.notify_one();
        }
    }

    fn send_to_other_processes(&self, signal: Signal) {
        if let Some((queue, _)) = &self.outgoing
            && queue.try_send(signal).is_err()
        {
            self.lost.inc();
        }
    }
}
