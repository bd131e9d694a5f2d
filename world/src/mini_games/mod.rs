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

mod commands;
mod definition;
mod entry;
mod rewards;
mod session;
mod stalls;
mod table;
mod ticket_pieces;
mod timetable;
mod tournament;
mod waves;

use std::any::Any;
use std::sync::Arc;

pub(crate) use commands::register;
pub(crate) use definition::KindRules;
pub use definition::{Entry, MiniGameDefinition, Venue};
use devias_protocol::{GateId, ItemKind};
pub use entry::EntryRefusal;
pub(crate) use rewards::Points;
pub use rewards::Reward;
pub use session::{Session, SessionId};
pub(crate) use stalls::NOTICEABLE;
pub use table::{Table, TableGame, TableId};
pub(crate) use table::{TableKind, Tables};
pub use ticket_pieces::TicketPieces;
pub use timetable::Start;
pub(crate) use timetable::Timetable;
pub use waves::Wave;

use crate::drops::Source;
use crate::{GameData, MonsterId, Npc, PlayerId, Text, World};

/// What one definition says that only its kind understands.
pub trait MiniGameRules: Any + Send + Sync {
    /// Begins a session, whose first member has just been admitted.
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame>;

    /// What winning it gives that something else may need, so that `devias check` knows of the source.
    fn prizes(&self) -> Vec<ItemKind> {
        Vec::new()
    }

    /// For `devias drops`: the monsters that it spawns itself, beside its definition's waves.
    fn drop_sources(&self, _game: &MiniGameDefinition, _data: &GameData) -> Vec<Source> {
        Vec::new()
    }
}

/// The state and the rules of one running session.
pub trait MiniGame: Send {
    /// Events come at the end of the step that caused them, never in the middle of a call of the game's own.
    fn handle(&mut self, world: &mut World, event: SessionEvent);

    /// Whether a member may use a gate of the session's map.
    fn may_pass(&self, _world: &mut World, _player: PlayerId, _gate: GateId) -> Result<(), Text> {
        Ok(())
    }
}

/// Something that has happened in a session.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SessionEvent {
    /// A player was admitted. The first one's comes after [`MiniGameRules::start`].
    Joined(PlayerId),
    /// A member's client has loaded the map, on joining or after any move within it.
    Arrived(PlayerId),
    /// When the last member has left, the session ends by itself.
    Left(PlayerId, Leaving),
    /// A member went through a gate of the map.
    PassedGate(PlayerId, GateId),
    /// The time given to [`World::set_deadline`] is up.
    Deadline,
    /// Another second has passed.
    Second,
    /// A monster of the session's instance has died. The player is the one who dealt it most damage, of those
    /// who are there.
    MonsterKilled(MonsterId, PlayerId),
    /// A monster of the instance that had no target has seen this player.
    MonsterNoticed(MonsterId, PlayerId),
    /// A member has talked to an NPC of the instance.
    Talked(PlayerId, Npc),
}

/// Why a member is out. Its ticket and fee are spent, unless it disconnected before it ever arrived, or
/// [was waiting for the store](World::is_waiting_for_store).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaving {
    /// It respawns in the map's town.
    Died,
    /// By a warp, a scroll or a gate.
    LeftTheMap,
    /// Before the game was decided.
    LeftTheParty,
    /// From the party, by a leader who is in the session too.
    Expelled,
    /// Or logged out.
    Disconnected,
    /// By [`World::send_out`].
    SentOut,
}
pub(crate) use session::Sessions;
