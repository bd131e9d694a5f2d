//! `/events`, and the game masters' commands that start, stop, close and reopen an event.

use std::sync::Arc;
use std::time::Duration;

use super::{Outcome, for_game_masters};
use crate::actors::Ctx;
use crate::data::games::MiniGameDefinition;
use crate::games::{Closures, EventState};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::plugins::Argument::{Optional, Phrase};
use crate::plugins::{Arguments, Command, CommandError, PluginError, Registry};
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
    registry.saved_state::<Closures>()?;
    let mut add = for_game_masters(registry);
    add("event start", text!("core.help_event_start"), &[Phrase("GAME")], start)?;
    add("event stop", text!("core.help_event_stop"), &[Phrase("GAME")], stop)?;
    add("event next", text!("moderation.help_event_next"), &[Phrase("GAME")], next)?;
    add("event close", text!("moderation.help_event_close"), &[Phrase("GAME")], close)?;
    add("event reopen", text!("moderation.help_event_reopen"), &[Phrase("GAME")], reopen)
}

/// The games that a game master has named, and how they stand.
struct Named {
    name: String,
    games: Vec<Arc<MiniGameDefinition>>,
    state: EventState,
}

fn named(cx: &Ctx, arguments: &mut Arguments) -> Result<Named, CommandError> {
    let name = arguments.take::<String>()?;
    let games = cx.data.games_called(&name).map_err(|complaint| CommandError::Argument("GAME", complaint))?;
    Ok(Named { name, state: EventState::of_games(cx, &games), games })
}

fn start(cx: &mut Ctx, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let Named { name, games, state } = named(cx, arguments)?;
    if state.is_closed() {
        return Err(text!("moderation.event_closed", game = name).into());
    }
    for game in &games {
        if game.is_world_event() && EventState::of_games(cx, std::slice::from_ref(game)).is_under_way {
            cx.tell(player, text!("core.event_under_way", game = Text::phrase(&game.name)));
        }
    }
    games::open_doors(cx, &games);
    Ok(())
}

fn stop(cx: &mut Ctx, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let Named { name, games, state } = named(cx, arguments)?;
    for game in &games {
        games::call_off(cx, game);
    }
    let done = if state.running_games > 0 {
        text!("core.event_called_off", game = name)
    } else if state.can_be_stopped() {
        text!("core.event_stopped", game = name)
    } else {
        text!("moderation.event_not_running", game = name)
    };
    cx.tell(player, done);
    if state.is_open_all_day {
        cx.tell(player, text!("moderation.event_stays_open", game = name));
    }
    Ok(())
}

fn next(cx: &mut Ctx, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let Named { name, games, .. } = named(cx, arguments)?;
    let stage = games::advance(cx, &games).ok_or(text!("moderation.event_no_stage", game = name))?;
    cx.tell(player, text!("moderation.event_moved_on", stage = stage));
    Ok(())
}

fn close(cx: &mut Ctx, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let Named { name, games, state } = named(cx, arguments)?;
    for game in &games {
        games::close(cx, game);
    }
    if state.running_games > 0 {
        cx.tell(player, text!("core.event_called_off", game = name));
    }
    cx.tell(player, text!("moderation.event_closed", game = name));
    Ok(())
}

fn reopen(cx: &mut Ctx, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let Named { name, games, state } = named(cx, arguments)?;
    if state.closed_games == 0 {
        return Err(text!("moderation.event_not_closed", game = name).into());
    }
    for game in &games {
        games::reopen(cx, game);
    }
    cx.tell(player, text!("moderation.event_reopened", game = name));
    Ok(())
}

/// Says whether a series of games is open, or when it will be.
fn describe(cx: &Ctx, series: &str, wait: Duration) -> Text {
    if let Some(status) = status(cx, series).filter(|_| wait.is_zero()) {
        return text!("core.event_status", game = Text::phrase(series), status = status);
    }
    match (is_world_event(cx, series), wait.is_zero()) {
        (true, true) => text!("core.event_under_way", game = Text::phrase(series)),
        (true, false) => text!("core.event_begins", game = Text::phrase(series), time = wait),
        (false, true) => text!("core.event_is_open", game = Text::phrase(series)),
        (false, false) => text!("core.event_coming", game = Text::phrase(series), time = wait),
    }
}

/// A world event without a timetable does not count, since it neither begins nor ends for those who read the list.
fn is_world_event(cx: &Ctx, series: &str) -> bool {
    cx.data
        .mini_games
        .iter()
        .any(|game| game.is_world_event() && game.schedule.is_timed() && game.series == series)
}

/// Returns what the games of a series say of themselves, if only one of them says anything.
fn status(cx: &Ctx, series: &str) -> Option<Text> {
    let games = cx.data.mini_games.iter().filter(|game| game.series == series);
    let mut statuses = games.filter_map(|game| games::status_of(cx, game));
    statuses.next().filter(|_| statuses.next().is_none())
}

/// Shows one page of the list. A page number past the end shows the last.
fn list(cx: &mut Ctx, player: PlayerId, page: usize) {
    let mut soonest = games::coming_events(cx);
    soonest.retain(|(series, _)| !cx.data.is_standing_contest(series));
    if soonest.is_empty() {
        cx.tell(player, text!("core.no_events"));
    }
    // Side games that are open are many, and would push the coming starts out of the log. They are only named.
    let is_dungeon = |series: &str| cx.data.dungeons().any(|game| game.series == series);
    let (described, also_open): (Vec<_>, Vec<_>) = soonest.into_iter().partition(|(series, wait)| {
        !wait.is_zero() || is_dungeon(series) || is_world_event(cx, series) || status(cx, series).is_some()
    });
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
