//! Plays a world without sockets, a database or waiting: add players, act, advance the clock, and look at
//! what each received. Its methods panic on anything unexpected, as a test should.
//!
//! ```
//! # use devias_world::testkit::Kit;
//! # use devias_world::protocol::ItemKind;
//! # fn test(game: devias_world::Game) {
//! let mut kit = Kit::new(game);
//! let ann = kit.join("Ann");
//! kit.say(ann, "/item 14 13");
//! kit.crash();
//! let ann = kit.return_as(ann);
//! assert_eq!(kit.count(ann, ItemKind::new(14, 13)), 1);
//! # }
//! ```

mod adventurer;
mod guilds;
mod market;
mod messenger;
mod pages;
mod play;
mod relay;
mod server_state;
mod social;
mod store;
mod vault_pins;

pub use adventurer::Adventurer;
pub use adventurer::Build;
pub use adventurer::Deeds;
pub use market::Market;
pub use messenger::{StoredLetter, StoredMessengers};
pub use pages::Page;
pub use store::MemoryStore;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ClassId, ClientMessage, Dialect, Login, LoginResult, Name, Password, ServerMessage};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::kernel::{ChannelId, ConnectionId, Moment, Now, Role};
use crate::ledger::{Checkpoint, Output, Publication, RelayMessage, StoreRequest, Topic};
use crate::loading::GameSource;
use crate::plugins::{Game, Plugin, World};
use crate::step::{Channel, ChannelSettings, Input, Order, Urgency};

/// A pretend game client.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Client {
    /// The id by which the world knows the client.
    pub connection: ConnectionId,
    /// The name of the client's account and character, which is also its password.
    pub name: Name,
}

enum Job {
    Request(Box<StoreRequest>),
    Checkpoint(Box<Checkpoint>),
}

/// A world, a store and any number of pretend clients.
pub struct Kit {
    game: Game,
    settings: ChannelSettings,
    channel: Channel,
    now: Now,
    last_checkpoint: Moment,
    /// The store, which holds everything that has been saved.
    pub store: MemoryStore,
    /// What the store has yet to do.
    jobs: VecDeque<Job>,
    store_paused: bool,
    loading_paused: bool,
    connections: u64,
    inboxes: BTreeMap<ConnectionId, Vec<ServerMessage>>,
    pages: BTreeMap<ConnectionId, pages::Shown>,
    publications: Vec<Publication>,
    relayed: Vec<RelayMessage>,
    closed: BTreeSet<ConnectionId>,
    /// The connections whose sockets a server would not be reading.
    paused: BTreeSet<ConnectionId>,
    enforces_budgets: bool,
}

impl Kit {
    /// Starts a world on Monday 4 January 2027, at 20:00 in Berlin.
    pub fn new(game: Game) -> Kit {
        Kit::at(game, "2027-01-04T20:00", "Europe/Berlin", 0)
    }

    /// Starts a world at a local time such as `2027-01-04T20:00`, with a seed for its random numbers. Panics if the
    /// time or the zone is not valid.
    pub fn at(game: Game, local_time: &str, zone: &str, seed: u8) -> Kit {
        let time_zone = TimeZone::get(zone).expect("a time zone");
        let wall: Timestamp =
            time_zone.to_timestamp(local_time.parse::<DateTime>().expect("a time")).expect("a time");
        let settings = ChannelSettings {
            channel: ChannelId(1),
            seed: [seed; 32],
            time_zone,
            rehearsal: true,
            max_players: 1000,
            site: Some("http://site.test".into()),
        };
        let now = Now { moment: Moment::default(), wall };
        let mut store = MemoryStore::default();
        let mut kit = Kit {
            channel: Channel::new(game.clone(), settings.clone(), store.begin_run(), now),
            game,
            settings,
            now,
            last_checkpoint: Moment::default(),
            store,
            jobs: VecDeque::new(),
            store_paused: false,
            loading_paused: false,
            connections: 0,
            inboxes: BTreeMap::new(),
            pages: BTreeMap::new(),
            publications: Vec::new(),
            relayed: Vec::new(),
            closed: BTreeSet::new(),
            paused: BTreeSet::new(),
            enforces_budgets: false,
        };
        kit.enforce_budgets(false);
        kit.act(|_| ());
        kit
    }

    /// Sets whether a player who asks for too much must wait, as on a server. At first nobody must, so that a test can
    /// send an hour's requests in one instant.
    pub fn enforce_budgets(&mut self, enforced: bool) {
        self.enforces_budgets = enforced;
        self.channel.lift_budgets(!enforced);
    }

    /// Returns whether the client is past its budget, so that a server would not be reading its socket.
    pub fn is_paused(&self, client: Client) -> bool {
        self.paused.contains(&client.connection)
    }

    /// Returns the channel, which is what a server would drive.
    pub fn channel(&self) -> &Channel {
        &self.channel
    }

    /// Gives up the kit, and returns its channel and the time. A benchmark can then drive the channel without the kit's
    /// own work.
    pub fn into_channel(self) -> (Channel, Now) {
        (self.channel, self.now)
    }

    /// Returns the world, to look at. To change it, use [`act`](Self::act).
    pub fn world(&self) -> &World {
        self.channel.world()
    }

    /// Does something to the world as one step, as a plugin would.
    pub fn act<T>(&mut self, action: impl FnOnce(&mut World) -> T) -> T {
        let result = self.channel.act(self.now, action);
        self.settle();
        result
    }

    fn input(&mut self, input: Input) {
        self.channel.handle(self.now, input);
        self.settle();
    }

    /// Lets this much time pass, in game time and on the calendar.
    pub fn wait(&mut self, time: Duration) {
        let end = self.now.moment + time;
        while self.now.moment < end {
            let step = (end - self.now.moment).min(Duration::from_millis(250));
            self.now = Now { moment: self.now.moment + step, wall: self.now.wall + step };
            self.channel.advance(self.now);
            self.settle();
        }
    }

    /// Waits in steps of 100 ms until `holds` is true. Panics after ten minutes of game time.
    #[track_caller]
    pub fn wait_until(&mut self, holds: impl Fn(&Kit) -> bool) {
        let limit = self.now.moment + Duration::from_secs(600);
        while !holds(self) {
            assert!(self.now.moment < limit, "it did not happen in ten minutes");
            self.wait(Duration::from_millis(100));
        }
    }

    /// Lets this many seconds pass, as [`wait`](Self::wait) does.
    pub fn wait_seconds(&mut self, seconds: u64) {
        self.wait(Duration::from_secs(seconds));
    }

    /// Delivers output, confirms map changes, and lets the store work, until nothing is left to do.
    fn settle(&mut self) {
        loop {
            let mut replies = Vec::new();
            for output in self.channel.drain_output() {
                match output {
                    Output::Send { to, message } => {
                        for connection in
                            to.into_iter().filter(|connection| !self.closed.contains(connection))
                        {
                            if matches!(message, ServerMessage::MapChanged { .. }) && !self.loading_paused {
                                replies.push(Input::Request(connection, ClientMessage::Ready));
                            }
                            self.inboxes.entry(connection).or_default().push(message.clone());
                        }
                    }
                    Output::Page(pages, update) => {
                        for page in pages {
                            self.pages.entry(page).or_default().note(update.clone());
                        }
                    }
                    Output::SignInCode(offer) => {
                        let message = offer.message(&self.game.data.texts, "TEST-CODE");
                        self.inboxes.entry(offer.to).or_default().push(message);
                    }
                    Output::Reload(_) => {}
                    Output::Publish(publication) => self.publications.push(*publication),
                    Output::Relay(message) => self.relayed.push(*message),
                    Output::Pause(connection) => _ = self.paused.insert(connection),
                    Output::Resume(connection) => _ = self.paused.remove(&connection),
                    Output::Close(connection) => {
                        self.closed.insert(connection);
                        replies.push(Input::Disconnected(connection));
                    }
                    Output::Store(request) => self.jobs.push_back(Job::Request(Box::new(request))),
                }
            }
            let overdue = self.now.moment - self.last_checkpoint >= Duration::from_secs(1);
            if (overdue || self.channel.checkpoint_urgency() == Urgency::Now)
                && let Some(checkpoint) = self.channel.take_checkpoint()
            {
                self.last_checkpoint = self.now.moment;
                self.jobs.push_back(Job::Checkpoint(Box::new(checkpoint)));
            }
            self.store.now = self.now.wall;
            replies.extend(self.jobs.pop_front_if(|_| !self.store_paused).map(|job| {
                Input::Store(match job {
                    Job::Request(request) => self.store.serve(*request),
                    Job::Checkpoint(checkpoint) => self.store.write(*checkpoint),
                })
            }));
            if replies.is_empty() {
                return;
            }
            for input in replies {
                self.channel.handle(self.now, input);
            }
        }
    }

    /// Pauses or resumes the store. While it is paused, it writes and answers nothing.
    pub fn pause_store(&mut self, paused: bool) {
        self.store_paused = paused;
        self.settle();
    }

    /// Simulates `kill -9` and a restart. What was not written is gone, and every client must [log in](Self::return_as)
    /// again.
    pub fn crash(&mut self) {
        self.jobs.clear();
        self.store_paused = false;
        self.closed.extend((1..=self.connections).map(ConnectionId));
        self.settings.seed[0] = self.settings.seed[0].wrapping_add(1);
        self.channel =
            Channel::new(self.game.clone(), self.settings.clone(), self.store.begin_run(), self.now);
        self.enforce_budgets(self.enforces_budgets);
        self.act(|_| ());
    }

    /// Puts new data in force, as `/reload` does after an edit.
    pub fn reload(&mut self, game: Game) {
        self.game = game.clone();
        self.order(Order::Reload(Some(game)));
    }

    /// Gives the world an order, as an admin would on the console.
    pub fn order(&mut self, order: Order) {
        self.input(Input::Order(order, None));
    }

    /// Stops the world as a server does, which also writes the changes that nobody is waiting for.
    fn shut_down(&mut self) {
        self.input(Input::Shutdown);
        if let Some(checkpoint) = self.channel.take_checkpoint() {
            self.jobs.push_back(Job::Checkpoint(Box::new(checkpoint)));
            self.settle();
        }
    }

    /// Simulates Ctrl-C and a restart, perhaps with other data or plugins.
    pub fn restart_with(&mut self, game: Game) {
        self.shut_down();
        assert!(self.channel.is_saved());
        self.game = game;
        self.crash();
    }

    /// Simulates Ctrl-C and a start with `--clock` at this local time, in this zone. A new kit is such a rehearsal too.
    pub fn restart_as_rehearsal(&mut self, local_time: &str, zone: &str) {
        self.restart_on_clock(local_time, zone, true);
    }

    /// Simulates Ctrl-C and an ordinary start, when it is really this local time in this zone.
    pub fn restart_at(&mut self, local_time: &str, zone: &str) {
        self.restart_on_clock(local_time, zone, false);
    }

    fn restart_on_clock(&mut self, local_time: &str, zone: &str, rehearsal: bool) {
        self.shut_down();
        let time: DateTime = local_time.parse().expect("a time");
        self.settings.time_zone = TimeZone::get(zone).expect("a time zone");
        self.settings.rehearsal = rehearsal;
        self.now.wall = self.settings.time_zone.to_timestamp(time).expect("a time");
        self.crash();
    }

    /// Opens a connection without logging in.
    pub fn connect(&mut self, name: &str) -> Client {
        self.connections += 1;
        let client =
            Client { connection: ConnectionId(self.connections), name: Name::new(name).expect("a name") };
        self.input(Input::Connected(client.connection));
        client
    }

    /// Adds an account whose password is its name.
    pub fn add_account(&mut self, name: &str, role: Role) {
        self.store.add_account(
            Name::new(name).expect("a name"),
            Password::new(name).expect("a password"),
            role,
        );
    }

    /// Logs in with the account's name as its password. Returns the result, or `None` if the client has had no answer
    /// yet.
    pub fn log_in(&mut self, client: Client) -> Option<LoginResult> {
        let password = Password::new(client.name.as_str()).expect("a password");
        let login = Login { account: client.name, password, version: Dialect::Classic.version() };
        self.request(client, ClientMessage::Login(login)).into_iter().find_map(|message| match message {
            ServerMessage::Login(result) => Some(result),
            _ => None,
        })
    }

    /// Brings a new Dark Knight into the world. Its account is a game master's, so that tests can use `/item` and
    /// `/move`.
    pub fn join(&mut self, name: &str) -> Client {
        self.join_as(name, ClassId(4), Role::GameMaster)
    }

    /// Creates an account and a character of this name, and brings the character into the world. Panics if that fails.
    pub fn join_as(&mut self, name: &str, class: ClassId, role: Role) -> Client {
        self.add_account(name, role);
        let client = self.connect(name);
        assert_eq!(self.log_in(client), Some(LoginResult::Accepted));
        self.send(client, ClientMessage::CreateCharacter { name: client.name, class });
        self.send(client, ClientMessage::SelectCharacter(client.name));
        assert!(self.world().player_called(client.name).is_some(), "{name} could not enter the world");
        client
    }

    /// Logs the same character in again on a new connection.
    pub fn return_as(&mut self, old: Client) -> Client {
        self.disconnect(old);
        let client = self.connect(old.name.as_str());
        assert_eq!(self.log_in(client), Some(LoginResult::Accepted));
        self.send(client, ClientMessage::SelectCharacter(client.name));
        client
    }

    /// Disconnects a client, as if its connection broke.
    pub fn disconnect(&mut self, client: Client) {
        self.closed.insert(client.connection);
        self.input(Input::Disconnected(client.connection));
    }

    /// Sets whether clients are slow to load maps. While paused, they do not say that they have loaded a map.
    pub fn pause_loading(&mut self, paused: bool) {
        self.loading_paused = paused;
    }

    /// Returns whether the client's connection is gone.
    pub fn is_closed(&self, client: Client) -> bool {
        self.closed.contains(&client.connection)
    }

    /// Sends a message from a client. What comes back waits in [`received`](Self::received).
    pub fn send(&mut self, client: Client, message: ClientMessage) {
        self.input(Input::Request(client.connection, message));
    }

    /// Sends a message, and returns only what the client received because of it. Earlier unread messages are discarded.
    pub fn request(&mut self, client: Client, message: ClientMessage) -> Vec<ServerMessage> {
        self.received(client);
        self.send(client, message);
        self.received(client)
    }

    /// Takes all that has been [published](World::publish) since it was last taken, in English. News leaves with the
    /// next checkpoint, so wait a second first.
    pub fn published(&mut self) -> Vec<(Topic, String)> {
        let texts = &self.game.data.texts;
        self.publications.drain(..).map(|news| (news.topic, texts.render(&news.text))).collect()
    }

    /// Takes all messages that the client has received since they were last taken.
    pub fn received(&mut self, client: Client) -> Vec<ServerMessage> {
        self.inboxes.remove(&client.connection).unwrap_or_default()
    }
}

/// Returns a game's source for the tests of a plugin in the Devias workspace, or of any plugin that has its files.
///
/// It has the shipped data under `root`, with only the named files of `seed-data/mini-games/`. Each edit `(file, from,
/// to)` replaces a text in a file, and panics if the file lacks that text.
pub fn source_with(
    root: &str,
    plugins: Vec<Arc<dyn Plugin>>,
    mini_games: &[&str],
    edits: &[(&str, &str, &str)],
) -> GameSource {
    let mut files = crate::seed::SeedFiles::built_in_from(root.as_ref()).expect("seed-data and maps");
    files.keep_mini_games(mini_games);
    for (file, from, to) in edits {
        assert!(files.replace(file, from, to), "{file} does not say {from}");
    }
    GameSource { files, plugins, ..GameSource::default() }
}

/// Does something to a channel's world as one step, for a benchmark that has [left its kit](Kit::into_channel).
pub fn act<T>(channel: &mut Channel, now: Now, action: impl FnOnce(&mut World) -> T) -> T {
    channel.act(now, action)
}

/// Returns the texts of the notices among these messages, one to a line.
pub fn notices(messages: &[ServerMessage]) -> String {
    let texts = messages.iter().filter_map(|message| match message {
        ServerMessage::Notice { text, .. } => Some(text.as_str()),
        _ => None,
    });
    texts.collect::<Vec<_>>().join("\n")
}
