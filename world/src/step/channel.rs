//! The outside of a world: what a server or a test drives.

use devias_protocol::{ChatLine, ClientMessage, PacketCode};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::budget::Budgets;
use super::orders::Order;
use super::start::new_world;
use super::{checkpoints, logins, notices, orders, relay};
use crate::actors::Ctx;
use crate::features::guilds;
use crate::kernel::{ChannelId, ConnectionId, Moment, Now, PageRequest};
use crate::ledger::{AdminAction, Checkpoint, Output, RelayMessage, Run, StoreReply};
use crate::plugins::{Game, World};
use crate::plugins::{as_world, as_world_mut};
use crate::{games, plugins};

/// What a server decides for a world, apart from its data.
#[derive(Debug, Clone)]
pub struct ChannelSettings {
    /// The channel's own number.
    pub channel: ChannelId,
    /// The seed of the world's random numbers. The same seed and inputs give the same outputs.
    pub seed: [u8; 32],
    /// The time zone in which days and schedules are counted.
    pub time_zone: TimeZone,
    /// Whether `/clock` may move the calendar.
    pub rehearsal: bool,
    /// The most accounts that can be logged in. Game masters and admins get in even when the channel is full.
    pub max_players: usize,
    /// The address of the players' site, if there is one.
    pub site: Option<String>,
}

/// Everything that can happen to a world, except the passing of time.
#[derive(Debug, Serialize, Deserialize)]
pub enum Input {
    /// A game client has opened a socket.
    Connected(ConnectionId),
    /// A game client has sent a request.
    Request(ConnectionId, ClientMessage),
    /// A browser's page has sent a request.
    Page(ConnectionId, PageRequest),
    /// A socket or a page is gone.
    Disconnected(ConnectionId),
    /// The store has answered, or has news.
    Store(StoreReply),
    /// Another channel has sent a message.
    Relay(ChannelId, RelayMessage),
    /// An admin's order, and the line to log if it [has an effect](Order::has_effect). One checkpoint saves both.
    Order(Order, Option<AdminAction>),
    /// The server is stopping. This cuts sessions short and logs everyone out. Afterwards, write checkpoints until
    /// [`Channel::is_saved`].
    Shutdown,
}

/// How soon the next checkpoint should be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// Nothing has changed, or a checkpoint is still being written.
    None,
    /// There is ordinary progress, which should be saved within a second or two.
    Soon,
    /// Someone is waiting to be told that something is safe.
    Now,
}

/// A world together with the means to drive it, which plugins do not get.
pub struct Channel {
    cx: Ctx,
    budgets: Budgets,
}

impl Channel {
    /// Creates a world, with the monsters of every standing map in place.
    pub fn new(game: Game, settings: ChannelSettings, run: Run, now: Now) -> Channel {
        Channel { cx: new_world(game, settings, run, now), budgets: Budgets::default() }
    }

    /// Turns the players' budgets off or on again, for the test kit.
    pub(crate) fn lift_budgets(&mut self, are_lifted: bool) {
        self.budgets.are_lifted = are_lifted;
    }

    /// Returns the world, to ask it questions. Only an [`Input`] or the passing of time changes it.
    pub fn world(&self) -> &World {
        as_world(&self.cx)
    }

    /// Fires the timers that are due, each as a step of its own and at its own time.
    pub fn advance(&mut self, now: Now) {
        let cx = &mut self.cx;
        cx.calendar.set_wall(now.wall);
        if !cx.notices.is_empty() {
            // Plugins hear of the start here, where a panic can be caught and blamed.
            notices::finish_step(cx);
        }
        while let Some((due, timer)) = cx.timers.pop_due(now.moment) {
            cx.now = cx.now.max(due);
            timer(cx);
            notices::finish_step(cx);
        }
        cx.now = cx.now.max(now.moment);
        self.budgets.serve_waiting(cx);
    }

    /// Fires the timers that are due, and then takes the input as one step. The request of a player who is past its
    /// budget waits for a later [`advance`](Self::advance).
    pub fn handle(&mut self, now: Now, input: Input) {
        self.advance(now);
        let cx = &mut self.cx;
        match input {
            Input::Request(connection, message) => {
                return self.budgets.take_request(cx, connection, message);
            }
            Input::Page(connection, request) => {
                return self.budgets.take_page_request(cx, connection, request);
            }
            Input::Connected(connection) => logins::connect(cx, connection),
            Input::Disconnected(connection) => {
                self.budgets.forget(connection);
                logins::leave_store_open(cx, connection);
                logins::disconnect(cx, connection);
                cx.outbox.forget(connection);
            }
            Input::Store(reply) => checkpoints::handle_store_reply(cx, reply),
            Input::Relay(from, message) => relay::receive(cx, from, message),
            Input::Order(order, line) => orders::obey(cx, order, line),
            Input::Shutdown => {
                games::cancel_unsaved_sessions(cx);
                logins::close_all_connections(cx);
            }
        }
        notices::finish_step(cx);
    }

    /// Runs any action as one step. It is for the test kit alone, since a journal cannot hold a closure.
    pub(crate) fn act<T>(&mut self, now: Now, action: impl FnOnce(&mut World) -> T) -> T {
        self.advance(now);
        let result = action(as_world_mut(&mut self.cx));
        notices::finish_step(&mut self.cx);
        result
    }

    /// Returns when [`advance`](Self::advance) next has something to do, or `None` if nothing is planned.
    pub fn next_deadline(&self) -> Option<Moment> {
        let hooks = (!self.cx.notices.is_empty()).then_some(self.cx.now);
        [hooks, self.cx.timers.next_due(), self.budgets.next_turn()].into_iter().flatten().min()
    }

    /// Takes all output that may be sent by now, in order. Texts for game clients become words here, once for each
    /// broadcast and language.
    pub fn drain_output(&mut self) -> impl Iterator<Item = Output> {
        let accounts = &self.cx.accounts;
        self.cx.outbox.drain(&self.cx.data.texts, |to| accounts.language_of(accounts.account_of(to)?))
    }

    /// Returns how soon [`take_checkpoint`](Self::take_checkpoint) should be called.
    pub fn checkpoint_urgency(&self) -> Urgency {
        checkpoints::checkpoint_urgency(&self.cx)
    }

    /// Takes everything that has changed. Write it in one transaction, retrying as needed, and answer with
    /// [`StoreReply::Saved`]. Returns `None` while the urgency is [`Urgency::None`].
    pub fn take_checkpoint(&mut self) -> Option<Checkpoint> {
        checkpoints::take_checkpoint(&mut self.cx)
    }

    /// Returns whether the store has confirmed every change.
    pub fn is_saved(&self) -> bool {
        !self.cx.saving.is_writing() && self.checkpoint_urgency() == Urgency::None
    }

    /// Returns how many accounts are logged in.
    pub fn population(&self) -> usize {
        self.cx.accounts.logged_in()
    }

    /// How many bytes at the start of a line of chat the rules read. The rest is at most passed on to other players, so a
    /// journal can blot it out.
    pub fn bytes_read_of_chat(&self, line: &ChatLine) -> usize {
        match line.text().strip_prefix('/') {
            Some(command) => 1 + plugins::registry(&self.cx).bytes_read_of_command(command),
            None if self.reads_chat() => line.text().len(),
            // These choose who hears the line.
            None if line.text().starts_with('@') => guilds::bytes_that_choose_audience(line),
            None => line.text().starts_with(['~', '$']).into(),
        }
    }

    /// Returns whether a plugin reads what players say and whisper, so that a journal must keep it.
    pub fn reads_chat(&self) -> bool {
        plugins::registry(&self.cx).reads_chat()
    }

    /// Whether the bytes of a packet that the protocol does not know make a difference. If not, only its code does.
    pub fn reads_packet(&self, code: PacketCode) -> bool {
        plugins::registry(&self.cx).packets.iter().any(|(claimed, _)| claimed.covers(code))
    }

    /// Returns the plugin whose code was running, if any. Call it after a panic has been caught. The channel is of no
    /// further use then.
    pub fn plugin_to_blame(&self) -> Option<&'static str> {
        plugins::running_plugin(&self.cx)
    }
}
