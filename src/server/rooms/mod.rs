//! The host of the messenger's chat rooms.
//!
//! Clients look for rooms at one fixed port, so on each machine only the process that has this port hosts any. It hosts
//! them for the channels of all processes, and speaks to those through its own first channel.

mod connection;
mod seating;

use std::net::{IpAddr, Ipv4Addr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use devias_protocol::CodePage;
use devias_world::host::{ChannelId, HostNews, HostRequest, RoomId};
use seating::Seating;
use tokio::net::TcpListener;

use super::AddressBook;
use super::listen::{self, AddressLimit};
use super::mail::{Inbox, Mail};

/// How often a process tries again for a port that was taken.
const RETRY: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(super) struct RoomHost {
    /// The process's first channel, and its inbox.
    channel: ChannelId,
    inbox: Inbox,
    /// Where clients are sent, or `None` for the address that each has dialled.
    address: Option<Ipv4Addr>,
    /// That of the classic clients.
    code_page: CodePage,
    has_port: Arc<AtomicBool>,
    seating: Arc<Mutex<Seating>>,
}

impl RoomHost {
    /// A world ignores what comes from its own channel, so it hears its process's host under this number.
    pub const SENDER: ChannelId = ChannelId(0);

    /// It answers nothing until it [has its port](Self::listen).
    pub fn new(channel: ChannelId, inbox: Inbox, address: Option<Ipv4Addr>, code_page: CodePage) -> RoomHost {
        RoomHost { channel, inbox, address, code_page, has_port: Arc::default(), seating: Arc::default() }
    }

    fn seating(&self) -> MutexGuard<'_, Seating> {
        self.seating.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn id_of(&self, number: u16) -> RoomId {
        RoomId { host: self.channel, number }
    }

    /// Carries out a request of any channel, if it is for this host. It never waits.
    pub fn serve(&self, request: HostRequest) {
        if !self.has_port.load(Ordering::Relaxed) {
            return;
        }
        let now = Instant::now();
        let admitted = match request {
            HostRequest::Open(guest) => {
                self.seating().open(&guest, now).map(|(room, ticket)| (guest, room, ticket))
            }
            HostRequest::Admit(room, _) | HostRequest::Say(room, ..) if room.host != self.channel => None,
            HostRequest::Admit(room, guest) => {
                self.seating().admit(room.number, &guest, now).map(|ticket| (guest, room.number, ticket))
            }
            HostRequest::Say(room, speaker, line) => return self.seating().say(room.number, speaker, line),
            HostRequest::Gone(character) => return self.seating().leave_all(character),
        };
        if let Some((guest, room, ticket)) = admitted {
            let news = HostNews::Admitted { guest, room: self.id_of(room), address: self.address, ticket };
            // If the inbox is full, the player's channel gives up after a while and says so.
            _ = self.inbox.try_send(Mail::FromRoomHost(Box::new(news)));
        }
    }

    /// Tries to take the port. Returns its number if that has worked, and the task that serves it. While another program
    /// has the port, the task keeps trying, so that this process takes over when that one stops.
    pub fn listen(
        &self,
        (bind, port): (IpAddr, u16),
        limit: AddressLimit,
        addresses: AddressBook,
    ) -> (Option<u16>, impl Future<Output = ()> + use<>) {
        let host = self.clone();
        let mut taken = host.take_port(bind, port);
        if let Err(error) = &taken {
            let cause = error.root_cause();
            tracing::info!("this process hosts no chat rooms until it can listen on {bind}:{port}: {cause}");
        }
        let number =
            taken.as_ref().ok().and_then(|port| port.local_addr().ok()).map(|address| address.port());
        let task = async move {
            let listener = loop {
                match taken {
                    Ok(listener) => break listener,
                    Err(_) => tokio::time::sleep(RETRY).await,
                }
                taken = host
                    .take_port(bind, port)
                    .inspect(|_| tracing::info!("this process now hosts chat rooms"));
            };
            listen::accept(listener, limit, |socket| {
                connection::serve(socket, host.clone(), addresses.clone())
            })
            .await
        };
        (number, task)
    }

    fn take_port(&self, bind: IpAddr, port: u16) -> Result<TcpListener> {
        let listener = listen::bind(bind, port, "--chat-port")?;
        self.has_port.store(true, Ordering::Relaxed);
        Ok(listener)
    }
}
