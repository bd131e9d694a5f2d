//! What a plugin implements and registers, and how it is called.

mod channel_hooks;
mod commands;
mod derived_files;
mod game;
mod games;
mod hooks;
mod memory;
mod player_hooks;
mod registry;
mod scene;
mod throwing;
mod world;

pub(crate) use channel_hooks::tell_of_channel_message;
pub use commands::{Argument, Arguments, Command, CommandError, Visitor};
pub use game::Game;
pub(crate) use games::SavedGameKind;
pub use games::{MiniGame, MiniGameRules};
pub(crate) use hooks::{
    Plugins, adopt_registry, ask_as, ask_chat_vetoes, ask_for_rates, ask_plugin, ask_vetoes, plugins,
    registry, run_as, run_plugin, running_plugin, start_chores, tell_of_chat, tell_plugins,
};
pub use memory::Trouble;
pub use registry::Registry;
pub use scene::Scene;
pub use throwing::Throw;
pub use world::World;
pub(crate) use world::{as_world, as_world_mut};

use crate::seed::SeedFiles;

/// A feature that the admin can switch on and off.
pub trait Plugin: Send + Sync {
    /// As written in `devias.toml`.
    fn name(&self) -> &'static str;

    /// Registers everything that the plugin brings.
    ///
    /// It is called anew for each reload, so keep what must last in a saved state or in a [memory](Registry::memory).
    fn register(&self, registry: &mut Registry) -> Result<(), PluginError>;

    /// Registers what depends on the admin's files, such as the commands of scripts. It is called after
    /// [`register`](Self::register). Report mistakes in those files from [`Registry::seed_data`].
    fn register_from_files(&self, _files: &SeedFiles, _registry: &mut Registry) -> Result<(), PluginError> {
        Ok(())
    }
}

/// Why a list of plugins cannot run.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PluginError {
    /// Two plugins register the same thing.
    #[error("{what} is claimed by both \"{first}\" and \"{second}\"; switch one of them off")]
    Conflict {
        /// What both want.
        what: String,
        /// The plugin that has it.
        first: &'static str,
        /// The one that came later.
        second: &'static str,
    },
    /// See [`Registry::depends_on`].
    #[error("the plugin \"{plugin}\" needs \"{needs}\", which must be switched on and listed before it")]
    MissingDependency {
        /// The one that cannot run.
        plugin: &'static str,
        /// The one that is missing or off.
        needs: &'static str,
    },
}
