//! A bot's connection: logging in, sending, and waiting for what comes back.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytes::BytesMut;
use devias_protocol::*;
use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::codec::Framed;

use super::Sight;

const PATIENCE: Duration = Duration::from_secs(20);

pub struct Bot {
    pub name: Name,
    pub dialect: Dialect,
    pub sight: Sight,
    /// How long it waits for an answer, in real time.
    pub patience: Duration,
    /// The server's `--speed`, by which the bot paces itself.
    speed: f64,
    stream: Framed<TcpStream, Codec>,
}

async fn open(address: SocketAddr, codec: Codec) -> Result<Framed<TcpStream, Codec>> {
    let socket = TcpStream::connect(address).await.with_context(|| format!("cannot connect to {address}"))?;
    socket.set_nodelay(true)?;
    Ok(Framed::new(socket, codec))
}

impl Bot {
    /// Asks a connect server where its first channel is.
    pub async fn find_game_server(connect_server: SocketAddr) -> Result<SocketAddr> {
        Ok(Bot::list_channels(connect_server).await?.first().context("no servers")?.1)
    }

    /// What a connect server lists, each with its address.
    pub async fn list_channels(connect_server: SocketAddr) -> Result<Vec<(ServerLoad, SocketAddr)>> {
        let mut stream = open(connect_server, Codec::connect_server()).await?;
        let mut list = Vec::new();
        let mut addresses = Vec::new();
        loop {
            let packet = timeout(PATIENCE, stream.next()).await?.context("the connect server hung up")??;
            let reply = ConnectReply::decode(&packet)?;
            match &reply {
                ConnectReply::Hello => {}
                ConnectReply::ServerList(new) => (list, addresses) = (new.clone(), Vec::new()),
                ConnectReply::Address(address) => addresses.push(SocketAddr::from(*address)),
            }
            let request = match list.get(addresses.len()) {
                Some(load) => ConnectRequest::Address { server: load.server },
                None if matches!(reply, ConnectReply::Hello) => ConnectRequest::ServerList,
                None => return Ok(list.into_iter().zip(addresses).collect()),
            };
            let mut packet = BytesMut::new();
            request.encode(&mut packet);
            stream.send(&packet[..]).await?;
        }
    }

    /// Connects to a game server, and waits for its greeting.
    pub async fn connect(game_server: SocketAddr, dialect: Dialect, name: &str, speed: f64) -> Result<Bot> {
        Bot::await_greeting(open(game_server, Codec::game_client()).await?, dialect, name, speed).await
    }

    /// Works like [`connect`](Self::connect), from one particular address of this machine.
    pub(crate) async fn connect_from(
        own: Ipv4Addr,
        game_server: SocketAddr,
        dialect: Dialect,
        name: &str,
    ) -> Result<Bot> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((own, 0).into()).with_context(|| format!("cannot connect from {own}"))?;
        let socket = socket.connect(game_server).await?;
        socket.set_nodelay(true)?;
        Bot::await_greeting(Framed::new(socket, Codec::game_client()), dialect, name, 1.0).await
    }

    async fn await_greeting(
        stream: Framed<TcpStream, Codec>,
        dialect: Dialect,
        name: &str,
        speed: f64,
    ) -> Result<Bot> {
        let name = Name::new(name).context("no client could send that name")?;
        let mut bot = Bot { name, dialect, sight: Sight::default(), patience: PATIENCE, speed, stream };
        bot.expect("the greeting", |message| matches!(message, ServerMessage::Welcome(_)).then_some(()))
            .await?;
        Ok(bot)
    }

    /// All the way into the world, with a character that has the account's name.
    pub async fn enter(
        connect_server: SocketAddr,
        dialect: Dialect,
        name: &str,
        password: &str,
        speed: f64,
    ) -> Result<Bot> {
        let mut bot =
            Bot::connect(Bot::find_game_server(connect_server).await?, dialect, name, speed).await?;
        let result = bot.log_in(password).await?;
        ensure!(result == LoginResult::Accepted, "{name} cannot log in: {result:?}");
        bot.select_character().await?;
        Ok(bot)
    }

    pub async fn log_in(&mut self, password: &str) -> Result<LoginResult> {
        let password = Password::new(password).context("no client could send that password")?;
        self.send(ClientMessage::Login(Login {
            account: self.name,
            password,
            version: self.dialect.version(),
        }))
        .await?;
        self.expect("the login's result", |message| {
            if let ServerMessage::Login(result) = message { Some(*result) } else { None }
        })
        .await
    }

    pub async fn create_character(&mut self, class: ClassId) -> Result<()> {
        self.send(ClientMessage::CreateCharacter { name: self.name, class }).await?;
        self.expect("a new character", |message| {
            matches!(message, ServerMessage::CharacterCreated { .. }).then_some(())
        })
        .await
    }

    pub async fn select_character(&mut self) -> Result<()> {
        self.send(ClientMessage::ListCharacters).await?;
        self.send(ClientMessage::SelectCharacter(self.name)).await?;
        self.expect("the inventory", |message| matches!(message, ServerMessage::Inventory(_)).then_some(()))
            .await?;
        self.catch_up().await
    }

    pub async fn send(&mut self, message: ClientMessage) -> Result<()> {
        let mut packet = BytesMut::new();
        message.encode(self.dialect, &mut packet);
        Ok(self.stream.send(&packet[..]).await?)
    }

    /// `None` if nothing came by then.
    pub(crate) async fn receive(&mut self, deadline: Instant) -> Result<Option<ServerMessage>> {
        let Ok(packet) = timeout_at(deadline, self.stream.next()).await else { return Ok(None) };
        self.take_in(packet).await.map(Some)
    }

    /// `None` if nothing has come yet.
    pub(crate) async fn receive_without_waiting(&mut self) -> Result<Option<ServerMessage>> {
        let Some(packet) = self.stream.next().now_or_never() else { return Ok(None) };
        self.take_in(packet).await.map(Some)
    }

    async fn take_in(&mut self, packet: Option<Result<BytesMut, WireError>>) -> Result<ServerMessage> {
        let packet = packet.with_context(|| format!("the server hung up on {}", self.name))??;
        let message = ServerMessage::decode(self.dialect, &packet)?;
        self.sight.update(&message);
        if matches!(message, ServerMessage::MapChanged { .. }) {
            self.send(ClientMessage::Ready).await?;
        }
        Ok(message)
    }

    /// Reads until `pick` makes something of a message.
    pub async fn expect<T>(&mut self, what: &str, pick: impl Fn(&ServerMessage) -> Option<T>) -> Result<T> {
        self.read_until(what, |_, message| pick(message)).await
    }

    /// Reads until something is true of what the bot knows.
    pub async fn wait_for(&mut self, what: &str, holds: impl Fn(&Sight) -> bool) -> Result<()> {
        if holds(&self.sight) {
            Ok(())
        } else {
            self.read_until(what, |sight, _| holds(sight).then_some(())).await
        }
    }

    async fn read_until<T>(
        &mut self,
        what: &str,
        pick: impl Fn(&Sight, &ServerMessage) -> Option<T>,
    ) -> Result<T> {
        let deadline = Instant::now() + self.patience;
        while let Some(message) = self.receive(deadline).await? {
            if let Some(picked) = pick(&self.sight, &message) {
                return Ok(picked);
            }
        }
        bail!("{} waited in vain for {what}; the server last said {:?}", self.name, self.sight.last_notice)
    }

    /// Keeps reading for this much game time.
    pub async fn pause(&mut self, time: Duration) -> Result<()> {
        let deadline = Instant::now() + time.div_f64(self.speed);
        while self.receive(deadline).await?.is_some() {}
        Ok(())
    }

    /// Returns once the server has answered everything sent so far.
    pub async fn catch_up(&mut self) -> Result<()> {
        // There is no such slot, so this changes nothing and its refusal cannot be mistaken for another.
        const NO_SLOT: Slot = Slot(u8::MAX);
        self.send(ClientMessage::Drop { slot: NO_SLOT, at: self.sight.tile }).await?;
        self.expect("the server", |message| {
            matches!(message, ServerMessage::Dropped { slot: NO_SLOT, .. }).then_some(())
        })
        .await
    }
}
