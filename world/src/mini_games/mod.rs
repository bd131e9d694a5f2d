//! Mini-games: a definition in seed data, plus a kind that a plugin registers.
//!
//! The core does what all games share: admission, tickets and fees, a private map, deadlines, leaving, dying,
//! clean-up, and refunds when the server cuts a session short. A plugin supplies a [`MiniGame`].
//!
//! A game for accounts rather than characters, which browsers can join and a restart does not end, is a
//! [`TableGame`] instead.

mod definition;
mod entry;
mod session;
mod table;

use std::any::Any;
use std::sync::Arc;

pub(crate) use definition::KindRules;
pub use definition::{Entry, MiniGameDefinition, Venue};
use devias_protocol::{GateId, ItemKind};
pub use entry::EntryRefusal;
pub use session::{Session, SessionId};
pub use table::{Table, TableGame, TableId};
pub(crate) use table::{TableKind, Tables};

use crate::{MonsterId, PlayerId, Text, World};

/// What one definition says that only its kind understands.
pub trait MiniGameRules: Any + Send + Sync {
    /// Begins a session, whose first member has just been admitted.
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame>;

    /// What winning it gives that something else may need, so that `devias check` knows of the source.
    fn prizes(&self) -> Vec<ItemKind> {
        Vec::new()
    }
}

/// The state and the rules of one running session.
pub trait MiniGame: Send {
    fn handle(&mut self, world: &mut World, event: SessionEvent);

    /// Whether a member may use a gate of the session's map.
    fn may_pass(&self, _world: &mut World, _player: PlayerId, _gate: GateId) -> Result<(), Text> {
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SessionEvent {
    Joined(PlayerId),
    /// A member's client has loaded the map, on joining or after any move within it.
    Arrived(PlayerId),
    /// When the last member has left, the session ends by itself.
    Left(PlayerId, Leaving),
    PassedGate(PlayerId, GateId),
    /// The time given to [`World::set_deadline`] is up.
    Deadline,
    /// Another second has passed.
    Second,
    /// In the session's instance, by this player.
    MonsterKilled(MonsterId, PlayerId),
    /// A monster of the instance that had no target has seen this player.
    MonsterNoticed(MonsterId, PlayerId),
}

/// Why a member is out. Its ticket and fee are spent, unless it disconnected before it ever arrived.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leaving {
    Died,
    LeftTheMap,
    LeftTheParty,
    /// From the party, by a leader who is in the session too.
    Expelled,
    Disconnected,
    /// By [`World::send_out`].
    SentOut,
}
