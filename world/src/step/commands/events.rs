//! `/events`, and the game masters' `/event start` and `/event stop`.

use crate::actors::Ctx;
use crate::kernel::{PlayerId, Role};
use crate::plugins::Argument::Phrase;
use crate::plugins::{Command, CommandError, PluginError, Registry};
use crate::{games, text};

/// A client's log holds six lines.
const LISTED: usize = 6;

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.core_command(Command::new("events", text!("core.help_events")), |cx, player, _| {
        list(cx, player);
        Ok(())
    })?;
    let order = |name, help| Command::new(name, help).only_for(Role::GameMaster).takes(&[Phrase("GAME")]);
    registry.core_command(order("event start", text!("core.help_event_start")), |cx, _, arguments| {
        let games = cx.data.dungeons_called(&arguments.take::<String>()?);
        games::open_doors(cx, &games.map_err(|complaint| CommandError::Argument("GAME", complaint))?);
        Ok(())
    })?;
    registry.core_command(order("event stop", text!("core.help_event_stop")), |cx, player, arguments| {
        let name = arguments.take::<String>()?;
        let games =
            cx.data.dungeons_called(&name).map_err(|complaint| CommandError::Argument("GAME", complaint))?;
        for game in games.iter() {
            games::call_off(cx, game);
        }
        cx.tell(player, text!("core.event_called_off", game = name));
        Ok(())
    })
}

fn list(cx: &mut Ctx, player: PlayerId) {
    let soonest = games::coming_events(cx);
    if soonest.is_empty() {
        cx.tell(player, text!("core.no_events"));
    }
    for (name, wait) in soonest.into_iter().take(LISTED) {
        let coming = text!("core.event_coming", game = name, time = wait);
        cx.tell(player, if wait.is_zero() { text!("core.event_is_open", game = name) } else { coming });
    }
}
