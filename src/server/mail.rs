//! What a world's thread is told.

use std::sync::Arc;

use devias_world::host::{
    AdminAction, ConnectionId, HostNews, Input, Order, PageRequest, PageUpdate, Run, SignInOffer,
};
use devias_world::{Game, GameSource, World};
use tokio::sync::oneshot;

use super::link::Link;
use super::relay::Envelope;
use super::sign_in_code::SignInCode;
use crate::journal::{DataChoice, DataNumber};

/// Readers wait, and so stop reading their sockets, while the world is this far behind.
pub(super) const INBOX_SIZE: usize = 4096;

pub(super) type Inbox = flume::Sender<Mail>;

pub(super) enum Mail {
    /// A game client has connected.
    Opened(ConnectionId, Arc<Link>),
    /// A browser has opened a page, and gets its updates through this sender.
    PageOpened(ConnectionId, flume::Sender<PageUpdate>, PageRequest),
    Input(Input),
    /// Another channel has sent this.
    Relayed(Box<Envelope>),
    /// This process's host of chat rooms has this for all channels.
    FromRoomHost(Box<HostNews>),
    /// The answer says whether the order had an effect.
    Order(Order, Option<AdminAction>, oneshot::Sender<bool>),
    /// It is called between two steps, and cannot change the world.
    Question(Box<dyn FnOnce(&World) + Send>),
    /// The player may now be told its code.
    SignInCodeStored(SignInOffer, SignInCode),
    Reload(Box<LoadedData>),
    /// The store is ready for a new world, after the last one panicked.
    RunBegun(Run),
    /// The store has met a failure that cannot heal.
    StoreFailed(anyhow::Error),
}

/// A game together with what it was loaded from.
#[derive(Clone)]
pub(super) struct LoadedData {
    pub source: GameSource,
    pub game: Game,
    /// What the journal calls the source's files.
    pub number: DataNumber,
}

impl LoadedData {
    pub fn choice(&self) -> DataChoice {
        DataChoice { number: self.number, switched_off: self.source.switched_off.clone() }
    }
}
