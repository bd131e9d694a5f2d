//! The outside of a world: what a server or a test drives.

use devias_protocol::{ChatLine, ClientMessage, PacketCode};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::absent::feature_asked_for;
use crate::budget::Budgets;
use crate::panels::PageRequest;
use crate::saving::{AdminAction, Checkpoint, Run, StoreReply};
use crate::{ConnectionId, Game, Moment, Now, Order, Output, World, orders};

/// What a server decides for a world, apart from its data.
#[derive(Debug, Clone)]
pub struct ChannelSettings {
    /// The same seed and inputs give the same outputs.
    pub seed: [u8; 32],
    /// Of days and schedules.
    pub time_zone: TimeZone,
    /// Whether `/clock` may move the calendar.
    pub rehearsal: bool,
    /// Game masters get in even so.
    pub max_players: usize,
    /// The address of the players' site, if there is one.
    pub site: Option<String>,
}

/// Everything that can happen to a world, but for the passing of time.
#[derive(Debug, Serialize, Deserialize)]
pub enum Input {
    /// A game client has opened a socket.
    Connected(ConnectionId),
    /// It has sent something.
    Request(ConnectionId, ClientMessage),
    /// From a browser's page.
    Page(ConnectionId, PageRequest),
    /// A socket or a page is gone.
    Disconnected(ConnectionId),
    /// The store has answered, or has news.
    Store(StoreReply),
    /// An admin's order, and the line to log if it [has an effect](Order::has_effect). One checkpoint saves both.
    Order(Order, Option<AdminAction>),
    /// Cuts sessions short and logs everyone out. Write checkpoints until [`Channel::is_saved`].
    Shutdown,
}

/// How soon the next checkpoint should be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// Nothing has changed, or a checkpoint is still being written.
    None,
    /// Ordinary progress, to be saved within a second or two.
    Soon,
    /// Someone is waiting to be told that something is safe.
    Now,
}

/// A world together with the means to drive it, which plugins do not get.
pub struct Channel {
    world: World,
    budgets: Budgets,
}

impl Channel {
    /// With every standing map populated.
    pub fn new(game: Game, settings: ChannelSettings, run: Run, now: Now) -> Channel {
        Channel { world: crate::world::new_world(game, settings, run, now), budgets: Budgets::default() }
    }

    pub(crate) fn lift_budgets(&mut self, are_lifted: bool) {
        self.budgets.are_lifted = are_lifted;
    }

    /// The world, for questions. Only an [`Input`] or the passing of time changes it.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// Fires the timers that are due, each as a step of its own and at its own time.
    pub fn advance(&mut self, now: Now) {
        let world = &mut self.world;
        world.calendar.set_wall(now.wall);
        if !world.notices.is_empty() {
            // Plugins hear of the start here, where a panic can be caught and blamed.
            world.finish_step();
        }
        while let Some((due, timer)) = world.timers.pop_due(now.moment) {
            world.now = world.now.max(due);
            timer(world);
            world.finish_step();
        }
        world.now = world.now.max(now.moment);
        self.budgets.serve_waiting(world);
    }

    /// Fires the timers that are due, and then takes the input as one step. The request of a player who is past its
    /// budget waits for a later [`advance`](Self::advance).
    pub fn handle(&mut self, now: Now, input: Input) {
        self.advance(now);
        let world = &mut self.world;
        match input {
            Input::Request(connection, message) => {
                return self.budgets.take_request(world, connection, message);
            }
            Input::Page(connection, request) => {
                return self.budgets.take_page_request(world, connection, request);
            }
            Input::Connected(connection) => world.connect(connection),
            Input::Disconnected(connection) => {
                self.budgets.forget(connection);
                world.disconnect(connection);
                world.outbox.forget(connection);
            }
            Input::Store(reply) => world.handle_store_reply(reply),
            Input::Order(order, line) => orders::obey(world, order, line),
            Input::Shutdown => {
                world.cancel_all_sessions();
                world.close_all_connections();
            }
        }
        world.finish_step();
    }

    /// Runs any action as one step. It is for the test kit alone, since a journal cannot hold a closure.
    pub(crate) fn act<T>(&mut self, now: Now, action: impl FnOnce(&mut World) -> T) -> T {
        self.advance(now);
        let result = action(&mut self.world);
        self.world.finish_step();
        result
    }

    /// When [`advance`](Self::advance) next has something to do.
    pub fn next_deadline(&self) -> Option<Moment> {
        let hooks = (!self.world.notices.is_empty()).then_some(self.world.now);
        [hooks, self.world.timers.next_due(), self.budgets.next_turn()].into_iter().flatten().min()
    }

    /// All that may be told by now, in order. Texts for game clients become words here, once for each broadcast.
    pub fn drain_output(&mut self) -> impl Iterator<Item = Output> {
        self.world.outbox.drain(&self.world.data.texts)
    }

    /// When to call [`take_checkpoint`](Self::take_checkpoint).
    pub fn checkpoint_urgency(&self) -> Urgency {
        self.world.checkpoint_urgency()
    }

    /// Everything that has changed. Write it in one transaction, retrying as needed, and answer with
    /// [`StoreReply::Saved`]. `None` while the urgency is [`Urgency::None`].
    pub fn take_checkpoint(&mut self) -> Option<Checkpoint> {
        self.world.take_checkpoint()
    }

    /// Whether the store has confirmed everything.
    pub fn is_saved(&self) -> bool {
        !self.world.saving.is_writing() && self.checkpoint_urgency() == Urgency::None
    }

    /// Accounts that are logged in.
    pub fn population(&self) -> usize {
        self.world.accounts.logged_in()
    }

    /// How many bytes at the start of a line of chat the rules read. The rest is at most passed on to other players, so a
    /// journal can blot it out.
    pub fn bytes_read_of_chat(&self, line: &ChatLine) -> usize {
        match line.text().strip_prefix('/') {
            Some(command) => 1 + self.world.registry().bytes_read_of_command(command),
            // These choose who hears the line.
            None => line.text().starts_with(['~', '@', '$']).into(),
        }
    }

    /// Whether the bytes of a packet that the protocol does not know make a difference. If not, only its code does.
    pub fn reads_packet(&self, code: PacketCode, packet: &[u8]) -> bool {
        let is_claimed = self.world.registry().packets.iter().any(|(claimed, _)| claimed.covers(code));
        is_claimed || feature_asked_for(code, packet) != feature_asked_for(code, &[])
    }

    /// After a panic has been caught: the plugin whose code was running, if any. The channel is of no further use.
    pub fn plugin_to_blame(&self) -> Option<&'static str> {
        self.world.running_plugin()
    }
}
