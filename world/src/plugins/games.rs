//! The traits of a mini-game.

use std::any::Any;
use std::sync::Arc;

use devias_protocol::{GateId, ItemKind};

use super::World;
use crate::actors::SessionEvent;
use crate::data::GameData;
use crate::data::drops::Source;
use crate::data::games::MiniGameDefinition;
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId, SessionId, TableId};
use crate::ledger::StateRecord;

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

impl MiniGameDefinition {
    pub(crate) fn session_rules(&self) -> Option<&Arc<dyn MiniGameRules>> {
        self.rules.as_ref()?.for_sessions.as_ref()?.downcast_ref()
    }
}

/// What the core must do with tables without knowing their game's type.
pub(crate) struct TableKind {
    pub(crate) restore: fn(&mut World, &StateRecord) -> Option<()>,
    pub(crate) on_deadline: fn(&mut World, TableId),
    /// Writes a later deadline into the table itself, from which panels read it.
    pub(crate) move_deadline: fn(&mut dyn Any, Moment),
}
