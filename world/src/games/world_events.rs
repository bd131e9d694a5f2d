//! Sessions that their timetable begins, and that have no members.
//!
//! The channel saves which start of each game it has had, and whether that is over. So a restart neither repeats a
//! start nor loses one whose time is not up.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{clock, session};
use crate::actors::{Ctx, SessionEvent};
use crate::data::games::MiniGameDefinition;
use crate::features::saved_state::SavedState;
use crate::features::{publishing, saved_state, spawning};
use crate::kernel::SessionId;
use crate::kernel::texts::Text;
use crate::ledger::{FeatureState, Occasion, Owner};
use crate::text;

/// A clock may be corrected by this much between two runs of a server.
const DRIFT: SignedDuration = SignedDuration::from_mins(10);
/// No start that is this long over can come due again, so it need not be remembered.
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(48);

/// The latest time that one game ran.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Occurrence {
    began: Timestamp,
    ends: Timestamp,
    /// The latest start of the timetable that the game has had. A start by an admin does not count.
    last_start: Option<Timestamp>,
    is_over: bool,
    #[serde(skip)]
    session: Option<SessionId>,
    /// Whether its session continues one from before a restart.
    #[serde(skip)]
    has_resumed: bool,
}

/// The latest occurrence of each world event, by the game's id.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct WorldEvents(BTreeMap<String, Occurrence>);

impl FeatureState for WorldEvents {}

impl SavedState for WorldEvents {
    const KEY: &str = "core.world_events";
    const IS_DATED: bool = true;
}

fn occurrences(cx: &Ctx) -> &BTreeMap<String, Occurrence> {
    &cx.features.get::<WorldEvents>().0
}

fn save(cx: &mut Ctx) {
    let now = cx.calendar.instant();
    let events = cx.features.get_mut::<WorldEvents>();
    events.0.retain(|_, last| last.session.is_some() || now.duration_since(last.ends) < REMEMBERED_FOR);
    let events = events.clone();
    if let Err(error) = saved_state::save_state(cx, Owner::Channel, &events) {
        tracing::error!("{error}");
    }
}

/// Reads what the channel has saved, and opens a session for each world event that a restart has cut short.
pub(crate) fn resume_world_events(cx: &mut Ctx) {
    let mut events = saved_state::state::<WorldEvents>(cx, Owner::Channel).unwrap_or_else(|error| {
        tracing::error!("{error}");
        WorldEvents::default()
    });
    // What began in the future was saved under a wrong clock, or by a rehearsal that is now being repeated.
    let now = cx.calendar.instant();
    let drift = if cx.calendar.is_rehearsal() { SignedDuration::ZERO } else { DRIFT };
    events.0.retain(|_, last| last.began.duration_since(now) <= drift);
    for game in cx.data.clone().mini_games.iter().filter(|game| game.is_world_event()) {
        if let Some(last) = events.0.get_mut(&game.id).filter(|last| !last.is_over && last.ends > now) {
            let id = session::open_session(cx, game.clone());
            clock::set_deadline(cx, id, last.ends.duration_since(now).unsigned_abs());
            last.session = Some(id);
            last.has_resumed = true;
        }
    }
    *cx.features.get_mut::<WorldEvents>() = events;
}

/// Returns the occasion of one start of a game, which is the same on all channels and for all games of its series.
pub(super) fn opening(game: &MiniGameDefinition, start: Timestamp) -> Occasion {
    Occasion { name: format!("core.opening/{}", game.series), at: start }
}

/// Begins a world event that lasts for `time`. `start` is the timetable's start, or `None` if an admin has asked.
///
/// A start that the channel has had already does nothing. If the event is still running, its session goes on instead.
pub(super) fn begin(cx: &mut Ctx, game: &Arc<MiniGameDefinition>, start: Option<Timestamp>, time: Duration) {
    let last = occurrences(cx).get(&game.id).copied();
    let last_start = last.and_then(|last| last.last_start);
    if start.is_some() && start <= last_start {
        return;
    }
    let time = time.max(time_left(cx, game));
    let id = match last.and_then(|last| last.session) {
        Some(id) => {
            cx.notify_session(id, SessionEvent::StartedAgain);
            id
        }
        None => session::open_session(cx, game.clone()),
    };
    clock::set_deadline(cx, id, time);
    let now = cx.calendar.instant();
    // Counting from the start itself lets an event end exactly when its next start is due.
    let planned_end = start.unwrap_or(now).checked_add(game.schedule.open_for).unwrap_or(now);
    let running = last.filter(|last| last.session.is_some());
    let occurrence = Occurrence {
        began: start.unwrap_or(now),
        ends: running.map_or(planned_end, |running| running.ends.max(planned_end)),
        last_start: start.or(last_start),
        is_over: false,
        session: Some(id),
        has_resumed: running.is_some_and(|running| running.has_resumed),
    };
    cx.features.get_mut::<WorldEvents>().0.insert(game.id.clone(), occurrence);
    save(cx);
    let news = text!("core.event_under_way", game = Text::phrase(&game.series));
    publishing::publish_from_timetable(cx, opening(game, occurrence.began), news);
}

/// Returns how long a world event will still run, which is zero if it is not running.
pub(super) fn time_left(cx: &Ctx, game: &MiniGameDefinition) -> Duration {
    let id = occurrences(cx).get(&game.id).and_then(|last| last.session);
    id.map_or(Duration::ZERO, |id| clock::time_left(cx, id))
}

/// See [`World::has_resumed`](crate::World::has_resumed).
pub(crate) fn has_resumed(cx: &Ctx, id: SessionId) -> bool {
    occurrences(cx).values().any(|last| last.session == Some(id) && last.has_resumed)
}

/// Ends the world events whose end the calendar has passed, as it may by a jump, and those that a reload has removed.
pub(super) fn end_overdue(cx: &mut Ctx) {
    let now = cx.calendar.instant();
    let mut endings = Vec::new();
    for (game_id, last) in occurrences(cx) {
        let Some(id) = last.session else { continue };
        if !cx.data.mini_games.iter().any(|game| game.id == *game_id && game.is_world_event()) {
            endings.push((id, SessionEvent::CalledOff));
        } else if last.ends <= now {
            endings.push((id, SessionEvent::Deadline));
        }
    }
    for (id, event) in endings {
        // The session lasts until its game has heard of this, but a start in this same step must open a new one.
        mark_over(cx, id);
        cx.notify_session(id, event);
    }
}

fn mark_over(cx: &mut Ctx, id: SessionId) {
    let events = cx.features.get_mut::<WorldEvents>();
    if let Some(last) = events.0.values_mut().find(|last| last.session == Some(id)) {
        last.session = None;
        last.is_over = true;
        save(cx);
    }
}

/// If this ending session is a world event, saves that it is over and takes its monsters away.
pub(super) fn note_end(cx: &mut Ctx, id: SessionId) {
    if !session::session(cx, id).is_some_and(|session| session.definition.is_world_event()) {
        return;
    }
    mark_over(cx, id);
    // A corpse goes by itself, after it has dropped its loot.
    let living = cx.monsters.iter().filter(|(_, monster)| monster.session == Some(id) && monster.is_alive());
    for monster in living.map(|(monster, _)| monster).collect::<Vec<_>>() {
        spawning::remove_monster(cx, monster);
    }
}
