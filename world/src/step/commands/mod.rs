//! The chat commands that every server has.

pub(crate) mod events;
mod everyone;
mod game_master;
mod guilds;
mod helper;
mod language;
mod mastery;
mod moderation;
mod moving;
mod personal_stores;
mod watching;

pub(crate) use everyone::{Posters, Site};
pub(crate) use moderation::named;

use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, Role};
use crate::plugins::{Argument, Arguments, Command, CommandError, PluginError, Registry};

/// Registers the core's chat commands. Fails if one of their names is taken.
pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    everyone::register(registry)?;
    language::register(registry)?;
    guilds::register(registry)?;
    helper::register(registry)?;
    mastery::register(registry)?;
    moving::register(registry)?;
    personal_stores::register(registry)?;
    watching::register(registry)?;
    moderation::register(registry)?;
    game_master::register(registry)
}

/// The result of running a command.
pub(crate) type Outcome = Result<(), CommandError>;
type Handler = fn(&mut Ctx, PlayerId, &mut Arguments) -> Outcome;

/// Returns a function that registers a command which only game masters and admins have.
pub(crate) fn for_game_masters(
    registry: &mut Registry,
) -> impl FnMut(&'static str, Text, &[Argument], Handler) -> Result<(), PluginError> {
    |name, help, arguments, run| {
        registry.core_command(Command::new(name, help).only_for(Role::GameMaster).takes(arguments), run)
    }
}
