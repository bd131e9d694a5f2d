//! Registering a game that is played at tables.

use std::any::Any;

use crate::data::GameData;
use crate::data::games::MiniGameDefinition;
use crate::games::TableGame;
use crate::plugins::{PluginError, Registry, TableKind};
use crate::seed::Record;

impl Registry {
    /// Adds a kind of mini-game that is played at [tables](crate::mini_games::Table), and reserves its saved state.
    pub fn table_kind<G: TableGame, R: Any + Send + Sync>(
        &mut self,
        kind: &'static str,
        read: impl Fn(&Record, &MiniGameDefinition, &GameData) -> R + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.saved_state::<G>()?;
        self.table_kinds.insert(G::KEY, self.own(Box::new(TableKind::of::<G>())));
        self.plain_kind(kind, read)
    }
}
