//! The writing end of one client's socket. The world writes to it, and a task takes over what does not fit.

use std::net::{IpAddr, Ipv4Addr, Shutdown};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytes::{Buf, BytesMut};
use tokio::net::tcp::OwnedWriteHalf;
use tokio::sync::{Notify, watch};
use tokio::time::{sleep, timeout};

use super::listen::Fault;

/// Minutes of the busiest play. A client that leaves more than this unread is dropped.
const UNREAD_LIMIT: usize = 1 << 20;
const LONGEST_WRITE: Duration = Duration::from_secs(60);
/// Closing a socket that has unread input would discard our last reply, so the client gets time to close first.
const PARTING: Duration = Duration::from_secs(1);

pub(super) struct Link {
    /// Where the client is.
    pub address: IpAddr,
    socket: OwnedWriteHalf,
    was_accepted: AtomicBool,
    backlog: Mutex<Backlog>,
    has_work: Notify,
    pub overflowed: Notify,
    /// The socket is not read while its player is past its budget.
    pub is_paused: watch::Sender<bool>,
}

#[derive(Default)]
struct Backlog {
    bytes: BytesMut,
    /// Nothing will follow these.
    closing: bool,
}

impl Link {
    pub fn new(address: IpAddr, socket: OwnedWriteHalf) -> Link {
        Link {
            address,
            socket,
            was_accepted: AtomicBool::new(false),
            backlog: Mutex::default(),
            has_work: Notify::new(),
            overflowed: Notify::new(),
            is_paused: watch::Sender::new(false),
        }
    }

    /// Returns the IPv4 address that the client has dialled, as far as this machine can tell.
    pub fn dialled(&self) -> Option<Ipv4Addr> {
        super::connect::ipv4(self.socket.local_addr().ok()?.ip())
    }

    /// Whether the world has accepted a login of this client.
    pub fn was_accepted(&self) -> bool {
        self.was_accepted.load(Ordering::Relaxed)
    }

    pub fn accept(&self) {
        self.was_accepted.store(true, Ordering::Relaxed);
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Never waits. False if the client has left too much unread.
    pub fn write(&self, bytes: &[u8]) -> bool {
        let mut backlog = self.backlog();
        // The task meets the same error, if it is one.
        let written = if backlog.bytes.is_empty() { self.socket.try_write(bytes).unwrap_or(0) } else { 0 };
        if written < bytes.len() {
            backlog.bytes.extend_from_slice(&bytes[written..]);
            if backlog.bytes.len() > UNREAD_LIMIT { &self.overflowed } else { &self.has_work }.notify_one();
        }
        backlog.bytes.len() <= UNREAD_LIMIT
    }

    pub fn close(&self) {
        self.backlog().closing = true;
        self.has_work.notify_one();
    }

    /// Or else the system would keep what is unread, long after the client is gone.
    pub fn discard_on_close(&self) {
        _ = socket2::SockRef::from(self.socket.as_ref()).set_linger(Some(Duration::ZERO));
    }

    /// Returns once the link is closed and all is written.
    pub async fn work_off_backlog(&self) -> Result<(), Fault> {
        while !self.backlog().closing {
            self.has_work.notified().await;
            timeout(LONGEST_WRITE, self.drain()).await.map_err(|_| Fault::NotReading)??;
        }
        timeout(LONGEST_WRITE, self.drain()).await.map_err(|_| Fault::NotReading)??;
        socket2::SockRef::from(self.socket.as_ref()).shutdown(Shutdown::Write)?;
        sleep(PARTING).await;
        Ok(())
    }

    async fn drain(&self) -> std::io::Result<()> {
        while !self.backlog().bytes.is_empty() {
            self.socket.writable().await?;
            let mut backlog = self.backlog();
            match self.socket.try_write(&backlog.bytes) {
                Ok(written) if written == backlog.bytes.len() => backlog.bytes = BytesMut::new(),
                Ok(written) => backlog.bytes.advance(written),
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
