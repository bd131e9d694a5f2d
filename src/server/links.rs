//! What the world says, on its way to sockets and pages.
//!
//! A write costs far more than a packet. So a client is answered at once, but what others do is gathered, unless the
//! client has heard nothing for a while.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use bytes::BytesMut;
use devias_protocol::{CodePage, Codec, Dialect, LoginResult, ServerMessage};
use devias_world::host::{ConnectionId, PageUpdate};
use rustc_hash::FxHashMap;
use tokio_util::codec::Encoder;

use super::link::Link;

const USUAL_NEWS: usize = 1024;
/// Gathered writes between two looks at the sockets, so that on a full machine they are late and answers are not.
const WRITES_IN_A_ROW: usize = 24;

struct Open {
    link: Arc<Link>,
    codec: Codec,
    dialect: Dialect,
    last_write: Instant,
    /// When the news is to be written, if there is any.
    due: Option<Instant>,
    /// Plain packets. It keeps its room from one write to the next.
    news: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Links {
    gather: Duration,
    /// That of the classic clients.
    code_page: CodePage,
    open: FxHashMap<ConnectionId, Open>,
    pages: HashMap<ConnectionId, flume::Sender<PageUpdate>>,
    /// An entry whose link has been written to since is skipped.
    waiting: VecDeque<(Instant, ConnectionId)>,
    hurried: Vec<ConnectionId>,
    /// The current message in each dialect.
    encoded: [BytesMut; 2],
    wire: BytesMut,
}

impl Links {
    pub fn new(gather: Duration, code_page: CodePage) -> Links {
        Links { gather, code_page, ..Links::default() }
    }

    pub fn open(&mut self, id: ConnectionId, link: Arc<Link>) {
        let codec = Codec::game_server();
        self.open.insert(
            id,
            Open {
                link,
                codec,
                dialect: Dialect::default(),
                last_write: Instant::now(),
                due: None,
                news: Vec::default(),
            },
        );
        self.hurry(id);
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
    pub fn send(&mut self, now: Instant, to: &[ConnectionId], message: &ServerMessage) {
        self.encoded.iter_mut().for_each(BytesMut::clear);
        for id in to {
            let Some(open) = self.open.get_mut(id) else { continue };
            if matches!(message, ServerMessage::Login(LoginResult::Accepted)) {
                open.link.accept();
            }
            let packets = &mut self.encoded[open.dialect as usize];
            if packets.is_empty() {
                message.encode(open.dialect.with_code_page(self.code_page), packets);
            }
            open.news.extend_from_slice(packets);
            match open.due {
                Some(_) => {}
                None if now > open.last_write + 3 * self.gather => {
                    self.waiting.push_front((*open.due.insert(now), *id))
                }
                None => self.waiting.push_back((*open.due.insert(now + self.gather), *id)),
            }
        }
    }

    /// Stops or resumes the reading of a client's socket.
    pub fn pause(&self, id: ConnectionId, is_paused: bool) {
        if let Some(open) = self.open.get(&id) {
            open.link.is_paused.send_replace(is_paused);
        }
    }

    /// The next [`flush`](Self::flush) writes all that it has.
    pub fn hurry(&mut self, id: ConnectionId) {
        self.hurried.push(id);
    }

    /// Writes the answers and some of what is due. Returns when the next is due, which may be past.
    pub fn flush(&mut self, now: Instant) -> Option<Instant> {
        while let Some(id) = self.hurried.pop() {
            self.write(id, now);
        }
        let mut writes = 0;
        while let Some(&(due, id)) = self.waiting.front() {
            if self.open.get(&id).is_some_and(|open| open.due == Some(due)) {
                if due > now || writes == WRITES_IN_A_ROW {
                    return Some(due);
                }
                self.write(id, now);
                writes += 1;
            }
            self.waiting.pop_front();
        }
        None
    }

    fn write(&mut self, id: ConnectionId, now: Instant) {
        let Some(open) = self.open.get_mut(&id).filter(|open| open.due.is_some()) else { return };
        self.wire.clear();
        let is_written =
            open.codec.encode(&open.news[..], &mut self.wire).is_ok() && open.link.write(&self.wire);
        open.due = None;
        open.last_write = now;
        open.news.clear();
        open.news.shrink_to(USUAL_NEWS);
        if !is_written {
            self.open.remove(&id);
        }
    }

    pub fn close(&mut self, id: ConnectionId) {
        self.pages.remove(&id);
        self.write(id, Instant::now());
        if let Some(open) = self.open.remove(&id) {
            open.link.close();
        }
    }

    pub fn close_all(&mut self) {
        self.pages.clear();
        for id in self.open.keys().copied().collect::<Vec<_>>() {
            self.close(id);
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;
    use tokio::net::{TcpListener, TcpStream};

    use super::*;

    #[tokio::test]
    async fn the_actor_hears_at_once_and_a_bystander_when_enough_has_gathered() {
        let mut links = Links::new(Duration::from_millis(100), CodePage::default());
        let ids = [ConnectionId(1), ConnectionId(2)];
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut clients = Vec::new();
        for id in ids {
            clients.push(TcpStream::connect(listener.local_addr().unwrap()).await.unwrap());
            let (socket, peer) = listener.accept().await.unwrap();
            socket.writable().await.unwrap();
            links.open(id, Link::new(peer.ip(), socket.into_split().1).into());
        }
        let start = Instant::now();
        let mut writes = [vec![], vec![]];
        links.flush(start);
        for ms in 1..700 {
            let now = start + Duration::from_millis(ms);
            if [10, 20, 150, 600].contains(&ms) {
                links.hurry(ids[0]);
                links.send(now, &ids, &ServerMessage::NoParty);
            }
            links.flush(now);
            for (id, writes) in ids.iter().zip(&mut writes) {
                writes.extend((links.open[id].last_write == now).then_some(ms));
            }
        }
        assert_eq!(writes, [vec![10, 20, 150, 600], vec![110, 250, 600]]);
        links.close_all();
        let mut one = BytesMut::new();
        ServerMessage::NoParty.encode(Dialect::Classic, &mut one);
        for mut client in clients {
            let mut heard = Vec::new();
            client.read_to_end(&mut heard).await.unwrap();
            assert_eq!(heard, one.repeat(4));
        }
    }
}
