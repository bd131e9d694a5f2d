//! Sessions that nobody enters. Their timetable begins them, and one without a timetable is always running.
//!
//! The channel saves which start of each game it has had, and whether that is over. So a restart neither repeats a
//! start nor loses one whose time is not up.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::session::Sessions;
use super::{clock, closures, session, timetable};
use crate::actors::{Ctx, SessionEvent};
use crate::data::games::MiniGameDefinition;
use crate::features::saved_state::SavedState;
use crate::features::{publishing, saved_state, spawning};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, SessionId};
use crate::ledger::{FeatureState, Occasion, Owner};
use crate::text;

/// A clock may be corrected by this much between two runs of a server.
const DRIFT: SignedDuration = SignedDuration::from_mins(10);
/// No start that is this long over can come due again, so it need not be remembered.
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(48);
/// A game without a timetable begins at most this often, even if it fails as soon as it has begun.
const SHORTEST_ROUND: SignedDuration = SignedDuration::from_secs(10);

/// The latest time that one game ran.
#[derive(Clone, Serialize, Deserialize)]
struct Occurrence {
    began: Timestamp,
    /// `None` for a game without a timetable.
    ends: Option<Timestamp>,
    /// The latest start of the timetable that the game has had. A start by an admin does not count.
    last_start: Option<Timestamp>,
    is_over: bool,
    /// The accounts that have had their reward.
    #[serde(default)]
    paid: BTreeSet<AccountId>,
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

/// Returns the ends of the running world events that have a timetable.
pub(super) fn ends(cx: &Ctx) -> impl Iterator<Item = Timestamp> {
    occurrences(cx).values().filter(|last| last.session.is_some()).filter_map(|last| last.ends)
}

fn save(cx: &mut Ctx) {
    cx.features.get_mut::<timetable::Timetable>().end_rest();
    let now = cx.calendar.instant();
    let events = cx.features.get_mut::<WorldEvents>();
    let is_recent = |last: &Occurrence| now.duration_since(last.ends.unwrap_or(last.began)) < REMEMBERED_FOR;
    events.0.retain(|_, last| last.session.is_some() || is_recent(last));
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
        if let Some(last) =
            events.0.get_mut(&game.id).filter(|last| !last.is_over && has_time_left(cx, game, last))
        {
            resume(cx, game, last);
        }
    }
    *cx.features.get_mut::<WorldEvents>() = events;
}

/// Returns whether the calendar lets this occurrence go on.
fn has_time_left(cx: &Ctx, game: &MiniGameDefinition, last: &Occurrence) -> bool {
    match last.ends {
        Some(end) => end > cx.calendar.instant(),
        // An admin may have started it on a day that is not one of its own.
        None => {
            let began_today = || cx.calendar.zone().to_datetime(last.began).date() == cx.calendar.today();
            !game.schedule.is_timed() && (timetable::is_open_all_day(cx, game) || began_today())
        }
    }
}

fn resume(cx: &mut Ctx, game: &Arc<MiniGameDefinition>, last: &mut Occurrence) {
    let id = session::open_session(cx, game.clone());
    // The timetable may have been taken out of the data meanwhile.
    last.ends = last.ends.filter(|_| game.schedule.is_timed());
    if let Some(end) = last.ends {
        let time = end.duration_since(cx.calendar.instant()).unsigned_abs();
        clock::set_deadline(cx, id, time);
    }
    cx.features.get_mut::<Sessions>()[id].attendance.paid = last.paid.clone();
    last.session = Some(id);
    last.has_resumed = true;
}

/// Returns the running session of a world event.
pub(super) fn session_of(cx: &Ctx, game: &MiniGameDefinition) -> Option<SessionId> {
    occurrences(cx).get(&game.id)?.session
}

/// Returns how long it is, by a running world event's own word, until players can take part.
pub(super) fn wait(cx: &Ctx, game: &MiniGameDefinition) -> Duration {
    let opens_at = session_of(cx, game).and_then(|id| session::session(cx, id)?.attendance.opens_at);
    opens_at.map_or(Duration::ZERO, |opens_at| opens_at - cx.now)
}

/// Saves that an account has had its reward, so that it gets no second one after a restart.
pub(super) fn note_payment(cx: &mut Ctx, id: SessionId, account: AccountId) {
    let events = cx.features.get_mut::<WorldEvents>();
    if let Some(last) = events.0.values_mut().find(|last| last.session == Some(id)) {
        last.paid.insert(account);
        save(cx);
    }
}

/// Begins a world event on an admin's order. One that is running but keeps its players waiting hears `StartedAgain`.
pub(super) fn start_by_hand(cx: &mut Ctx, game: &Arc<MiniGameDefinition>) {
    match session_of(cx, game) {
        Some(_) if wait(cx, game).is_zero() => {}
        Some(id) => cx.notify_session(id, SessionEvent::StartedAgain),
        None if game.schedule.is_timed() => begin(cx, game, None, game.schedule.open_for),
        None => begin_untimed(cx, game),
    }
}

fn begin_untimed(cx: &mut Ctx, game: &Arc<MiniGameDefinition>) {
    let occurrence = Occurrence {
        began: cx.calendar.instant(),
        ends: None,
        last_start: None,
        is_over: false,
        paid: BTreeSet::new(),
        session: Some(session::open_session(cx, game.clone())),
        has_resumed: false,
    };
    cx.features.get_mut::<WorldEvents>().0.insert(game.id.clone(), occurrence);
    save(cx);
}

/// Begins each world event without a timetable that is not running on one of its days.
///
/// Such a session may never end, and so never get reloaded data. It is resumed anew as soon as its map is empty.
///
/// Returns false if a game must still wait for one of these two.
pub(super) fn keep_untimed_running(cx: &mut Ctx) -> bool {
    let mut is_settled = true;
    let data = cx.data.clone();
    for game in data.mini_games.iter().filter(|game| game.is_world_event() && !game.schedule.is_timed()) {
        let last = occurrences(cx).get(&game.id);
        let Some(id) = last.and_then(|last| last.session) else {
            let now = cx.calendar.instant();
            let is_too_soon = last.is_some_and(|last| now.duration_since(last.began).abs() < SHORTEST_ROUND);
            is_settled &= !is_too_soon;
            if !is_too_soon && timetable::is_open_all_day(cx, game) && !closures::is_closed(cx, game) {
                begin_untimed(cx, game);
            }
            continue;
        };
        let is_outdated =
            |session: &session::Session| !session.is_called_off && !Arc::ptr_eq(&session.definition, game);
        if !session::session(cx, id).is_some_and(is_outdated) {
            continue;
        }
        is_settled = false;
        if session::members(cx, id).is_empty()
            && let Some(mut last) = last.cloned()
        {
            session::end_session(cx, id);
            resume(cx, game, &mut last);
            cx.features.get_mut::<WorldEvents>().0.insert(game.id.clone(), last);
            save(cx);
        }
    }
    is_settled
}

/// Returns the occasion of one start of a game, which is the same on all channels and for all games of its series.
pub(super) fn opening(game: &MiniGameDefinition, start: Timestamp) -> Occasion {
    Occasion { name: format!("core.opening/{}", game.series), at: start }
}

/// Begins a world event that lasts for `time`. `start` is the timetable's start, or `None` if an admin has asked.
///
/// A start that the channel has had already does nothing. If the event is still running, its session goes on instead.
pub(super) fn begin(cx: &mut Ctx, game: &Arc<MiniGameDefinition>, start: Option<Timestamp>, time: Duration) {
    let last = occurrences(cx).get(&game.id).cloned();
    let last_start = last.as_ref().and_then(|last| last.last_start);
    if start.is_some() && start <= last_start {
        return;
    }
    let time = time.max(time_left(cx, game));
    let id = match session_of(cx, game) {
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
        ends: Some(planned_end).max(running.as_ref().and_then(|running| running.ends)),
        last_start: start.or(last_start),
        is_over: false,
        session: Some(id),
        has_resumed: running.as_ref().is_some_and(|running| running.has_resumed),
        paid: running.map(|running| running.paid).unwrap_or_default(),
    };
    cx.features.get_mut::<WorldEvents>().0.insert(game.id.clone(), occurrence);
    save(cx);
    if start.is_none() || super::timetable::is_announced(cx, game) {
        let news = text!("core.event_under_way", game = Text::phrase(&game.series));
        publishing::publish_from_timetable(cx, opening(game, start.unwrap_or(now)), news);
    }
}

/// See [`World::start_world_event`](crate::World::start_world_event).
pub(crate) fn start_world_event(cx: &mut Ctx, game: &Arc<MiniGameDefinition>) -> bool {
    let can_start = game.is_world_event() && session_of(cx, game).is_none() && !closures::is_closed(cx, game);
    if can_start {
        start_by_hand(cx, game);
    }
    can_start
}

/// See [`World::move_end`](crate::World::move_end).
pub(crate) fn move_end(cx: &mut Ctx, id: SessionId, time: Duration) {
    let Ok(end) = cx.calendar.instant().checked_add(time) else { return };
    let events = cx.features.get_mut::<WorldEvents>();
    if let Some(last) = events.0.values_mut().find(|last| last.session == Some(id) && last.ends.is_some()) {
        last.ends = Some(end);
        clock::set_deadline(cx, id, time);
        save(cx);
    }
}

/// Returns how long a world event will still run, which is zero if it is not running.
pub(super) fn time_left(cx: &Ctx, game: &MiniGameDefinition) -> Duration {
    session_of(cx, game).map_or(Duration::ZERO, |id| clock::time_left(cx, id))
}

/// See [`World::has_resumed`](crate::World::has_resumed).
pub(crate) fn has_resumed(cx: &Ctx, id: SessionId) -> bool {
    occurrences(cx).values().any(|last| last.session == Some(id) && last.has_resumed)
}

/// Ends the world events whose end the calendar has passed, as it may by a jump, and those that a reload has removed.
pub(super) fn end_overdue(cx: &mut Ctx) {
    let mut endings = Vec::new();
    for (game_id, last) in occurrences(cx) {
        let Some(id) = last.session else { continue };
        match cx.data.mini_games.iter().find(|game| game.id == *game_id && game.is_world_event()) {
            Some(game) if has_time_left(cx, game, last) => {}
            Some(_) if last.ends.is_some() => endings.push((id, SessionEvent::Deadline)),
            _ => endings.push((id, SessionEvent::CalledOff)),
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
