//! `devias doctor`: a client's first steps, and what to do about the one that fails.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV4};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytes::BytesMut;
use devias_protocol::{Codec, ConnectReply, ConnectRequest, Dialect, PLAIN_PORTS, ServerMessage};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_util::codec::Framed;

use super::{data, say};
use crate::home::Home;

const PATIENCE: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub struct Flags {
    /// The name or address that players dial, with or without a port [default: this machine]
    host: Option<String>,
    /// The connect server's port; may be repeated [default: those of the home's settings]
    #[arg(long = "connect-port", env = "DEVIAS_CONNECT_PORT", value_name = "N")]
    connect_ports: Vec<u16>,
}

/// The step that broke.
struct Fault {
    step: &'static str,
    what: String,
    remedy: String,
}

fn fault(step: &'static str, what: impl ToString, remedy: impl ToString) -> Fault {
    Fault { step, what: what.to_string(), remedy: remedy.to_string() }
}

fn warn(what: impl std::fmt::Display, remedy: impl std::fmt::Display) {
    say!("warning  {what}\n         {remedy}");
}

pub async fn run(home: &Home, flags: Flags) -> Result<()> {
    let own = Some(home.settings().bind)
        .filter(|address| !address.is_unspecified())
        .unwrap_or(Ipv4Addr::LOCALHOST.into());
    let typed = flags.host.clone().unwrap_or(own.to_string());
    let (host, ports) = match typed.rsplit_once(':') {
        Some((host, port)) => (
            host,
            vec![
                port.parse()
                    .ok()
                    .with_context(|| format!("{port:?} is not a port; write HOST or HOST:PORT"))?,
            ],
        ),
        None if flags.connect_ports.is_empty() => (typed.as_str(), home.settings().connect_ports),
        None => (typed.as_str(), flags.connect_ports),
    };
    let mut broken = Vec::new();
    for port in ports {
        if let Err(Fault { step, what, remedy }) = visit(host, port).await {
            say!("FAILED   {step}: {what}\n         {remedy}");
            broken.push(step);
        }
    }
    match home.source().and_then(|source| data::load(home, &source)) {
        Ok(game) => match crate::home::missing_terrain(&game) {
            Some(warning) => warn(
                format_args!("terrain in {}: {warning}", home.root.display()),
                "Until then, monsters walk through walls.",
            ),
            None => say!("ok       terrain: every map in {} has it", home.root.display()),
        },
        Err(error) => {
            say!(
                "FAILED   data: {}\n         `devias check` lists the mistakes.",
                format!("{error:#}").lines().next().unwrap_or_default()
            );
            broken.push("data");
        }
    }
    broken.dedup();
    ensure!(broken.is_empty(), "this step breaks: {}", broken.join(", "));
    say!(
        "A client that dials {host} from this machine gets to the login. To see what players see, run this from outside your network."
    );
    Ok(())
}

struct Line(Framed<TcpStream, Codec>);

impl Line {
    async fn open(address: SocketAddrV4, codec: Codec) -> Result<Line> {
        match timeout(PATIENCE, TcpStream::connect(address)).await {
            Ok(socket) => Ok(Line(Framed::new(socket?, codec))),
            Err(_) => bail!("no answer in {} seconds", PATIENCE.as_secs()),
        }
    }

    async fn packet(&mut self) -> Result<BytesMut> {
        let packet = timeout(PATIENCE, self.0.next()).await.ok().context("it says nothing")?;
        Ok(BytesMut::from(&packet.context("it hung up")??[..]))
    }

    async fn ask(&mut self, request: ConnectRequest) -> Result<ConnectReply> {
        let mut packet = BytesMut::new();
        request.encode(&mut packet);
        self.0.send(&packet[..]).await?;
        Ok(ConnectReply::decode(&self.packet().await?)?)
    }
}

async fn visit(host: &str, port: u16) -> Result<(), Fault> {
    let found = timeout(PATIENCE, tokio::net::lookup_host((host, port))).await.ok().and_then(Result::ok);
    let dialled = found
        .into_iter()
        .flatten()
        .find_map(|address| if let SocketAddr::V4(it) = address { Some(it) } else { None });
    let dialled = dialled.ok_or_else(|| {
        fault(
            "name",
            format!("{host} has no IPv4 address"),
            "Clients need one. Check the spelling, and the name's A record.",
        )
    })?;

    let step = "connect server";
    let mut line = Line::open(dialled, Codec::connect_server()).await.map_err(|error| {
        fault(step, format!("{dialled}: {error}"), format!("Start the server, check --bind and --connect-port, and let TCP port {port} through the firewall and the router."))
    })?;
    let hello = line.packet().await.and_then(|packet| Ok(ConnectReply::decode(&packet)?));
    if !matches!(hello, Ok(ConnectReply::Hello)) {
        let remedy = "Clients dial the connect port, not the game port or the site's. If this is it, your address may be at --max-per-address.";
        return Err(fault(step, format!("{dialled} does not greet as a connect server does"), remedy));
    }
    say!("ok       {step}: {dialled} greets");
    if !PLAIN_PORTS.contains(&port) {
        warn(
            format_args!("MuMain would encrypt on port {port}, and so cannot use it"),
            "Add a --connect-port from 44288 to 44543.",
        );
    }

    let channels = match line.ask(ConnectRequest::ServerList).await {
        Ok(ConnectReply::ServerList(channels)) if !channels.is_empty() => channels,
        other => {
            let what = other.map_or_else(|error| error.to_string(), |_| "it is empty".into());
            return Err(fault("server list", what, "No channel is running there. See that server's log."));
        }
    };
    say!("ok       server list: {} channel{}", channels.len(), if channels.len() == 1 { "" } else { "s" });
    for load in channels {
        let number = u32::from(load.server) + 1;
        if load.percent >= 100 {
            warn(format_args!("channel {number} is full"), "Raise --max-players, or add a channel.");
        }
        let Ok(ConnectReply::Address(game)) = line.ask(ConnectRequest::Address { server: load.server }).await
        else {
            return Err(fault(
                "redirect",
                format!("channel {number} is given no address"),
                "It may have just stopped. See that server's log.",
            ));
        };
        judge_redirect(*dialled.ip(), game)?;
        say!("ok       redirect: channel {number} is at {game}");
        greet(game).await?;
    }
    Ok(())
}

/// How far an address can be reached from: this machine, a local network, or anywhere.
fn reach(address: Ipv4Addr) -> u8 {
    let is_carriers = address.octets()[0] == 100 && address.octets()[1] & 0xC0 == 64;
    match address {
        _ if address.is_loopback() || address.is_unspecified() => 0,
        _ if address.is_private() || address.is_link_local() || is_carriers => 1,
        _ => 2,
    }
}

fn judge_redirect(dialled: Ipv4Addr, game: SocketAddrV4) -> Result<(), Fault> {
    if reach(*game.ip()) < reach(dialled) {
        let what = format!(
            "players who dial {dialled} are sent on to {}, which is an address behind the NAT",
            game.ip()
        );
        return Err(fault(
            "redirect",
            what,
            format!("Start the server with --public-host {dialled}, and forward TCP port {}.", game.port()),
        ));
    } else if PLAIN_PORTS.contains(&game.port()) {
        let what = format!("the game port is {}, and MuMain does not encrypt on 44288 to 44543", game.port());
        return Err(fault("redirect", what, "Choose a --game-port outside that range, such as 55901."));
    }
    Ok(())
}

async fn greet(game: SocketAddrV4) -> Result<(), Fault> {
    let step = "greeting";
    let address = IpAddr::V4(*game.ip());
    let mut line = Line::open(game, Codec::game_client()).await.map_err(|error| {
        let remedy = format!(
            "Check that {address} is the server's address (--public-host), and that TCP port {} is forwarded and let through. \
             Some routers do not let their own network reach them by their public address.",
            game.port()
        );
        fault(step, format!("{game}: {error}"), remedy)
    })?;
    match line.packet().await.and_then(|packet| Ok(ServerMessage::decode(Dialect::Classic, &packet)?)) {
        Ok(ServerMessage::Welcome(_)) => say!("ok       {step}: {game} is ready for a login"),
        _ => {
            return Err(fault(
                step,
                format!("{game} does not greet as a game server does"),
                "The port may be forwarded to another program.",
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_must_reach_as_far_as_the_address_that_was_dialled() {
        let verdict = |dialled: &str, game: &str| {
            judge_redirect(dialled.parse().unwrap(), game.parse().unwrap()).err().map(|fault| fault.remedy)
        };
        for inside in ["192.168.1.5:55901", "172.17.0.2:55901", "100.64.0.9:55901", "127.0.0.1:55901"] {
            assert_eq!(
                verdict("203.0.113.7", inside).unwrap(),
                "Start the server with --public-host 203.0.113.7, and forward TCP port 55901."
            );
        }
        assert!(verdict("192.168.1.5", "127.0.0.1:55901").is_some());
        assert_eq!(
            [verdict("192.168.1.5", "203.0.113.7:55901"), verdict("127.0.0.1", "127.0.0.1:55901")],
            [None, None]
        );
    }
}
