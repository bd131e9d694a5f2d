//! From the world's thread to the connections' tasks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use bytes::BytesMut;
use devias_protocol::{Dialect, LoginResult, ServerMessage};
use devias_world::ConnectionId;
use devias_world::panels::PageUpdate;
use rustc_hash::FxHashMap;
use tokio::sync::Notify;

/// Minutes of the busiest play. A client that leaves more than this unread is dropped.
const UNREAD_LIMIT: usize = 1 << 20;
const USUAL_NEWS: usize = 1024;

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

struct Open {
    link: Arc<Link>,
    dialect: Dialect,
    /// News waits until then, unless the client acts.
    rests_until: Instant,
    /// It keeps its room from one write to the next.
    news: Vec<u8>,
}

impl Open {
    /// False if the client has left too much unread.
    fn hand_over(&mut self) -> bool {
        let mut outgoing = self.link.lock();
        outgoing.packets.extend_from_slice(&self.news);
        self.news.clear();
        self.news.shrink_to(USUAL_NEWS);
        let is_reading = outgoing.packets.len() <= UNREAD_LIMIT;
        if is_reading { &self.link.has_news } else { &self.link.overflowed }.notify_one();
        is_reading
    }

    fn close(mut self) {
        self.hand_over();
        self.link.close();
    }
}

/// The world's end of every link.
///
/// A write costs far more than a packet. So a client is answered at once, but of what others do it hears no more
/// often than once in `gather`.
pub(super) struct Links {
    gather: Duration,
    open: FxHashMap<ConnectionId, Open>,
    pages: HashMap<ConnectionId, flume::Sender<PageUpdate>>,
    /// Those that have news, by the end of their rests.
    resting: BinaryHeap<Reverse<(Instant, ConnectionId)>>,
    hurried: Vec<ConnectionId>,
    /// The current message in each dialect.
    encoded: [BytesMut; 2],
}

impl Links {
    pub fn new(gather: Duration) -> Links {
        let (open, pages, resting, hurried, encoded) = Default::default();
        Links { gather, open, pages, resting, hurried, encoded }
    }

    pub fn open(&mut self, id: ConnectionId, link: Arc<Link>) {
        self.open.insert(
            id,
            Open { link, dialect: Dialect::default(), rests_until: Instant::now(), news: Vec::new() },
        );
    }

    /// It is gone once the socket is.
    pub fn find(&self, id: ConnectionId) -> Weak<Link> {
        self.open.get(&id).map_or_else(Weak::new, |open| Arc::downgrade(&open.link))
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
        self.open.entry(id).and_modify(|open| open.dialect = dialect);
    }

    /// Encodes the message at most once for each dialect.
    pub fn send(&mut self, to: &[ConnectionId], message: &ServerMessage) {
        self.encoded.iter_mut().for_each(BytesMut::clear);
        for id in to {
            let Some(open) = self.open.get_mut(id) else { continue };
            if matches!(message, ServerMessage::Login(LoginResult::Accepted)) {
                open.link.was_accepted.store(true, Ordering::Relaxed);
            }
            let packets = &mut self.encoded[open.dialect as usize];
            if packets.is_empty() {
                message.encode(open.dialect, packets);
            }
            if open.news.is_empty() {
                self.resting.push(Reverse((open.rests_until, *id)));
            }
            open.news.extend_from_slice(packets);
        }
    }

    /// The next [`flush`](Self::flush) writes all that it has.
    pub fn hurry(&mut self, id: ConnectionId) {
        self.hurried.push(id);
    }

    /// Lets the tasks write what is due, and returns when more will be.
    pub fn flush(&mut self, now: Instant) -> Option<Instant> {
        while let Some(id) = self.hurried.pop() {
            self.wake(id, now);
        }
        while let Some(&Reverse((due, id))) = self.resting.peek() {
            if self.open.get(&id).is_some_and(|open| !open.news.is_empty() && open.rests_until == due) {
                if due > now {
                    return Some(due);
                }
                self.wake(id, now);
            }
            self.resting.pop();
        }
        None
    }

    fn wake(&mut self, id: ConnectionId, now: Instant) {
        if let Some(open) = self.open.get_mut(&id).filter(|open| !open.news.is_empty()) {
            open.rests_until = now + self.gather;
            if !open.hand_over() {
                self.open.remove(&id);
            }
        }
    }

    pub fn close(&mut self, id: ConnectionId) {
        self.pages.remove(&id);
        if let Some(open) = self.open.remove(&id) {
            open.close();
        }
    }

    pub fn close_all(&mut self) {
        self.pages.clear();
        self.open.drain().for_each(|(_, open)| open.close());
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn the_actor_hears_at_once_and_a_bystander_once_in_an_interval() {
        let (mut links, ids) = (Links::new(Duration::from_millis(100)), [ConnectionId(1), ConnectionId(2)]);
        let ends = ids.map(|id| {
            let link = Arc::new(Link::new([127, 0, 0, 1].into()));
            links.open(id, link.clone());
            link
        });
        let (start, mut writes) = (Instant::now(), [vec![], vec![]]);
        for ms in 0..400 {
            if [0, 10, 20, 150, 390].contains(&ms) {
                links.hurry(ids[0]);
                links.send(&ids, &ServerMessage::NoParty);
            }
            let next = links.flush(start + Duration::from_millis(ms));
            assert!(ms != 20 || next == Some(start + Duration::from_millis(100)));
            for (link, writes) in ends.iter().zip(&mut writes) {
                writes.extend(
                    link.has_news.notified().now_or_never().map(|()| (ms, link.take().packets.len())),
                );
            }
        }
        let one = writes[0][0].1;
        assert_eq!(writes[0], [0, 10, 20, 150, 390].map(|ms| (ms, one)));
        assert_eq!(writes[1], [(0, one), (100, 2 * one), (200, one), (390, one)]);
    }
}
