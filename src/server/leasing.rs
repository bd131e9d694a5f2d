//! Taking the channels' ports, and their leases in the database.

use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::{Context, Result};
use devias_world::Game;
use devias_world::host::Run;
use tokio::net::TcpListener;

use super::{connect, ports};
use crate::settings::ServeSettings;
use crate::store::{Calendar, ChannelStore, Listing, Store, Terms};

/// A channel that has its port and its lease, and has yet to start.
pub(super) struct Leased {
    pub port: TcpListener,
    pub listing: Listing,
    pub store: ChannelStore,
    pub run: Run,
}

/// Every port is bound before the first lease is taken, and all leases are given back if one cannot be had.
pub(super) async fn lease_channels(
    settings: &ServeSettings,
    game: &Game,
    store: &mut Store,
    site: Option<SocketAddr>,
) -> Result<Vec<Leased>> {
    let bound = bind_channels(settings, site).await?;
    if !store.location().is_shared() {
        let own: Vec<_> = bound.iter().map(|(_, listing)| listing.channel).collect();
        store.end_runs_but(&own).await.context("cannot write to the database")?;
    }
    let lease = Duration::from_secs(settings.lease_seconds.into());
    let calendar = Calendar { zone: settings.timezone.clone(), is_rehearsal: settings.clock.is_some() };
    let precious: BTreeSet<_> =
        game.data.items.iter().filter(|item| item.precious || item.bound).map(|item| item.kind).collect();
    let mut leased = Vec::new();
    for (port, listing) in bound {
        let terms = Terms { listing, lease, calendar: calendar.clone(), precious: precious.clone() };
        match store.another().take_channel(terms).await {
            Ok((store, run)) => leased.push(Leased { port, listing, store, run }),
            Err(error) => {
                for channel in leased {
                    _ = channel.store.close().await;
                }
                return Err(error.context(format!("cannot start channel {}", listing.channel.0)));
            }
        }
    }
    Ok(leased)
}

/// Returns each channel's game port, with what other servers are to know of the channel.
async fn bind_channels(
    settings: &ServeSettings,
    site: Option<SocketAddr>,
) -> Result<Vec<(TcpListener, Listing)>> {
    let host = connect::resolve(settings.public_host.as_deref()).await?;
    let mut bound = Vec::new();
    for wanted in settings.channels()? {
        let setting = if bound.is_empty() { "--game-port" } else { "game_port in its [[channels]]" };
        let port = ports::bind_game(settings, wanted.game_port, setting)?;
        let listing = Listing {
            channel: wanted.number,
            players: 0,
            max_players: wanted.max_players.unwrap_or(settings.max_players).into(),
            host,
            port: port.local_addr()?.port(),
            site: site.map(|site| ports::site_for_others(site, host)),
        };
        bound.push((port, listing));
    }
    Ok(bound)
}
