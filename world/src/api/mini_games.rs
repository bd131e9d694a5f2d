//! Mini-games: a definition in seed data, plus a kind that a plugin registers.
//!
//! The core does what all games share: admission, tickets and fees, a private map, deadlines, leaving, dying,
//! clean-up, and refunds when the server cuts a session short. A plugin supplies a [`MiniGame`].
//!
//! A game for accounts rather than characters, which browsers can join and a restart does not end, keeps its state in
//! a [`SavedGame`].
//!
//! ```
//! # use std::sync::Arc;
//! # use std::time::Duration;
//! # use devias_world::mini_games::{MiniGame, MiniGameRules, Reward, SessionEvent};
//! # use devias_world::{PluginError, Ranking, Registry, SessionId, World};
//! /// Whoever outlasts the definition's waves is paid.
//! struct Rules {
//!     time: Duration,
//!     reward: Reward,
//! }
//!
//! struct Game(Arc<Rules>, SessionId);
//!
//! impl MiniGameRules for Rules {
//!     fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
//!         world.start_waves(session);
//!         world.set_deadline(session, self.time);
//!         Box::new(Game(self, session))
//!     }
//! }
//!
//! impl MiniGame for Game {
//!     fn handle(&mut self, world: &mut World, event: SessionEvent) {
//!         let Game(rules, session) = self;
//!         if event == SessionEvent::Deadline {
//!             for member in world.members(*session) {
//!                 world.reward(*session, member, &rules.reward, Ranking("survival"));
//!             }
//!             world.end_session(*session);
//!         }
//!     }
//! }
//!
//! fn register(registry: &mut Registry) -> Result<(), PluginError> {
//!     registry.mini_game_kind("survival", |record, _, data| Rules {
//!         time: record.time("time"),
//!         reward: Reward::read(&record.section("reward"), data),
//!     })
//! }
//! ```

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{Countdown, ScoreRow, ServerMessage};

use crate::data::GameData;
use crate::games;
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, Moment, PlayerId};
use crate::ledger::Ranking;
use crate::plugins::World;

pub use crate::actors::{Leaving, SessionEvent};
pub use crate::api::TicketPieces;
pub use crate::data::games::{Entry, MiniGameDefinition, Reward, Stake, Start, Venue, Wave};
pub use crate::features::outlaws::{Hostility, Team};
pub use crate::games::{EntryRefusal, Match, SavedGame, Session};
pub use crate::kernel::SessionId;
pub use crate::plugins::{MiniGame, MiniGameRules};

/// # Mini-games
impl World {
    /// Each series of games with the time until it opens, which is zero while it is open. The soonest comes first.
    pub fn coming_events(&self) -> Vec<(String, std::time::Duration)> {
        games::coming_events(&self.cx)
    }

    /// Whether a new session may begin now: on its days or, if it has times, while its doors are open.
    pub fn is_open(&self, game: &MiniGameDefinition) -> bool {
        games::is_open(&self.cx, game)
    }

    /// Until the doors of a timed game close.
    pub fn entry_time_left(&self, game: &MiniGameDefinition) -> Duration {
        games::entry_time_left(&self.cx, game)
    }

    /// Zero while it is open, and `None` if it never will be.
    pub fn opens_in(&self, game: &MiniGameDefinition) -> Option<Duration> {
        games::opens_in(&self.cx, game)
    }

    /// Begins a [world event](MiniGameRules::is_world_event) now, as `/event start` does. Returns false if it is running
    /// already, if an admin has closed it, or if the game is no world event.
    pub fn start_world_event(&mut self, game: &Arc<MiniGameDefinition>) -> bool {
        games::start_world_event(&mut self.cx, game)
    }

    /// Lets a running world event that has a timetable end after this much time. The new end outlasts a restart.
    pub fn move_end(&mut self, id: SessionId, time: Duration) {
        games::move_end(&mut self.cx, id, time);
    }

    /// Says that players cannot take part in a running [world event](MiniGameRules::is_world_event) for this long.
    /// `/events`, the site and the console count the time down. Zero opens it again.
    pub fn set_opens_in(&mut self, id: SessionId, wait: Duration) {
        games::set_opens_in(&mut self.cx, id, wait);
    }

    /// Returns the [outlook](MiniGameRules::outlook) of a game.
    pub fn outlook_of(&self, game: &MiniGameDefinition) -> Vec<Text> {
        games::outlook_of(&self.cx, game)
    }

    /// Returns the [next stage](MiniGameRules::next_stage) of a game, if it has one on this channel.
    pub fn next_stage_of(&self, game: &MiniGameDefinition) -> Option<Text> {
        games::next_stage_of(&self.cx, game)
    }

    /// Returns what a running world event says of itself, which is the status of its [scene](MiniGame::scene).
    pub fn status_of(&self, game: &MiniGameDefinition) -> Option<Text> {
        games::status_of(&self.cx, game)
    }

    /// The undecided session of this kind that the player's party is in.
    pub fn party_session(&self, id: PlayerId, kind: &str) -> Option<SessionId> {
        games::party_session(&self.cx, id, kind)
    }

    /// Admits a player to its party's session of this kind, under that session's own definition even if its day
    /// has passed, or else to a new session of this definition. A `shared` game has one session for all who come.
    ///
    /// The ticket and the fee are held until the session settles them, and come back if the server stops first.
    pub fn enter_mini_game(
        &mut self,
        id: PlayerId,
        wanted: &Arc<MiniGameDefinition>,
    ) -> Result<SessionId, EntryRefusal> {
        games::enter_mini_game(&mut self.cx, id, wanted)
    }

    /// What [`enter_mini_game`](Self::enter_mini_game) would say, for a client that must be answered before it is moved.
    pub fn check_entry(&self, id: PlayerId, wanted: &Arc<MiniGameDefinition>) -> Result<(), EntryRefusal> {
        games::check_entry(&self.cx, id, wanted)
    }

    /// The part of [`check_entry`](Self::check_entry) that says whom a game is for: the level, the class and the size
    /// of the party. Use it to pick one of several games for a player.
    pub fn check_character(&self, id: PlayerId, entry: &Entry) -> Result<(), EntryRefusal> {
        games::check_player(&self.cx, id, entry)
    }

    /// Whether the player's bag holds the ticket or the pass, or none is needed.
    pub fn has_ticket(&self, id: PlayerId, entry: &Entry) -> bool {
        games::has_ticket(&self.cx, id, entry)
    }

    /// `None` once it has ended.
    pub fn session(&self, id: SessionId) -> Option<&Session> {
        games::session(&self.cx, id)
    }

    /// Returns whether this session of a [world event](MiniGameRules::is_world_event) continues one that a restart has
    /// cut short. Its game should then go on from the state that it has saved.
    pub fn has_resumed(&self, id: SessionId) -> bool {
        games::has_resumed(&self.cx, id)
    }

    /// All that are running.
    pub fn sessions(&self) -> impl Iterator<Item = (SessionId, &Session)> {
        games::sessions(&self.cx)
    }

    /// The members' characters that are in the world, in the order in which the members came in. Those that are
    /// [away](crate::Player::is_away) are among them. The members of a world event are the players on its map.
    pub fn members(&self, id: SessionId) -> Vec<PlayerId> {
        games::members(&self.cx, id)
    }

    /// Raises [`SessionEvent::Deadline`] after this time, in place of any earlier deadline.
    pub fn set_deadline(&mut self, id: SessionId, time: Duration) {
        games::set_deadline(&mut self.cx, id, time);
    }

    /// As [`set_deadline`](Self::set_deadline), and the members' clients count its last 30 seconds. With less time
    /// than that they would count wrongly, and are not asked to.
    pub fn count_down(&mut self, id: SessionId, time: Duration, countdown: Countdown) {
        games::count_down(&mut self.cx, id, time, countdown);
    }

    /// The message is encoded once for all of them.
    pub fn send_to_members(&mut self, id: SessionId, message: ServerMessage) {
        games::send_to_members(&mut self.cx, id, message);
    }

    /// A golden notice in the middle of the members' screens.
    pub fn announce_to_members(&mut self, id: SessionId, text: Text) {
        games::announce_to_members(&mut self.cx, id, text);
    }

    /// The data that a session began with, whatever has been reloaded since. Its monsters are made from that.
    pub fn data_of(&self, id: SessionId) -> &Arc<GameData> {
        games::data_of(&self.cx, id)
    }

    /// The session's own instance. Without one it is an id that names nothing.
    pub fn instance_of(&self, id: SessionId) -> InstanceId {
        games::instance_of(&self.cx, id)
    }

    /// Where the session is played: its own instance, its kind's [standing map](MiniGameRules::standing_map), or nowhere.
    pub fn venue_of(&self, id: SessionId) -> Option<InstanceId> {
        games::venue_of(&self.cx, id)
    }

    /// When [`SessionEvent::Deadline`] comes, if a deadline is set.
    pub fn deadline(&self, id: SessionId) -> Option<Moment> {
        games::deadline(&self.cx, id)
    }

    /// The time by the session's own clock, which stands still while the store keeps its members waiting.
    pub fn session_time(&self, id: SessionId) -> Moment {
        games::session_time(&self.cx, id)
    }

    /// For a session's first phase: until its doors close, or `otherwise` if its game has no times.
    pub fn lobby_time(&self, id: SessionId, otherwise: Duration) -> Duration {
        games::lobby_time(&self.cx, id, otherwise)
    }

    /// Until the deadline, or zero if there is none.
    pub fn time_left(&self, id: SessionId) -> Duration {
        games::time_left(&self.cx, id)
    }

    /// No latecomers from now on.
    pub fn close_admission(&mut self, id: SessionId) {
        games::close_admission(&mut self.cx, id);
    }

    /// Spends the members' stakes for good. Call it in the step that hands out the prize: both are
    /// then saved together, and no crash leaves anyone with both or neither.
    pub fn settle_stakes(&mut self, id: SessionId) {
        games::settle_stakes(&mut self.cx, id);
    }

    /// The game is won or lost, and what remains is time to loot. The party may now part, or start another.
    pub fn decide_session(&mut self, id: SessionId) {
        games::decide_session(&mut self.cx, id);
    }

    /// Puts one member out, at the exit gate.
    pub fn send_out(&mut self, id: PlayerId) {
        games::send_out(&mut self.cx, id);
    }

    /// Sends everyone out and removes the instance. Reserved drops still lying there become deliveries.
    /// Stakes are spent, and what is left in the session's purse goes to the house.
    pub fn end_session(&mut self, id: SessionId) {
        games::end_session(&mut self.cx, id);
    }

    /// Ends a session through no fault of its members, who get back what has not been settled.
    pub fn cancel_session(&mut self, id: SessionId) {
        games::cancel_session(&mut self.cx, id);
    }

    /// Pays a member, once in a session however often this is called, and spends its ticket in the same checkpoint.
    ///
    /// Zen that does not fit, and items that are not picked up, come as deliveries. Returns what was paid at the
    /// server's rates, or `None` for someone who is no member or has been paid.
    ///
    /// A world event can pay any player, once for each account, and a restart does not forget whom it has paid.
    pub fn reward(
        &mut self,
        id: SessionId,
        player: PlayerId,
        reward: &Reward,
        ranking: Ranking,
    ) -> Option<ScoreRow> {
        games::reward(&mut self.cx, id, player, reward, ranking)
    }

    /// A character's total in a ranking that [`reward`](Self::reward) or [`add_points`](Self::add_points) fills.
    pub fn points(&self, player: PlayerId, ranking: Ranking) -> u64 {
        games::points(&self.cx, player, ranking)
    }

    /// Adds to a character's saved total, which is its score in that ranking.
    pub fn add_points(&mut self, player: PlayerId, ranking: Ranking, points: i32) {
        games::add_points(&mut self.cx, player, ranking, points);
    }

    /// Whether the player has seen nothing for a second or more, because the store is slow. A game that keeps its own
    /// time should stand still meanwhile. A session's deadline does so by itself.
    pub fn is_waiting_for_store(&self, id: PlayerId) -> bool {
        games::is_waiting_for_store(&self.cx, id)
    }

    /// Sets the definition's waves going, once in a session.
    pub fn start_waves(&mut self, id: SessionId) {
        games::start_waves(&mut self.cx, id);
    }

    /// No more waves come, and every monster and structure leaves the session's map. NPCs stay.
    pub fn clear_field(&mut self, id: SessionId) {
        games::clear_field(&mut self.cx, id);
    }
}
