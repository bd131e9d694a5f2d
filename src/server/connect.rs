//! The connect server, which tells clients where the game server is.

use std::net::{IpAddr, Ipv4Addr, SocketAddrV4};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use bytes::BytesMut;
use devias_protocol::{Codec, ConnectReply, ConnectRequest, ServerLoad};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_util::codec::Framed;

use super::listen::Fault;

/// A client stays connected while its player looks at the server list.
const LONGEST_VISIT: Duration = Duration::from_secs(10 * 60);

pub(super) struct Directory {
    pub public_host: Option<Ipv4Addr>,
    pub game_port: u16,
    pub population: Arc<AtomicUsize>,
    pub max_players: usize,
}

fn ipv4(address: IpAddr) -> Option<Ipv4Addr> {
    if let IpAddr::V4(address) = address.to_canonical() { Some(address) } else { None }
}

/// Clients take nothing but a dotted IPv4 address.
pub(super) async fn resolve(host: Option<&str>) -> Result<Option<Ipv4Addr>> {
    let Some(host) = host else { return Ok(None) };
    let no_address = || format!("the public host {host:?} has no IPv4 address");
    let mut addresses = tokio::net::lookup_host((host, 0)).await.with_context(no_address)?;
    addresses.find_map(|address| ipv4(address.ip())).map(Some).with_context(no_address)
}

pub(super) async fn serve(socket: TcpStream, directory: Arc<Directory>) -> Result<(), Fault> {
    tokio::time::timeout(LONGEST_VISIT, answer(socket, &directory)).await.unwrap_or(Ok(()))
}

async fn answer(socket: TcpStream, directory: &Directory) -> Result<(), Fault> {
    // Whatever address the client dialled reaches this machine, be that loopback or a LAN.
    let host = directory.public_host.or(ipv4(socket.local_addr()?.ip())).unwrap_or(Ipv4Addr::LOCALHOST);
    let mut stream = Framed::new(socket, Codec::connect_server());
    let mut reply = Some(ConnectReply::Hello);
    loop {
        if let Some(reply) = reply {
            let mut packet = BytesMut::new();
            reply.encode(&mut packet);
            stream.send(&packet[..]).await?;
        }
        let Some(packet) = stream.next().await.transpose()? else { return Ok(()) };
        reply = ConnectRequest::decode(&packet)?.map(|request| match request {
            ConnectRequest::ServerList => {
                let percent = directory.population.load(Ordering::Relaxed) * 100 / directory.max_players;
                ConnectReply::ServerList(vec![ServerLoad { server: 0, percent: percent.min(100) as u8 }])
            }
            ConnectRequest::Address { .. } => {
                ConnectReply::Address(SocketAddrV4::new(host, directory.game_port))
            }
        });
    }
}
