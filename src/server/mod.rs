//! A running server: its ports, a thread for each channel's world, and the tasks that serve them.

mod clock;
mod complaints;
mod connect;
mod game_connection;
mod gateway;
mod links;
mod listen;
mod logins;
mod pace;
mod ports;
mod storing;
mod world_thread;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use anyhow::{Context, Result};
use devias_world::panels::{PageRequest, PageUpdate};
use devias_world::saving::Run;
use devias_world::{ChannelId, ConnectionId, Game, GameSource, Input};
use futures_util::FutureExt;
use jiff::SignedDuration;
use jiff::tz::TimeZone;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::home::Home;
use crate::settings::ServeSettings;
use crate::store::{ChannelStore, Listing, Store, Terms};
use crate::web::Site;
pub use gateway::{Feed, Gateway};

/// Readers wait, and so stop reading their sockets, while the world is this far behind.
const INBOX: usize = 4096;

/// What the world's thread is told.
enum Mail {
    Opened(ConnectionId, Arc<links::Link>),
    PageOpened(ConnectionId, flume::Sender<PageUpdate>, PageRequest),
    Input(Input),
    /// The store is ready for a new world, after the last one panicked.
    RunBegun(Run),
    /// The store has met a failure that cannot heal.
    StoreFailed(anyhow::Error),
}

type Inbox = flume::Sender<Mail>;

pub struct Server {
    pub connect_addresses: Vec<SocketAddr>,
    /// There is at least one.
    pub game_addresses: Vec<(ChannelId, SocketAddr)>,
    pub site_address: Option<SocketAddr>,
    pub time_zone: TimeZone,
    inboxes: Vec<(ChannelId, Inbox)>,
    worlds: JoinSet<Result<()>>,
    storing: JoinSet<()>,
    /// Dropping these closes the ports.
    listeners: JoinSet<()>,
    _database_lock: Option<std::fs::File>,
}

/// A channel that has its port and its lease, and has yet to start.
struct Leased {
    port: TcpListener,
    listing: Listing,
    store: ChannelStore,
    run: Run,
}

/// What the channels of one process share.
struct Common<'s> {
    settings: &'s ServeSettings,
    source: GameSource,
    game: Game,
    clock: clock::Clock,
    logins: logins::Logins,
    per_address: listen::AddressLimit,
}

/// Every port is bound before the first lease is taken, and all leases are given back if one cannot be had.
async fn lease_channels(
    settings: &ServeSettings,
    game: &Game,
    store: &mut Store,
    site: Option<SocketAddr>,
) -> Result<Vec<Leased>> {
    let (host, mut listed) = (connect::resolve(settings.public_host.as_deref()).await?, Vec::new());
    for wanted in settings.channels()? {
        let setting = if listed.is_empty() { "--game-port" } else { "game_port in its [[channels]]" };
        let port = ports::bind_game(settings, wanted.game_port, setting)?;
        let listing = Listing {
            channel: wanted.number,
            players: 0,
            max_players: wanted.max_players.or(settings.max_players).unwrap_or(1000).into(),
            host,
            port: port.local_addr()?.port(),
            site: site.map(|site| ports::site_for_others(site, host)),
        };
        listed.push((port, listing));
    }
    if !store.location().is_shared() {
        let own: Vec<_> = listed.iter().map(|(_, listing)| listing.channel).collect();
        store.end_runs_but(&own).await.context("cannot write to the database")?;
    }
    let lease = Duration::from_secs(settings.lease_seconds.unwrap_or(10).into());
    let precious = game.data.items.iter().filter(|item| item.precious || item.bound).map(|item| item.kind);
    let (precious, mut leased) = (std::collections::BTreeSet::from_iter(precious), Vec::new());
    for (port, listing) in listed {
        match store.another().take_channel(Terms { listing, lease, precious: precious.clone() }).await {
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

impl Server {
    /// Accepts logins from the moment that it returns. `game` is what `source` loads to.
    pub async fn start(
        home: &Home,
        mut store: Store,
        settings: ServeSettings,
        source: GameSource,
        game: Game,
    ) -> Result<Server> {
        let database_lock = store.location().lock()?;
        let (connect_ports, site_port) = (ports::bind_connect(&settings)?, ports::bind_site(&settings)?);
        let mut server = Server {
            connect_addresses: connect_ports.iter().map(TcpListener::local_addr).collect::<Result<_, _>>()?,
            game_addresses: Vec::new(),
            site_address: site_port.as_ref().map(TcpListener::local_addr).transpose()?,
            time_zone: settings.timezone.clone().unwrap_or_else(TimeZone::system),
            inboxes: Vec::new(),
            worlds: JoinSet::new(),
            storing: JoinSet::new(),
            listeners: JoinSet::new(),
            _database_lock: database_lock,
        };
        let clock = clock::Clock::new(settings.speed.unwrap_or(1.0), settings.clock, &server.time_zone)?;
        let leased = lease_channels(&settings, &game, &mut store, server.site_address).await?;

        let (site_store, directory_store) = (store.another(), store.another());
        let most = settings.max_per_address.unwrap_or(32);
        let (logins, per_address) = (logins::Logins::start(store), listen::AddressLimit::new(most));
        let common = Common { settings: &settings, source, game, clock, logins, per_address };
        let own = leased.into_iter().map(|channel| (channel.listing, server.start_channel(channel, &common)));
        let directory = Arc::new(connect::Directory { own: own.collect(), others: Default::default() });
        if directory_store.location().is_shared() {
            server.listeners.spawn(directory.clone().follow(directory_store));
        }
        for port in connect_ports {
            let directory = directory.clone();
            server.listeners.spawn(listen::accept(port, common.per_address.clone(), move |socket| {
                connect::serve(socket, directory.clone())
            }));
        }
        if let Some(port) = site_port {
            let gateway = Gateway { channels: server.inboxes.clone(), logins: common.logins };
            let site = Site::new(home, &settings, common.game, server.time_zone.clone(), site_store, gateway)
                .router();
            // Behind a proxy everyone comes from its address.
            let most = if settings.web_proxy == Some(true) { most.max(u32::from(u16::MAX)) } else { most };
            server.listeners.spawn(listen::accept(port, listen::AddressLimit::new(most), move |socket| {
                crate::web::serve(socket, site.clone()).map(Ok)
            }));
        }
        Ok(server)
    }

    /// Returns where its population is counted.
    fn start_channel(
        &mut self,
        Leased { port, listing, store, run }: Leased,
        common: &Common,
    ) -> Arc<AtomicUsize> {
        let (settings, clock, population) = (common.settings, common.clock, Arc::new(AtomicUsize::new(0)));
        let ((inbox, mail), (jobs, waiting)) = (flume::bounded(INBOX), flume::unbounded());
        let ledger_keeps = SignedDuration::from_hours(24 * i64::from(settings.ledger_days.unwrap_or(90)));
        self.storing.spawn(
            storing::Storing::new(store, inbox.clone(), population.clone(), clock, ledger_keeps).run(waiting),
        );
        let world = world_thread::WorldThread {
            source: common.source.clone(),
            game: common.game.clone(),
            site: self.site_address.map(|address| ports::site_url(settings, address)),
            time_zone: self.time_zone.clone(),
            rehearsal: settings.clock.is_some(),
            max_players: listing.max_players,
            clock,
            inbox: inbox.clone(),
            mail,
            jobs,
            logins: common.logins.clone(),
            links: links::Links::default(),
            population: population.clone(),
        };
        let stopped = move || format!("channel {} has stopped", listing.channel.0);
        self.worlds.spawn_blocking(move || world.run(run).with_context(stopped));
        self.game_addresses.push((listing.channel, (ports::host(settings), listing.port).into()));
        self.inboxes.push((listing.channel, inbox.clone()));
        let mut ids = 0;
        self.listeners.spawn(listen::accept(port, common.per_address.clone(), move |socket| {
            ids += 1;
            game_connection::serve(socket, ConnectionId(ids), inbox.clone(), clock.speed())
        }));
        population
    }

    /// Serves until `stop` completes or a channel has to stop, and then saves all that can be.
    pub async fn run_until(mut self, stop: impl Future<Output = ()>) -> Result<()> {
        let mut ended = tokio::select! {
            Some(ended) = self.worlds.join_next() => ended?,
            () = stop => Ok(()),
        };
        self.listeners.abort_all();
        for (_, inbox) in &self.inboxes {
            // If a world has just ended by itself, its own result says why.
            _ = inbox.send_async(Mail::Input(Input::Shutdown)).await;
        }
        while let Some(next) = self.worlds.join_next().await {
            ended = ended.and(next?);
        }
        self.storing.join_all().await;
        ended
    }
}
