//! Mini-games: a definition in seed data, plus a kind that a plugin registers.
//!
//! The core does what all games share: admission, tickets and fees, a private map, deadlines, leaving, dying,
//! clean-up, and refunds when the server cuts a session short. A plugin supplies a [`MiniGame`].
//!
//! A game for accounts rather than characters, which browsers can join and a restart does not end, is a
//! [`TableGame`] instead.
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
use crate::kernel::{AccountId, InstanceId, PlayerId};
use crate::ledger::{Currency, Ranking};
use crate::plugins::{Visitor, World};

pub use crate::actors::{Leaving, SessionEvent};
pub use crate::api::TicketPieces;
pub use crate::data::games::{Entry, MiniGameDefinition, Reward, Start, Venue, Wave};
pub use crate::games::{EntryRefusal, Session, Table, TableGame};
pub use crate::kernel::{SessionId, TableId};
pub use crate::plugins::{MiniGame, MiniGameRules};

/// # Mini-games
impl World {
    /// Each series of dungeons with the time until it opens, which is zero while it is open. The soonest comes first.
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

    /// Whether the player's bag holds the ticket or the pass, or none is needed.
    pub fn has_ticket(&self, id: PlayerId, entry: &Entry) -> bool {
        games::has_ticket(&self.cx, id, entry)
    }

    /// `None` once it has ended.
    pub fn session(&self, id: SessionId) -> Option<&Session> {
        games::session(&self.cx, id)
    }

    /// All that are running.
    pub fn sessions(&self) -> impl Iterator<Item = (SessionId, &Session)> {
        games::sessions(&self.cx)
    }

    /// In the order in which they came in.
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

    /// Spends the members' tickets and fees for good. Call it in the step that hands out the prize: both are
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
    /// time should stand still meanwhile. Deadlines of sessions and tables do so by themselves.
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

    /// `None` if it is closed, or of another game.
    pub fn table<G: TableGame>(&self, id: TableId) -> Option<&Table<G>> {
        games::table::<G>(&self.cx, id)
    }

    /// The oldest first.
    pub fn tables<G: TableGame>(&self) -> impl Iterator<Item = &Table<G>> {
        games::tables::<G>(&self.cx)
    }

    /// The tables of all games, each with a title and who sits there.
    pub fn all_tables(&self) -> impl Iterator<Item = (&str, &[AccountId])> {
        games::all_tables(&self.cx)
    }

    /// Where the account sits at this game.
    pub fn table_of<G: TableGame>(&self, account: AccountId) -> Option<&Table<G>> {
        games::table_of::<G>(&self.cx, account)
    }

    /// Whether the definition lets the visitor sit down beside so many others.
    pub fn check_seat<G: TableGame>(
        &self,
        visitor: Visitor,
        definition: &MiniGameDefinition,
        seated: usize,
    ) -> Result<(), Text> {
        games::check_seat::<G>(&self.cx, visitor, definition, seated)
    }

    /// The definition's rules on levels, outlaws and NPCs.
    pub fn check_admission(&self, visitor: Visitor, definition: &MiniGameDefinition) -> Result<(), Text> {
        games::check_admission(&self.cx, visitor, definition)
    }

    /// A table that stands once it is saved.
    pub fn new_table<G: TableGame>(
        &mut self,
        definition: &MiniGameDefinition,
        game: G,
    ) -> Result<Table<G>, Text> {
        games::new_table::<G>(&mut self.cx, definition, game)
    }

    /// Saves it with all else that this step changes, and tells nobody anything until it is written.
    ///
    /// # Panics
    /// If the table was saved or closed since this copy was taken, or its game cannot be written as JSON. The
    /// channel then returns to its last checkpoint, so nothing is paid twice.
    pub fn save_table<G: TableGame>(&mut self, table: Table<G>) {
        games::save_table::<G>(&mut self.cx, table);
    }

    /// Deletes it. Whatever is still in its purses goes to the house.
    ///
    /// # Panics
    /// As [`save_table`](Self::save_table).
    pub fn close_table<G: TableGame>(&mut self, table: Table<G>) {
        games::close_table::<G>(&mut self.cx, table);
    }

    /// A copy to change. It is refused until all who sit there are loaded, which after a restart takes a moment.
    pub fn copy_table<G: TableGame>(&self, table: &Table<G>) -> Result<Table<G>, Text> {
        games::copy_table::<G>(&self.cx, table)
    }

    /// What all the account's tables hold, its own stakes among it.
    pub fn at_stake(&self, currency: Currency, account: AccountId) -> u64 {
        games::at_stake(&self.cx, currency, account)
    }
}
