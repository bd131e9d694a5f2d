//! From the world's thread to the connections' tasks.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytes::BytesMut;
use devias_protocol::{Dialect, LoginResult, ServerMessage};
use devias_world::ConnectionId;
use devias_world::panels::PageUpdate;
use tokio::sync::Notify;

/// Minutes of the busiest play. A client that leaves more than this unread is dropped.
const UNREAD_LIMIT: usize = 1 << 20;

/// Plain packets on their way to one socket.
pub(super) struct Link {
    /// Where the client is.
    pub network: IpAddr,
    was_accepted: AtomicBool,
    outgoing: Mutex<Outgoing>,
    pub has_news: Notify,
    pub overflowed: Notify,
}

#[derive(Default)]
pub(super) struct Outgoing {
    pub packets: BytesMut,
    /// Nothing will follow these.
    pub closing: bool,
}

impl Link {
    pub fn new(network: IpAddr) -> Link {
        let (was_accepted, outgoing, has_news, overflowed) = Default::default();
        Link { network, was_accepted, outgoing, has_news, overflowed }
    }

    /// Whether the world has accepted a login of this client.
    pub fn was_accepted(&self) -> bool {
        self.was_accepted.load(Ordering::Relaxed)
    }

    fn lock(&self) -> MutexGuard<'_, Outgoing> {
        self.outgoing.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn take(&self) -> Outgoing {
        std::mem::take(&mut self.lock())
    }

    pub fn close(&self) {
        self.lock().closing = true;
        self.has_news.notify_one();
    }
}

/// The world's end of every link.
#[derive(Default)]
pub(super) struct Links {
    open: HashMap<ConnectionId, (Arc<Link>, Dialect)>,
    pages: HashMap<ConnectionId, flume::Sender<PageUpdate>>,
    /// Those that have something new, and have not been woken yet.
    to_wake: Vec<Arc<Link>>,
    /// The current message in each dialect.
    encoded: [BytesMut; 2],
}

impl Links {
    pub fn open(&mut self, id: ConnectionId, link: Arc<Link>) {
        self.open.insert(id, (link, Dialect::default()));
    }

    /// It is gone once the socket is.
    pub fn find(&self, id: ConnectionId) -> Weak<Link> {
        self.open.get(&id).map_or_else(Weak::new, |(link, _)| Arc::downgrade(link))
    }

    pub fn open_page(&mut self, id: ConnectionId, page: flume::Sender<PageUpdate>) {
        self.pages.insert(id, page);
    }

    pub fn update_page(&mut self, id: ConnectionId, update: PageUpdate) {
        if self.pages.get(&id).is_some_and(|page| page.try_send(update).is_err()) {
            self.pages.remove(&id);
        }
    }

    pub fn set_dialect(&mut self, id: ConnectionId, dialect: Dialect) {
        self.open.entry(id).and_modify(|(_, known)| *known = dialect);
    }

    /// Encodes the message at most once for each dialect.
    pub fn send(&mut self, to: &[ConnectionId], message: &ServerMessage) {
        self.encoded.iter_mut().for_each(BytesMut::clear);
        for id in to {
            let Some((link, dialect)) = self.open.get(id) else { continue };
            if matches!(message, ServerMessage::Login(LoginResult::Accepted)) {
                link.was_accepted.store(true, Ordering::Relaxed);
            }
            let packets = &mut self.encoded[*dialect as usize];
            if packets.is_empty() {
                message.encode(*dialect, packets);
            }
            let mut outgoing = link.lock();
            if outgoing.packets.is_empty() {
                self.to_wake.push(link.clone());
            }
            outgoing.packets.extend_from_slice(packets);
            if outgoing.packets.len() > UNREAD_LIMIT {
                link.overflowed.notify_one();
                drop(outgoing);
                self.open.remove(id);
            }
        }
    }

    /// Lets the tasks write what has gathered.
    pub fn flush(&mut self) {
        self.to_wake.drain(..).for_each(|link| link.has_news.notify_one());
    }

    pub fn close(&mut self, id: ConnectionId) {
        self.pages.remove(&id);
        if let Some((link, _)) = self.open.remove(&id) {
            link.close();
        }
    }

    pub fn close_all(&mut self) {
        self.pages.clear();
        self.open.drain().for_each(|(_, (link, _))| link.close());
    }
}
