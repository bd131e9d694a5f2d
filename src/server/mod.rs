//! A running server: its ports, a thread for each channel's world, and the tasks that serve them.
//!
//! It binds the ports of the site and the console too, but knows nothing of what is served on them.

mod address_book;
mod arrivals;
mod backups;
mod clock;
mod complaints;
mod connect;
mod control;
mod game_connection;
mod gateway;
mod leasing;
mod link;
mod links;
mod listen;
mod logins;
mod mail;
mod metrics;
mod pace;
mod password_workers;
mod ports;
pub(crate) mod relay;
mod rooms;
mod sign_in_code;
pub(crate) mod storing;
mod vault_pins;
mod webhooks;
mod world_thread;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use address_book::AddressBook;
use anyhow::{Context, Result};
use arrivals::Arrivals;
pub use backups::DailyBackup;
use clock::Clock;
pub use control::{Control, OwnChannel};
use devias_world::host::{ChannelId, ConnectionId, Input};
use devias_world::{Game, GameSource};
use futures_util::FutureExt;
pub use gateway::{Feed, Gateway};
use jiff::SignedDuration;
use leasing::{Leased, lease_channels};
use listen::AddressLimit;
pub use listen::Admission;
use logins::Logins;
use mail::{INBOX_SIZE, Inbox, LoadedData, Mail};
use relay::{Bridge, Peers};
use rooms::RoomHost;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use vault_pins::VaultPins;
pub use webhooks::{TroubleLayer, WebhookReport, try_webhook};

use crate::home::Home;
use crate::journal::{Journal, Recorder};
use crate::settings::ServeSettings;
use crate::store::Store;

pub struct Server {
    pub connect_addresses: Vec<SocketAddr>,
    /// There is at least one.
    pub game_addresses: Vec<(ChannelId, SocketAddr)>,
    /// The port of the chat rooms, or `None` if another program had it at the start.
    pub chat_port: Option<u16>,
    pub site_address: Option<SocketAddr>,
    pub console_address: Option<SocketAddr>,
    /// These two are bound already. Whoever serves them takes them, and hands them to [`Server::accept_on`].
    pub site_port: Option<TcpListener>,
    pub console_port: Option<TcpListener>,
    pub control: Arc<Control>,
    logins: Logins,
    vault_pins: VaultPins,
    worlds: JoinSet<Result<()>>,
    storing: JoinSet<()>,
    bridge: Bridge,
    stopping: CancellationToken,
    /// Dropping these closes all ports but the game's.
    listeners: JoinSet<()>,
    _database_lock: Option<std::fs::File>,
}

/// What the channels of one process share.
struct Common<'s> {
    settings: &'s ServeSettings,
    data: LoadedData,
    journal: Journal,
    clock: Clock,
    per_address: AddressLimit,
    arrivals: Arrivals,
    rooms: RoomHost,
}

impl Server {
    /// Accepts logins from the moment that it returns. `game` is what `source` loads to.
    pub async fn start(
        home: &Home,
        mut store: Store,
        settings: &ServeSettings,
        source: GameSource,
        game: Game,
        journal: Journal,
    ) -> Result<Server> {
        let database_lock = store.location().lock()?;
        let connect_ports = ports::bind_connect(settings)?;
        let connect_addresses =
            connect_ports.iter().map(TcpListener::local_addr).collect::<Result<_, _>>()?;
        let site_port = ports::bind_site(settings)?;
        let site_address = site_port.as_ref().map(TcpListener::local_addr).transpose()?;
        let console_port = ports::bind_console(settings)?;
        let console_address = console_port.as_ref().map(TcpListener::local_addr).transpose()?;
        let clock = Clock::new(settings.speed, settings.clock, &settings.timezone)?;
        let data = LoadedData { number: journal.add_data(&source)?, source, game };

        let (addresses, bookkeeper) = AddressBook::open(store.another(), settings.address_days).await?;
        let leased = lease_channels(settings, &data.game, &mut store, site_address).await?;
        let (inboxes, mailboxes): (Vec<_>, Vec<_>) =
            leased.iter().map(|_| flume::bounded(INBOX_SIZE)).unzip();
        let listings = leased.iter().map(|channel| channel.listing);
        let channels = listings.zip(inboxes);
        let control =
            Control::new(home.clone(), settings, &store, &data, journal.clone(), addresses, channels);
        let control = Arc::new(control);
        let logins = Logins::start(store.another());
        let mut server = Server {
            connect_addresses,
            game_addresses: Vec::new(),
            chat_port: None,
            site_address,
            console_address,
            site_port,
            console_port,
            control: control.clone(),
            vault_pins: VaultPins::new(store.another(), logins.clone()),
            logins,
            worlds: JoinSet::new(),
            storing: JoinSet::new(),
            bridge: Bridge::start(&control, store.location()).await,
            stopping: CancellationToken::new(),
            listeners: JoinSet::new(),
            _database_lock: database_lock,
        };

        server.storing.spawn(bookkeeper.run(server.stopping.clone()));

        let first = &control.channels[0];
        let bound = connect::ipv4(settings.bind).filter(|bound| !bound.is_unspecified());
        let rooms = RoomHost::new(
            first.id,
            first.inbox.clone(),
            leased[0].listing.host.or(bound),
            settings.code_page,
        );
        let common = Common {
            settings,
            data,
            journal,
            clock,
            per_address: AddressLimit::new(settings.max_per_address),
            arrivals: Arrivals::new(control.metrics.lost_clients.clone()),
            rooms,
        };
        let (chat_port, hosting) = common.rooms.listen(
            (settings.bind, settings.chat_port),
            common.per_address.clone(),
            control.addresses.clone(),
        );
        server.chat_port = chat_port;
        server.listeners.spawn(hosting);
        let mut listed = Vec::new();
        for ((leased, mailbox), own) in leased.into_iter().zip(mailboxes).zip(&control.channels) {
            listed.push((leased.listing, own.metrics.players.clone()));
            server.start_channel(leased, own, mailbox, &common);
        }
        let directory =
            connect::Directory { own: listed, others: Default::default(), arrivals: common.arrivals.clone() };
        server.start_connect_server(connect_ports, directory.into(), &store, &common);
        Ok(server)
    }

    /// Makes the daily backups until the server stops. A throw-away server does not call this.
    pub fn start_daily_backups(&mut self, store: Store) {
        let control = self.control.clone();
        let stopping = self.stopping.clone();
        self.storing.spawn_blocking(move || control.backups.run(store, stopping));
    }

    /// The way from a site to the worlds and to the password checker.
    pub fn gateway(&self) -> Gateway {
        Gateway { control: self.control.clone(), logins: self.logins.clone() }
    }

    /// Serves each connection to the port until the server stops. The port has its own count of connections by address.
    pub fn accept_on<F>(
        &mut self,
        port: TcpListener,
        most_per_address: u32,
        mut serve: impl FnMut(TcpStream, Admission) -> F + Send + 'static,
    ) where
        F: Future<Output = ()> + Send + 'static,
    {
        let limit = AddressLimit::new(most_per_address);
        self.listeners.spawn(listen::accept_with_admission(port, limit, move |socket, admission| {
            serve(socket, admission).map(Ok)
        }));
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
            let addresses = self.control.addresses.clone();
            self.listeners.spawn(listen::accept(port, common.per_address.clone(), move |socket| {
                connect::serve(socket, directory.clone(), addresses.clone())
            }));
        }
    }

    fn start_channel(
        &mut self,
        Leased { port, listing, store, run }: Leased,
        own: &OwnChannel,
        mailbox: flume::Receiver<Mail>,
        common: &Common,
    ) {
        let settings = common.settings;
        let (jobs, waiting_jobs) = flume::unbounded();
        let storing = storing::Storing {
            store,
            jobs: waiting_jobs,
            inbox: own.inbox.clone(),
            metrics: own.metrics.clone(),
            relay: self.control.relay.clone(),
            ledger_keeps: SignedDuration::from_hours(24 * i64::from(settings.ledger_days)),
            stopping: self.stopping.clone(),
        };
        self.storing.spawn(storing.run());

        let gather = Duration::from_millis(settings.gather_ms.into()).div_f64(settings.speed.max(1.0));
        let world = world_thread::WorldThread {
            id: own.id,
            data: common.data.clone(),
            site: self.site_address.map(|address| ports::site_url(settings, address)),
            time_zone: settings.timezone.clone(),
            rehearsal: settings.clock.is_some(),
            max_players: listing.max_players,
            clock: common.clock,
            inbox: own.inbox.clone(),
            mailbox,
            jobs,
            logins: self.logins.clone(),
            vault_pins: self.vault_pins.clone(),
            links: links::Links::new(gather, settings.code_page),
            metrics: own.metrics.clone(),
            control: self.control.clone(),
            recorder: Recorder::new(common.journal.clone(), own.id),
            peers: Peers::new(own.id, run.number),
            rooms: (own.id == self.control.channels[0].id).then(|| common.rooms.clone()),
            is_stopping: false,
        };
        let accept = accept_clients(port, own.inbox.clone(), self.control.addresses.clone(), common);
        let stopped = move || format!("channel {} has stopped", listing.channel.0);
        self.worlds.spawn_blocking(move || world.run(run, accept).with_context(stopped));
        self.game_addresses.push((listing.channel, (settings.bind, listing.port).into()));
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
        self.bridge.finish().await;
        if ended.is_err() {
            self.control
                .webhooks
                .report_trouble("The server has stopped because of an error. Its log says more.");
        }
        self.control.webhooks.finish().await;
        ended
    }
}

/// Serves a channel's game port. The port moves to the runtime that first polls this, which is the world's own.
fn accept_clients(
    port: TcpListener,
    inbox: Inbox,
    addresses: AddressBook,
    common: &Common,
) -> impl Future<Output = std::io::Result<()>> + Send + use<> {
    let arrivals = common.arrivals.clone();
    let per_address = common.per_address.clone();
    let speed = common.settings.speed;
    let code_page = common.settings.code_page;
    let mut connections = 0;
    let serve = move |socket: TcpStream| {
        connections += 1;
        if let Ok(peer) = socket.peer_addr() {
            arrivals.came(peer.ip());
        }
        let id = ConnectionId(connections);
        game_connection::serve(socket, id, inbox.clone(), addresses.clone(), speed, code_page)
    };
    async move {
        listen::accept(TcpListener::from_std(port.into_std()?)?, per_address, serve).await;
        Ok(())
    }
}
