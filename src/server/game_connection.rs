//! One client's socket on the game port: ciphers, decoding, time-outs.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ClientMessage, CodePage, Codec, Dialect};
use devias_world::host::{ConnectionId, Input};
use futures_util::StreamExt;
use tokio::net::TcpStream;
use tokio::net::tcp::OwnedReadHalf;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::codec::FramedRead;

use super::link::Link;
use super::listen::Fault;
use super::pace::Pace;
use super::{AddressBook, Inbox, Mail};

/// A client is silent while its player types into the login box. After that it pings every 20 seconds.
const PATIENCE: Patience =
    Patience { to_log_in: Duration::from_mins(5), with_silence: Duration::from_mins(2) };

#[derive(Clone, Copy)]
struct Patience {
    /// Until a login is accepted, whatever else the client sends.
    to_log_in: Duration,
    /// From its first attempt on.
    with_silence: Duration,
}

pub(super) async fn serve(
    socket: TcpStream,
    id: ConnectionId,
    inbox: Inbox,
    addresses: AddressBook,
    speed: f64,
    code_page: CodePage,
) -> Result<(), Fault> {
    let address = socket.peer_addr()?.ip();
    if addresses.ban_of(address).is_some() {
        return Err(Fault::BannedAddress);
    }
    serve_with(PATIENCE, socket, id, inbox, addresses.until_banned(address), Pace::new(speed), code_page)
        .await
}

async fn serve_with(
    patience: Patience,
    socket: TcpStream,
    id: ConnectionId,
    inbox: Inbox,
    banned: impl Future<Output = ()>,
    pace: Pace,
    code_page: CodePage,
) -> Result<(), Fault> {
    let address = socket.peer_addr()?.ip();
    let (reading, writing) = socket.into_split();
    let link = Arc::new(Link::new(address, writing));
    if inbox.send_async(Mail::Opened(id, link.clone())).await.is_err() {
        return Ok(());
    }
    let mut reader = Reader {
        id,
        inbox: &inbox,
        pace,
        code_page,
        is_paused: link.is_paused.subscribe(),
        dialect: None,
        cause: None,
    };
    let overdue = async {
        sleep(patience.to_log_in).await;
        if link.was_accepted() { std::future::pending().await } else { Fault::NoLogin(patience.to_log_in) }
    };
    let ended = tokio::select! {
        ended = reader.run(reading, patience.with_silence) => ended,
        ended = link.work_off_backlog() => ended,
        () = link.overflowed.notified() => Err(Fault::NotReading),
        fault = overdue => Err(fault),
        () = banned => Err(Fault::BannedAddress),
    };
    if matches!(ended, Err(Fault::NotReading)) {
        link.discard_on_close();
    }
    _ = inbox.send_async(Mail::Input(Input::Disconnected(id))).await;
    reader.cause.map_or(ended, Err)
}

struct Reader<'a> {
    id: ConnectionId,
    inbox: &'a Inbox,
    pace: Pace,
    /// That of a classic client.
    code_page: CodePage,
    is_paused: watch::Receiver<bool>,
    /// Known from the first login.
    dialect: Option<Dialect>,
    /// What the log is to say when the connection ends, however it does.
    cause: Option<Fault>,
}

impl Reader<'_> {
    async fn run(&mut self, socket: OwnedReadHalf, longest_silence: Duration) -> Result<(), Fault> {
        let mut packets = FramedRead::with_capacity(socket, Codec::game_server(), 512);
        loop {
            let next = match self.dialect {
                None => packets.next().await,
                Some(_) => timeout(longest_silence, packets.next())
                    .await
                    .map_err(|_| Fault::Silent(longest_silence))?,
            };
            let Some(packet) = next else { return Ok(()) };
            let message = self.decode(&packet?)?;
            if self.inbox.send_async(Mail::Input(Input::Request(self.id, message))).await.is_err() {
                return Ok(());
            }
            self.pace.count_packet().await;
            // The link outlives its reader, so this cannot fail.
            _ = self.is_paused.wait_for(|is_paused| !is_paused).await;
        }
    }

    fn decode(&mut self, packet: &[u8]) -> Result<ClientMessage, Fault> {
        const SHORTEST_LOGIN: usize = 49;
        let format = self.dialect.unwrap_or_default().with_code_page(self.code_page);
        let message = ClientMessage::decode(format, packet)?;
        match &message {
            ClientMessage::Login(login) => match Dialect::of_version(login.version) {
                Some(dialect) => self.dialect = Some(dialect),
                // The world answers such a login and closes the connection.
                None => self.cause = Some(Fault::WrongVersion(login.version.escape_ascii().to_string())),
            },
            ClientMessage::Distrusted { kind } => self.cause = Some(Fault::Distrusted(*kind)),
            // Xor32 leaves the code alone, so a login under another key has the right code and a wrong subcode.
            _ if self.dialect.is_none() && packet.len() >= SHORTEST_LOGIN && packet[2] == 0xF1 => {
                return Err(Fault::WrongXorKey);
            }
            _ => {}
        }
        Ok(message)
    }
}

#[cfg(test)]
mod tests {
    use bytes::BytesMut;
    use devias_protocol::{Login, LoginResult, Name, Password, ServerMessage};
    use futures_util::SinkExt;
    use tokio::net::TcpListener;
    use tokio_util::codec::FramedWrite;

    use super::*;
    use crate::server::links::Links;

    /// How it ends for a client that gets this answer to its login, and pings for a second.
    async fn fate(answer: Option<LoginResult>) -> Fault {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let socket = listener.accept().await.unwrap().0;
        let id = ConnectionId(1);
        let (inbox, mail) = flume::unbounded();
        let mut client = FramedWrite::new(client, Codec::game_client());
        let play = async {
            let (Ok(Mail::Opened(_, link)), mut links) =
                (mail.recv_async().await, Links::new(Duration::ZERO, CodePage::default()))
            else {
                panic!()
            };
            links.open(id, link);
            answer.inspect(|answer| {
                links.send(std::time::Instant::now(), &[id], &ServerMessage::Login(*answer))
            });
            let account = Name::new("Ann").unwrap();
            let password = Password::new("secret").unwrap();
            let login =
                ClientMessage::Login(Login { account, password, version: Dialect::Classic.version() });
            for request in answer.map(|_| login).into_iter().chain(vec![ClientMessage::Ping; 100]) {
                let mut packet = BytesMut::new();
                request.encode(Dialect::Classic, &mut packet);
                client.send(&packet[..]).await.unwrap();
                sleep(Duration::from_millis(10)).await;
            }
            sleep(Duration::from_secs(20)).await;
        };
        let patience =
            Patience { to_log_in: Duration::from_millis(500), with_silence: Duration::from_secs(1) };
        tokio::select! {
            ended = serve_with(patience, socket, id, inbox, std::future::pending(), Pace::new(1.0), CodePage::default()) => ended.unwrap_err(),
            () = play => panic!("it stayed open"),
        }
    }

    #[tokio::test]
    async fn only_an_accepted_login_stops_the_clock_and_silence_ends_even_that() {
        assert!(matches!(fate(None).await, Fault::NoLogin(_)));
        assert!(matches!(fate(Some(LoginResult::WrongPassword)).await, Fault::NoLogin(_)));
        assert!(matches!(fate(Some(LoginResult::Accepted)).await, Fault::Silent(_)));
    }
}
