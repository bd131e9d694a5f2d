//! A running server: its ports, the thread that owns the world, and the tasks that serve it.

mod clock;
mod connect;
mod game_connection;
mod gateway;
mod links;
mod listen;
mod logins;
mod storing;
mod world_thread;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use anyhow::{Context, Result, bail};
use devias_protocol::PLAIN_PORTS;
use devias_world::panels::{PageRequest, PageUpdate};
use devias_world::saving::Run;
use devias_world::{ConnectionId, Game, GameSource, Input};
use futures_util::FutureExt;
use jiff::tz::TimeZone;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};

use crate::home::Home;
use crate::settings::{Listen, ServeSettings};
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
    pub game_address: SocketAddr,
    pub site_address: Option<SocketAddr>,
    pub time_zone: TimeZone,
    inbox: Inbox,
    world: JoinHandle<Result<()>>,
    storing: JoinHandle<()>,
    /// Dropping these closes the ports.
    listeners: JoinSet<()>,
    _database_lock: std::fs::File,
}

impl Server {
    /// Accepts logins from the moment that it returns. `game` is what `source` loads to.
    pub async fn start(
        home: &Home,
        settings: ServeSettings,
        source: GameSource,
        game: Game,
    ) -> Result<Server> {
        let mut store = home.open_store().await?;
        let database_lock = home.lock_database()?;
        let (game_port, connect_ports) = bind(&settings).await?;
        let game_address = game_port.local_addr()?;
        let site_port = bind_site(&settings)?;
        let site_address = site_port.as_ref().map(TcpListener::local_addr).transpose()?;
        let connect_addresses =
            connect_ports.iter().map(TcpListener::local_addr).collect::<Result<_, _>>()?;
        let time_zone = settings.timezone.clone().unwrap_or_else(TimeZone::system);
        let clock = clock::Clock::new(settings.speed.unwrap_or(1.0), settings.clock, &time_zone)?;
        let directory = Arc::new(connect::Directory {
            public_host: connect::resolve(settings.public_host.as_deref()).await?,
            game_port: game_address.port(),
            population: Arc::new(AtomicUsize::new(0)),
            max_players: settings.max_players.unwrap_or(1000).into(),
        });

        let run = store.begin_run().await.context("cannot write to the database")?;
        let (inbox, mail) = flume::bounded(INBOX);
        let (jobs, storing) = storing::start(store, inbox.clone());
        let logins = logins::Logins::start(home.open_store().await?, inbox.clone());
        let gateway = Gateway { inbox: inbox.clone(), logins: logins.clone(), codes: Default::default() };
        let world = world_thread::WorldThread {
            source,
            game: game.clone(),
            site: site_address.map(|address| site_url(&settings, address)),
            codes: gateway.codes.clone(),
            time_zone: time_zone.clone(),
            rehearsal: settings.clock.is_some(),
            max_players: directory.max_players,
            clock,
            mail,
            jobs,
            logins,
            links: links::Links::default(),
            population: directory.population.clone(),
        };
        let world = tokio::task::spawn_blocking(move || world.run(run));

        let mut listeners = JoinSet::new();
        let most = settings.max_per_address.unwrap_or(32);
        if let Some(port) = site_port {
            let site = Site::new(home, &settings, game, time_zone.clone(), home.open_store().await?, gateway)
                .router();
            // Behind a proxy everyone comes from its address.
            let most = if settings.web_proxy == Some(true) { most.max(u32::from(u16::MAX)) } else { most };
            listeners.spawn(listen::accept(port, listen::AddressLimit::new(most), move |socket| {
                crate::web::serve(socket, site.clone()).map(Ok)
            }));
        }
        let per_address = listen::AddressLimit::new(most);
        for port in connect_ports {
            let directory = directory.clone();
            listeners.spawn(listen::accept(port, per_address.clone(), move |socket| {
                connect::serve(socket, directory.clone())
            }));
        }
        let (to_world, mut ids) = (inbox.clone(), 0);
        listeners.spawn(listen::accept(game_port, per_address, move |socket| {
            ids += 1;
            game_connection::serve(socket, ConnectionId(ids), to_world.clone(), clock.speed())
        }));
        Ok(Server {
            connect_addresses,
            game_address,
            site_address,
            time_zone,
            inbox,
            world,
            storing,
            listeners,
            _database_lock: database_lock,
        })
    }

    /// Serves until `stop` completes, and then saves everything. An error means that the world had to stop.
    pub async fn run_until(mut self, stop: impl Future<Output = ()>) -> Result<()> {
        let ended = tokio::select! {
            ended = &mut self.world => ended,
            () = stop => {
                self.listeners.abort_all();
                // If the world has just ended by itself, its own result says why.
                _ = self.inbox.send_async(Mail::Input(Input::Shutdown)).await;
                (&mut self.world).await
            }
        };
        ended??;
        Ok(self.storing.await?)
    }
}

async fn bind(settings: &ServeSettings) -> Result<(TcpListener, Vec<TcpListener>)> {
    let host = settings.bind.unwrap_or(IpAddr::V4(Ipv4Addr::UNSPECIFIED));
    let plain = format!("{} to {}", PLAIN_PORTS.start(), PLAIN_PORTS.end());
    let wanted = settings.game_port.unwrap_or(55901);
    if PLAIN_PORTS.contains(&wanted) {
        bail!("the game port cannot be {wanted}: MuMain does not encrypt on ports {plain}");
    }
    let mut game = listen::bind(host, wanted, "--game-port")?;
    // Port 0 leaves the choice to the system.
    while PLAIN_PORTS.contains(&game.local_addr()?.port()) {
        game = listen::bind(host, wanted, "--game-port")?;
    }
    let ports = if settings.connect_ports.is_empty() { &[44405, 44406][..] } else { &settings.connect_ports };
    if !ports.iter().any(|port| *port == 0 || PLAIN_PORTS.contains(port)) {
        tracing::warn!(
            "MuMain can only use a connect server on ports {plain}; it must be given the game port instead"
        );
    }
    Ok((game, ports.iter().map(|port| listen::bind(host, *port, "--connect-port")).collect::<Result<_>>()?))
}

/// The usual port is a popular one, so the game goes on without a site if something else has it.
fn bind_site(settings: &ServeSettings) -> Result<Option<TcpListener>> {
    match settings.web {
        Some(Listen::Off) => Ok(None),
        Some(Listen::On(address)) => listen::bind(address.ip(), address.port(), "--web").map(Some),
        None => Ok(listen::bind(Ipv4Addr::LOCALHOST.into(), 8080, "--web")
            .inspect_err(|error| tracing::warn!("there is no site: {error:#}"))
            .ok()),
    }
}

/// What `/web` tells players to open.
fn site_url(settings: &ServeSettings, bound: SocketAddr) -> String {
    match (&settings.web_url, &settings.public_host) {
        (Some(url), _) => url.clone(),
        (None, Some(host)) if !bound.ip().is_loopback() => format!("http://{host}:{}", bound.port()),
        _ if bound.ip().is_unspecified() => format!("http://localhost:{}", bound.port()),
        _ => format!("http://{bound}"),
    }
}
