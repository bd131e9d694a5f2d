//! The ports that a server listens on, and how others reach them.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Result, bail};
use devias_protocol::PLAIN_PORTS;
use tokio::net::TcpListener;

use super::listen;
use crate::settings::{Listen, ServeSettings};

fn plain_ports() -> String {
    format!("{} to {}", PLAIN_PORTS.start(), PLAIN_PORTS.end())
}

pub(super) fn bind_game(settings: &ServeSettings, wanted: u16, setting: &str) -> Result<TcpListener> {
    if PLAIN_PORTS.contains(&wanted) {
        bail!("the game port cannot be {wanted}: MuMain does not encrypt on ports {}", plain_ports());
    }
    let mut game = listen::bind(settings.bind, wanted, setting)?;
    // Port 0 leaves the choice to the system.
    while PLAIN_PORTS.contains(&game.local_addr()?.port()) {
        game = listen::bind(settings.bind, wanted, setting)?;
    }
    Ok(game)
}

pub(super) fn bind_connect(settings: &ServeSettings) -> Result<Vec<TcpListener>> {
    let ports = &settings.connect_ports;
    if !ports.iter().any(|port| *port == 0 || PLAIN_PORTS.contains(port)) {
        tracing::warn!(
            "MuMain can only use a connect server on ports {}; it must be given the game port instead",
            plain_ports()
        );
    }
    ports.iter().map(|port| listen::bind(settings.bind, *port, "--connect-port")).collect()
}

/// Where other servers' sites pass on the pages of accounts that are held here.
pub(super) fn site_for_others(bound: SocketAddr, public_host: Option<Ipv4Addr>) -> SocketAddr {
    if bound.ip().is_unspecified() {
        (public_host.unwrap_or(Ipv4Addr::LOCALHOST), bound.port()).into()
    } else {
        bound
    }
}

pub(super) fn bind_site(settings: &ServeSettings) -> Result<Option<TcpListener>> {
    bind_web(settings.web, "--web", "site")
}

pub(super) fn bind_console(settings: &ServeSettings) -> Result<Option<TcpListener>> {
    if matches!(settings.admin, Listen::On(address) if !address.ip().is_loopback()) {
        tracing::warn!(
            "other machines can reach the console, and it speaks plain HTTP; an SSH tunnel is safer"
        );
    }
    bind_web(settings.admin, "--admin", "console")
}

fn bind_web(wanted: Listen, flag: &str, what: &str) -> Result<Option<TcpListener>> {
    match wanted {
        Listen::Off => Ok(None),
        Listen::On(address) => listen::bind(address.ip(), address.port(), flag).map(Some),
        Listen::IfFree(address) => {
            let bound = listen::bind(address.ip(), address.port(), flag);
            Ok(bound.inspect_err(|error| tracing::warn!("there is no {what}: {error:#}")).ok())
        }
    }
}

/// What `/web` tells players to open.
pub(super) fn site_url(settings: &ServeSettings, bound: SocketAddr) -> String {
    match (&settings.web_url, &settings.public_host) {
        (Some(url), _) => url.clone(),
        (None, Some(host)) if !bound.ip().is_loopback() => format!("http://{host}:{}", bound.port()),
        _ if bound.ip().is_unspecified() => format!("http://localhost:{}", bound.port()),
        _ => format!("http://{bound}"),
    }
}
