//! `/events`, and the game masters' `/event start` and `/event stop`.

use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, Role};
use crate::plugins::Argument::Phrase;
use crate::plugins::{Command, CommandError, PluginError, Registry};
use crate::{games, text};

/// The most games that get a line each. A client's log shows six lines at a time.
const LISTED: usize = 6;

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.core_command(Command::new("events", text!("core.help_events")), |cx, player, _| {
        list(cx, player);
        Ok(())
    })?;
    let order = |name, help| Command::new(name, help).only_for(Role::GameMaster).takes(&[Phrase("GAME")]);
    registry.core_command(order("event start", text!("core.help_event_start")), |cx, _, arguments| {
        let games = cx.data.games_called(&arguments.take::<String>()?);
        games::open_doors(cx, &games.map_err(|complaint| CommandError::Argument("GAME", complaint))?);
        Ok(())
    })?;
    registry.core_command(order("event stop", text!("core.help_event_stop")), |cx, player, arguments| {
        let name = arguments.take::<String>()?;
        let games =
            cx.data.games_called(&name).map_err(|complaint| CommandError::Argument("GAME", complaint))?;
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
    // Side games that are open are many, and would push the coming starts out of the log. They share a line.
    let is_dungeon = |series: &str| cx.data.dungeons().any(|game| game.series == series);
    let (with_lines, also_open): (Vec<_>, Vec<_>) =
        soonest.into_iter().partition(|(series, wait)| !wait.is_zero() || is_dungeon(series));
    for (name, wait) in with_lines.into_iter().take(LISTED) {
        let coming = text!("core.event_coming", game = name, time = wait);
        cx.tell(player, if wait.is_zero() { text!("core.event_is_open", game = name) } else { coming });
    }
    if !also_open.is_empty() {
        let names: Vec<_> = also_open.into_iter().map(|(name, _)| Text::plain(name)).collect();
        cx.tell_at_length(player, &text!("core.events_also_open", games = Text::join(names, ", ")));
    }
}
