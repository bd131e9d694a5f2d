//! One client's socket on the port of the chat rooms.

use std::time::{Duration, Instant};

use bytes::BytesMut;
use devias_protocol::{Codec, Dialect, PacketFormat, RoomReply, RoomRequest};
use devias_world::host::HostNews;
use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::time::timeout;
use tokio_util::codec::FramedRead;

use super::RoomHost;
use super::seating::{Entry, Stay};
use crate::server::AddressBook;
use crate::server::listen::Fault;
use crate::server::mail::Mail;
use crate::server::pace::Pace;

/// A client shows its ticket as soon as it has connected.
const TIME_TO_ENTER: Duration = Duration::from_secs(10);
/// A client sends a sign of life every 15 seconds.
const LONGEST_SILENCE: Duration = Duration::from_secs(60);
/// Every line goes to all channels, so a client is read at four packets a second, after a burst of twenty.
const PACKET_COST: Duration = Duration::from_millis(250);

type Packets = FramedRead<OwnedReadHalf, Codec>;

/// A connection has one try at a ticket, so guessing one takes a thousand million connections.
pub(super) async fn serve(socket: TcpStream, host: RoomHost, addresses: AddressBook) -> Result<(), Fault> {
    let address = socket.peer_addr()?.ip();
    if addresses.ban_of(address).is_some() {
        return Err(Fault::BannedAddress);
    }
    let (reading, writing) = socket.into_split();
    let mut packets = FramedRead::with_capacity(reading, Codec::game_server(), 512);
    let Some(first) = next_packet(&mut packets, TIME_TO_ENTER).await? else { return Ok(()) };
    let entry = match RoomRequest::decode(Dialect::default(), &first)? {
        Some(RoomRequest::Enter { room, ticket }) => host.seating().enter(room, ticket, Instant::now()),
        _ => None,
    };
    let Entry { stay, dialect, replies } = entry.ok_or(Fault::NoTicket)?;
    let format = dialect.with_code_page(host.code_page);
    let ended = tokio::select! {
        ended = read_requests(packets, format, &host, stay) => ended,
        ended = write_replies(writing, format, replies) => ended,
        () = addresses.until_banned(address) => Err(Fault::BannedAddress),
    };
    host.seating().leave(stay);
    ended
}

async fn next_packet(packets: &mut Packets, patience: Duration) -> Result<Option<BytesMut>, Fault> {
    Ok(timeout(patience, packets.next()).await.map_err(|_| Fault::Silent(patience))?.transpose()?)
}

async fn read_requests(
    mut packets: Packets,
    format: PacketFormat,
    host: &RoomHost,
    stay: Stay,
) -> Result<(), Fault> {
    let mut pace = Pace::with_cost(PACKET_COST);
    while let Some(packet) = next_packet(&mut packets, LONGEST_SILENCE).await? {
        match RoomRequest::decode(format, &packet)? {
            Some(RoomRequest::Leave) => break,
            Some(RoomRequest::Say(line)) if !line.as_str().is_empty() => {
                let typed = HostNews::Typed(host.id_of(stay.room), stay.character, line);
                _ = host.inbox.send_async(Mail::FromRoomHost(Box::new(typed))).await;
            }
            _ => {}
        }
        pace.count_packet().await;
    }
    Ok(())
}

/// Ends when the client has been put out of the room.
async fn write_replies(
    mut socket: OwnedWriteHalf,
    format: PacketFormat,
    replies: flume::Receiver<RoomReply>,
) -> Result<(), Fault> {
    while let Ok(reply) = replies.recv_async().await {
        let mut packets = BytesMut::new();
        reply.encode(format, &mut packets);
        timeout(LONGEST_SILENCE, socket.write_all(&packets)).await.map_err(|_| Fault::NotReading)??;
    }
    Ok(())
}
