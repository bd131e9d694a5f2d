//! The commands for what a guild's master has no button for.

use devias_protocol::Name;

use crate::features::guilds;
use crate::plugins::Argument::{Rest, Word};
use crate::plugins::{Command, PluginError, Registry};
use crate::text;

/// Registers `/guild notice`, `/guild master` and `/guild peace`.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let notice = Command::new("guild notice", text!("guilds.help_notice")).takes(&[Rest("TEXT")]);
    registry.core_command(notice, |cx, player, arguments| {
        let words: Option<String> = arguments.optional()?;
        Ok(guilds::set_notice(cx, player, &words.unwrap_or_default())?)
    })?;
    let master = Command::new("guild master", text!("guilds.help_master")).takes(&[Word("NAME")]);
    registry.core_command(master, |cx, player, arguments| {
        let typed: String = arguments.take()?;
        let name = Name::new(&typed).ok_or(text!("guilds.no_such_member", name = typed))?;
        Ok(guilds::hand_over(cx, player, name)?)
    })?;
    let peace = Command::new("guild peace", text!("guilds.help_peace"));
    registry.core_command(peace, |cx, player, _| Ok(guilds::make_peace(cx, player)?))
}
