//! The connect server, which lists the channels and tells clients where each is.

use std::net::{IpAddr, Ipv4Addr, SocketAddrV4};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use bytes::BytesMut;
use devias_protocol::{Codec, ConnectReply, ConnectRequest, ServerLoad};
use futures_util::{SinkExt, StreamExt};
use prometheus_client::metrics::gauge::Gauge;
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use super::AddressBook;
use super::arrivals::Arrivals;
use super::listen::Fault;
use super::pace::Pace;
use crate::store::{Listing, Store};

/// A client stays connected while its player looks at the server list.
const LONGEST_VISIT: Duration = Duration::from_secs(10 * 60);

const REFRESH: Duration = Duration::from_secs(1);

pub(super) struct Directory {
    /// Each with its population as it is now.
    pub own: Vec<(Listing, Gauge)>,
    /// Other servers' channels, as the database last had them.
    pub others: Mutex<Vec<Listing>>,
    pub arrivals: Arrivals,
}

impl Directory {
    fn channels(&self) -> Vec<Listing> {
        let mut all = self.others.lock().unwrap_or_else(PoisonError::into_inner).clone();
        all.extend(self.own.iter().map(|(own, players)| Listing { players: players.get() as usize, ..*own }));
        all.sort_by_key(|listing| listing.channel);
        all
    }

    /// While the database is away the list stays as it was. The channels tell the admin.
    pub async fn follow(self: Arc<Self>, mut store: Store) {
        loop {
            if let Ok(mut running) = store.running_channels().await {
                running.retain(|other| self.own.iter().all(|(own, _)| own.channel != other.channel));
                *self.others.lock().unwrap_or_else(PoisonError::into_inner) = running;
            }
            tokio::time::sleep(REFRESH).await;
        }
    }
}

/// Clients count servers from 0.
fn load_of(listing: &Listing) -> ServerLoad {
    let percent = listing.players.saturating_mul(100) / listing.max_players.max(1);
    ServerLoad { server: listing.channel.0.saturating_sub(1).into(), percent: percent.min(100) as u8 }
}

pub(super) fn ipv4(address: IpAddr) -> Option<Ipv4Addr> {
    if let IpAddr::V4(address) = address.to_canonical() { Some(address) } else { None }
}

/// Clients take nothing but a dotted IPv4 address.
pub(super) async fn resolve(host: Option<&str>) -> Result<Option<Ipv4Addr>> {
    let Some(host) = host else { return Ok(None) };
    let no_address = || format!("the public host {host:?} has no IPv4 address");
    let mut addresses = tokio::net::lookup_host((host, 0)).await.with_context(no_address)?;
    addresses.find_map(|address| ipv4(address.ip())).map(Some).with_context(no_address)
}

pub(super) async fn serve(
    socket: TcpStream,
    directory: Arc<Directory>,
    addresses: AddressBook,
) -> Result<(), Fault> {
    let banned = addresses.until_banned(socket.peer_addr()?.ip());
    tokio::select! {
        biased;
        () = banned => Err(Fault::BannedAddress),
        ended = tokio::time::timeout(LONGEST_VISIT, answer(socket, &directory)) => ended.unwrap_or(Ok(())),
    }
}

async fn answer(socket: TcpStream, directory: &Directory) -> Result<(), Fault> {
    // Whatever address the client dialled reaches this machine, be that loopback or a LAN.
    let dialled = ipv4(socket.local_addr()?.ip()).unwrap_or(Ipv4Addr::LOCALHOST);
    let client = socket.peer_addr()?.ip();
    let mut stream = Framed::new(socket, Codec::connect_server());
    let mut reply = Some(ConnectReply::Hello);
    let mut pace = Pace::new(1.0);
    loop {
        if let Some(reply) = reply {
            let mut packet = BytesMut::new();
            reply.encode(&mut packet);
            stream.send(&packet[..]).await?;
        }
        let Some(packet) = stream.next().await.transpose()? else { return Ok(()) };
        pace.count_packet().await;
        reply = ConnectRequest::decode(&packet)?.map(|request| {
            let channels = directory.channels();
            let chosen = match request {
                ConnectRequest::ServerList => None,
                ConnectRequest::Address { server } => {
                    channels.iter().find(|listing| load_of(listing).server == server)
                }
            };
            match chosen {
                Some(listing) => {
                    let address = SocketAddrV4::new(listing.host.unwrap_or(dialled), listing.port);
                    if directory.own.iter().any(|(own, _)| own.channel == listing.channel) {
                        directory.arrivals.expect(client, address);
                    }
                    ConnectReply::Address(address)
                }
                // Also for a channel that has stopped since the client was sent the list.
                None => ConnectReply::ServerList(channels.iter().map(load_of).collect()),
            }
        });
    }
}
