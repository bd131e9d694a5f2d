//! How a plugin joins the server.

mod hooks;
mod registry;

pub(crate) use hooks::Notice;
pub use hooks::{Attempt, Event};
pub(crate) use registry::{CommandHandler, Owned};
pub use registry::{PluginData, Registry};

/// A feature that the admin can switch on and off.
pub trait Plugin: Send + Sync {
    /// As written in `devias.toml`.
    fn name(&self) -> &'static str;

    /// Registers everything that the plugin brings.
    fn register(&self, registry: &mut Registry) -> Result<(), PluginError>;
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
pub(crate) use hooks::{Plugins, Vetoes};
