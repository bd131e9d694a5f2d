//! One client's socket on the game port: ciphers, decoding, time-outs.

use std::sync::Arc;
use std::time::Duration;

use bytes::BytesMut;
use devias_protocol::{ClientMessage, Codec, Dialect};
use devias_world::{ConnectionId, Input};
use futures_util::StreamExt;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::net::tcp::{ReadHalf, WriteHalf};
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};
use tokio_util::codec::{Encoder, FramedRead};

use super::links::Link;
use super::listen::Fault;
use super::{Inbox, Mail};

/// A client is silent while its player types into the login box.
const TIME_TO_LOG_IN: Duration = Duration::from_secs(5 * 60);
/// After that it pings every 20 seconds.
const LONGEST_SILENCE: Duration = Duration::from_secs(120);
const LONGEST_WRITE: Duration = Duration::from_secs(60);
/// Closing a socket that has unread input would discard our last reply, so the client gets time to close first.
const PARTING: Duration = Duration::from_secs(1);
/// Reading is slowed to 200 packets a second, after a burst of 1,000. Real clients send under 20.
const PACKET_COST: Duration = Duration::from_millis(5);
const PACKET_BURST: Duration = Duration::from_secs(5);

pub(super) async fn serve(
    mut socket: TcpStream,
    id: ConnectionId,
    inbox: Inbox,
    speed: f64,
) -> Result<(), Fault> {
    let link = Arc::new(Link::default());
    if inbox.send_async(Mail::Opened(id, link.clone())).await.is_err() {
        return Ok(());
    }
    let (reading, writing) = socket.split();
    let mut reader = Reader { id, inbox: &inbox, speed, dialect: None, wrong_version: None };
    let ended = tokio::select! {
        ended = reader.run(reading) => ended,
        ended = write(writing, &link) => ended,
        () = link.overflowed.notified() => Err(Fault::NotReading),
    };
    _ = inbox.send_async(Mail::Input(Input::Disconnected(id))).await;
    reader.wrong_version.map_or(ended, |version| Err(Fault::WrongVersion(version)))
}

struct Reader<'a> {
    id: ConnectionId,
    inbox: &'a Inbox,
    speed: f64,
    /// Known from the first login.
    dialect: Option<Dialect>,
    /// The world answers such a login and closes the connection.
    wrong_version: Option<String>,
}

impl Reader<'_> {
    async fn run(&mut self, socket: ReadHalf<'_>) -> Result<(), Fault> {
        let mut packets = FramedRead::with_capacity(socket, Codec::game_server(), 512);
        let (connected, mut busy_until) = (Instant::now(), Instant::now());
        loop {
            let (deadline, fault) = match self.dialect {
                None => (connected + TIME_TO_LOG_IN, Fault::NoLogin(TIME_TO_LOG_IN)),
                Some(_) => (Instant::now() + LONGEST_SILENCE, Fault::Silent(LONGEST_SILENCE)),
            };
            let Some(packet) = timeout_at(deadline, packets.next()).await.map_err(|_| fault)? else {
                return Ok(());
            };
            let message = self.decode(&packet?)?;
            if self.inbox.send_async(Mail::Input(Input::Request(self.id, message))).await.is_err() {
                return Ok(());
            }
            let now = Instant::now();
            busy_until = busy_until.max(now) + PACKET_COST.div_f64(self.speed.max(1.0));
            if busy_until > now + PACKET_BURST {
                sleep_until(busy_until - PACKET_BURST).await;
            }
        }
    }

    fn decode(&mut self, packet: &[u8]) -> Result<ClientMessage, Fault> {
        const SHORTEST_LOGIN: usize = 49;
        let message = ClientMessage::decode(self.dialect.unwrap_or_default(), packet)?;
        match &message {
            ClientMessage::Login(login) => match Dialect::of_version(login.version) {
                Some(dialect) => self.dialect = Some(dialect),
                None => self.wrong_version = Some(login.version.escape_ascii().to_string()),
            },
            // Xor32 leaves the code alone, so a login under another key has the right code and a wrong subcode.
            _ if self.dialect.is_none() && packet.len() >= SHORTEST_LOGIN && packet[2] == 0xF1 => {
                return Err(Fault::WrongXorKey);
            }
            _ => {}
        }
        Ok(message)
    }
}

async fn write(mut socket: WriteHalf<'_>, link: &Link) -> Result<(), Fault> {
    let mut codec = Codec::game_server();
    loop {
        link.has_news.notified().await;
        let outgoing = link.take();
        let mut wire = BytesMut::with_capacity(outgoing.packets.len() * 3 / 2);
        codec.encode(&outgoing.packets[..], &mut wire)?;
        timeout(LONGEST_WRITE, socket.write_all(&wire)).await.map_err(|_| Fault::NotReading)??;
        if outgoing.closing {
            socket.shutdown().await?;
            sleep(PARTING).await;
            return Ok(());
        }
    }
}
