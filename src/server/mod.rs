//! A running server: its ports, a thread for each channel's world, and the tasks that serve them.

mod arrivals;
mod clock;
mod complaints;
mod connect;
mod control;
mod game_connection;
mod gateway;
mod link;
mod links;
mod listen;
mod logins;
mod metrics;
mod pace;
mod ports;
mod sign_in_code;
mod storing;
mod world_thread;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use devias_world::panels::{PageRequest, PageUpdate};
use devias_world::saving::{AdminAction, Run};
use devias_world::{ChannelId, ConnectionId, Game, GameSource, Input, Order, SignInOffer, World};
use futures_util::FutureExt;
use jiff::SignedDuration;
use jiff::tz::TimeZone;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::home::Home;
use crate::settings::ServeSettings;
use crate::store::{Calendar, ChannelStore, Listing, Store, Terms};
use crate::web::{Face, Site};
pub use control::{Control, OwnChannel};
pub use gateway::{Feed, Gateway};
pub use listen::Admission;

/// Readers wait, and so stop reading their sockets, while the world is this far behind.
const INBOX: usize = 4096;

/// What the world's thread is told.
enum Mail {
    Opened(ConnectionId, Arc<link::Link>),
    PageOpened(ConnectionId, flume::Sender<PageUpdate>, PageRequest),
    Input(Input),
    /// The answer says whether the order had an effect.
    Order(Order, Option<AdminAction>, oneshot::Sender<bool>),
    Question(Box<dyn FnOnce(&World) + Send>),
    /// The player may now be told its code.
    SignInCodeStored(SignInOffer, sign_in_code::SignInCode),
    Reload(Box<GameSource>, Game),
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
    pub console_address: Option<SocketAddr>,
    pub time_zone: TimeZone,
    pub control: Arc<Control>,
    worlds: JoinSet<Result<()>>,
    storing: JoinSet<()>,
    stopping: CancellationToken,
    /// Dropping these closes all ports but the game's.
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
    arrivals: arrivals::Arrivals,
}

/// Every port is bound before the first lease is taken, and all leases are given back if one cannot be had.
async fn lease_channels(
    settings: &ServeSettings,
    game: &Game,
    store: &mut Store,
    site: Option<SocketAddr>,
    calendar: Calendar,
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
        let connect_ports = ports::bind_connect(&settings)?;
        let (site_port, console_port) = (ports::bind_site(&settings)?, ports::bind_console(&settings)?);
        let [site_address, console_address] =
            [&site_port, &console_port].map(|port| port.as_ref().and_then(|port| port.local_addr().ok()));
        let time_zone = settings.timezone.clone().unwrap_or_else(TimeZone::system);
        let clock = clock::Clock::new(settings.speed.unwrap_or(1.0), settings.clock, &time_zone)?;
        let connect_addresses =
            connect_ports.iter().map(TcpListener::local_addr).collect::<Result<_, _>>()?;
        let calendar = Calendar { zone: time_zone.clone(), is_rehearsal: settings.clock.is_some() };
        let leased = lease_channels(&settings, &game, &mut store, site_address, calendar).await?;
        let (inboxes, mail): (Vec<_>, Vec<_>) = leased.iter().map(|_| flume::bounded(INBOX)).unzip();
        let own =
            leased.iter().zip(inboxes).map(|(it, inbox)| (it.listing.channel, it.listing.max_players, inbox));
        let control = Arc::new(Control::new(home.clone(), game.clone(), own));
        let (game_addresses, worlds, storing, listeners) = Default::default();
        let mut server = Server {
            connect_addresses,
            game_addresses,
            site_address,
            console_address,
            time_zone,
            control: control.clone(),
            worlds,
            storing,
            stopping: CancellationToken::new(),
            listeners,
            _database_lock: database_lock,
        };

        let common = Common {
            settings: &settings,
            source,
            game,
            clock,
            logins: logins::Logins::start(store.another()),
            per_address: listen::AddressLimit::new(
                settings.max_per_address.unwrap_or(listen::USUAL_MOST_PER_ADDRESS),
            ),
            arrivals: arrivals::Arrivals::new(control.metrics.lost_clients.clone()),
        };
        let own = leased
            .iter()
            .zip(&control.channels)
            .map(|(leased, own)| (leased.listing, own.metrics.players.clone()));
        let directory = connect::Directory {
            own: own.collect(),
            others: Default::default(),
            arrivals: common.arrivals.clone(),
        };
        for ((leased, mail), own) in leased.into_iter().zip(mail).zip(&control.channels) {
            server.start_channel(leased, own, mail, &common);
        }
        server.start_connect_server(connect_ports, directory.into(), &store, &common);
        for (port, face) in [(site_port, Face::Players), (console_port, Face::Admins)] {
            port.into_iter().for_each(|port| server.start_site(port, face, store.another(), &common));
        }
        Ok(server)
    }

    fn start_connect_server(
        &mut self,
        ports: Vec<TcpListener>,
        directory: Arc<connect::Directory>,
        store: &Store,
        common: &Common,
    ) {
        if store.location().is_shared() {
            self.listeners.spawn(directory.clone().follow(store.another()));
        }
        for port in ports {
            let directory = directory.clone();
            self.listeners.spawn(listen::accept(port, common.per_address.clone(), move |socket| {
                connect::serve(socket, directory.clone())
            }));
        }
    }

    fn start_site(&mut self, port: TcpListener, face: Face, store: Store, common: &Common) {
        let (settings, gateway) =
            (common.settings, Gateway { control: self.control.clone(), logins: common.logins.clone() });
        let site = Site::new(face, settings, self.time_zone.clone(), store, gateway).router();
        // Behind a proxy everyone comes from its address.
        let least = if settings.web_proxy == Some(true) { u16::MAX.into() } else { 0 };
        let most = settings.max_per_address.unwrap_or(listen::USUAL_MOST_PER_ADDRESS);
        let limit = listen::AddressLimit::new(most.max(least));
        self.listeners.spawn(listen::accept_with_admission(port, limit, move |socket, admission| {
            crate::web::serve(socket, admission, site.clone()).map(Ok)
        }));
    }

    fn start_channel(
        &mut self,
        Leased { port, listing, store, run }: Leased,
        own: &control::OwnChannel,
        mail: flume::Receiver<Mail>,
        common: &Common,
    ) {
        let (settings, clock, inbox, (jobs, waiting)) =
            (common.settings, common.clock, own.inbox.clone(), flume::unbounded());
        let ledger_keeps = SignedDuration::from_hours(24 * i64::from(settings.ledger_days.unwrap_or(90)));
        let storing = storing::Storing {
            store,
            jobs: waiting,
            inbox: inbox.clone(),
            metrics: own.metrics.clone(),
            ledger_keeps,
            stopping: self.stopping.clone(),
        };
        self.storing.spawn(storing.run());
        let code_page = settings.code_page.unwrap_or_default();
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
            links: links::Links::new(
                Duration::from_millis(settings.gather_ms.unwrap_or(100).into())
                    .div_f64(clock.speed().max(1.0)),
                code_page,
            ),
            id: own.id,
            metrics: own.metrics.clone(),
            control: self.control.clone(),
        };
        let (mut ids, arrivals, per_address) = (0, common.arrivals.clone(), common.per_address.clone());
        let serve = move |socket: tokio::net::TcpStream| {
            ids += 1;
            socket.peer_addr().into_iter().for_each(|peer| arrivals.came(peer.ip()));
            game_connection::serve(socket, ConnectionId(ids), inbox.clone(), clock.speed(), code_page)
        };
        // The port moves to the world's own runtime.
        let accept = async move {
            listen::accept(TcpListener::from_std(port.into_std()?)?, per_address, serve).await;
            Ok(())
        };
        let stopped = move || format!("channel {} has stopped", listing.channel.0);
        self.worlds.spawn_blocking(move || world.run(run, accept).with_context(stopped));
        self.game_addresses.push((listing.channel, (ports::host(settings), listing.port).into()));
    }

    /// Serves until `stop` completes or a channel has to stop, and then saves all that can be.
    pub async fn run_until(mut self, stop: impl Future<Output = ()>) -> Result<()> {
        let mut ended = tokio::select! {
            Some(ended) = self.worlds.join_next() => ended?,
            () = stop => Ok(()),
        };
        self.stopping.cancel();
        self.listeners.abort_all();
        for channel in &self.control.channels {
            // If a world has just ended by itself, its own result says why.
            _ = channel.inbox.send_async(Mail::Input(Input::Shutdown)).await;
        }
        while let Some(next) = self.worlds.join_next().await {
            ended = ended.and(next?);
        }
        self.storing.join_all().await;
        ended
    }
}
