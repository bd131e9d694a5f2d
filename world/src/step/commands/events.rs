//! `/events`, and the game masters' `/event start` and `/event stop`.

use std::time::Duration;

use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, Role};
use crate::plugins::Argument::{Optional, Phrase};
use crate::plugins::{Command, CommandError, PluginError, Registry};
use crate::{games, text};

/// A client's log shows six lines at a time. Two of them are for the side games that are open.
const LINES: usize = 4;
const GAMES_IN_A_LINE: usize = 2;

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let events = Command::new("events", text!("core.help_events")).takes(&[Optional("PAGE")]);
    registry.core_command(events, |cx, player, arguments| {
        list(cx, player, arguments.optional::<u8>()?.unwrap_or(1).into());
        Ok(())
    })?;
    let order = |name, help| Command::new(name, help).only_for(Role::GameMaster).takes(&[Phrase("GAME")]);
    registry.core_command(
        order("event start", text!("core.help_event_start")),
        |cx, player, arguments| {
            let name = arguments.take::<String>()?;
            let games =
                cx.data.games_called(&name).map_err(|complaint| CommandError::Argument("GAME", complaint))?;
            for game in &games {
                if game.is_world_event() && games::is_open(cx, game) {
                    cx.tell(player, text!("core.event_under_way", game = Text::phrase(&game.name)));
                }
            }
            games::open_doors(cx, &games);
            Ok(())
        },
    )?;
    registry.core_command(order("event stop", text!("core.help_event_stop")), |cx, player, arguments| {
        let name = arguments.take::<String>()?;
        let games =
            cx.data.games_called(&name).map_err(|complaint| CommandError::Argument("GAME", complaint))?;
        for game in games.iter() {
            games::call_off(cx, game);
        }
        if games.iter().all(|game| game.is_world_event()) {
            cx.tell(player, text!("core.event_stopped", game = name));
        } else {
            cx.tell(player, text!("core.event_called_off", game = name));
        }
        Ok(())
    })
}

/// Says whether a series of games is open, or when it will be.
fn describe(cx: &Ctx, series: &str, wait: Duration) -> Text {
    match (is_world_event(cx, series), wait.is_zero()) {
        (true, true) => text!("core.event_under_way", game = Text::phrase(series)),
        (true, false) => text!("core.event_begins", game = Text::phrase(series), time = wait),
        (false, true) => text!("core.event_is_open", game = Text::phrase(series)),
        (false, false) => text!("core.event_coming", game = Text::phrase(series), time = wait),
    }
}

fn is_world_event(cx: &Ctx, series: &str) -> bool {
    cx.data.mini_games.iter().any(|game| game.is_world_event() && game.series == series)
}

/// Shows one page of the list. A page number past the end shows the last.
fn list(cx: &mut Ctx, player: PlayerId, page: usize) {
    let soonest = games::coming_events(cx);
    if soonest.is_empty() {
        cx.tell(player, text!("core.no_events"));
    }
    // Side games that are open are many, and would push the coming starts out of the log. They are only named.
    let is_dungeon = |series: &str| cx.data.dungeons().any(|game| game.series == series);
    let (described, also_open): (Vec<_>, Vec<_>) = soonest
        .into_iter()
        .partition(|(series, wait)| !wait.is_zero() || is_dungeon(series) || is_world_event(cx, series));
    // If there are several pages, the last place of each points to the next.
    let room = LINES * GAMES_IN_A_LINE;
    let page_size = if described.len() > room { room - 1 } else { room };
    let pages = described.len().div_ceil(page_size).max(1);
    let page = page.clamp(1, pages);
    let on_page = described.iter().skip((page - 1) * page_size).take(page_size);
    let mut sentences: Vec<_> = on_page.map(|(series, wait)| describe(cx, series, *wait)).collect();
    if page < pages {
        sentences.push(text!("core.events_more", page = page + 1));
    }
    for line in sentences.chunks(GAMES_IN_A_LINE) {
        cx.tell(player, Text::join(line.to_vec(), " "));
    }
    if page == 1 && !also_open.is_empty() {
        let names: Vec<_> = also_open.into_iter().map(|(name, _)| Text::phrase(name)).collect();
        cx.tell_at_length(player, &text!("core.events_also_open", games = Text::join(names, ", ")));
    }
}
