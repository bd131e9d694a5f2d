//! Opening the doors of timed games, and telling everyone.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::{closures, session, world_events};
use crate::actors::Ctx;
use crate::data::games::MiniGameDefinition;
use crate::features::publishing;
use crate::kernel::texts::Text;
use crate::kernel::{Moment, SessionId};
use crate::ledger::{FeatureState, Occasion};
use crate::{screens, text};

/// The calendar may jump, so it is looked at this often instead of being waited for.
const GLANCE: Duration = Duration::from_secs(1);
/// For a game without times of its own that an admin opens.
const OPENED_BY_HAND: Duration = Duration::from_secs(10 * 60);

struct Coming {
    start: Option<Timestamp>,
    /// How many of its reminders are past.
    reminded: usize,
}

/// By the games' ids.
#[derive(Default)]
pub(crate) struct Timetable {
    coming: BTreeMap<String, Coming>,
    open_until: BTreeMap<String, Moment>,
    /// The latest start that each has had, so that none comes twice.
    last_start: BTreeMap<String, Timestamp>,
    /// The time in which the calendar can bring nothing new, so that a glance need not go through the games.
    rest: Option<Range<Timestamp>>,
}

impl FeatureState for Timetable {}

impl Timetable {
    /// The definitions have changed.
    pub fn plan_anew(&mut self) {
        self.coming.clear();
        self.end_rest();
    }

    /// Makes the next glance go through all games.
    pub(super) fn end_rest(&mut self) {
        self.rest = None;
    }
}

/// Games of one series that open together make one piece of news.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum News {
    Coming(String, Duration),
    Open(String, Duration),
    /// A world event is coming. It announces its start by itself.
    Beginning(String, Duration),
}

impl News {
    fn text(&self) -> Text {
        match self {
            News::Coming(name, wait) => {
                text!("core.event_coming", game = Text::phrase(name), time = wait)
            }
            News::Beginning(name, wait) => {
                text!("core.event_begins", game = Text::phrase(name), time = wait)
            }
            News::Open(name, time) => {
                text!("core.event_open", game = Text::phrase(name), time = time)
            }
        }
    }
}

/// See [`World::is_open`](crate::World::is_open).
pub(crate) fn is_open(cx: &Ctx, game: &MiniGameDefinition) -> bool {
    let has_its_time = is_open_all_day(cx, game)
        || !entry_time_left(cx, game).is_zero()
        || world_events::session_of(cx, game).is_some();
    !closures::is_closed(cx, game) && has_its_time && world_events::wait(cx, game).is_zero()
}

/// Returns whether the game's schedule has it open for the whole of today.
pub(super) fn is_open_all_day(cx: &Ctx, game: &MiniGameDefinition) -> bool {
    !game.schedule.is_timed() && game.schedule.is_open_on(cx.calendar.today())
}

/// See [`World::entry_time_left`](crate::World::entry_time_left).
pub(crate) fn entry_time_left(cx: &Ctx, game: &MiniGameDefinition) -> Duration {
    if game.is_world_event() {
        return world_events::time_left(cx, game);
    }
    cx.features
        .get::<Timetable>()
        .open_until
        .get(&game.id)
        .map_or(Duration::ZERO, |closing| *closing - cx.now)
}

/// See [`World::opens_in`](crate::World::opens_in).
pub(crate) fn opens_in(cx: &Ctx, game: &MiniGameDefinition) -> Option<Duration> {
    if closures::is_closed(cx, game) {
        return None;
    }
    if is_open(cx, game) {
        return Some(Duration::ZERO);
    }
    let wait = world_events::wait(cx, game);
    if !wait.is_zero() {
        return Some(wait);
    }
    let now = cx.calendar.instant();
    Some(game.schedule.starts_from(cx.calendar.zone(), now).next()?.duration_since(now).unsigned_abs())
}

/// Opens these games now, whatever their schedules say. Those that an admin has closed stay closed.
pub(crate) fn open_doors(cx: &mut Ctx, games: &[Arc<MiniGameDefinition>]) {
    let mut news = BTreeMap::new();
    for game in games {
        if closures::is_closed(cx, game) {
            continue;
        }
        if game.is_world_event() {
            world_events::start_by_hand(cx, game);
            continue;
        }
        let time = if game.schedule.is_timed() { game.schedule.open_for } else { OPENED_BY_HAND };
        // Those who are in already wait for the closing that they were told of.
        let left = entry_time_left(cx, game);
        let opening = world_events::opening(game, cx.calendar.instant());
        news.insert(open_for(cx, game, if left.is_zero() { time } else { left }), opening);
    }
    tell_news(cx, news);
}

/// Shuts the doors until the next start, and cancels the game's sessions.
pub(crate) fn call_off(cx: &mut Ctx, game: &MiniGameDefinition) {
    cx.features.get_mut::<Timetable>().open_until.remove(&game.id);
    for session in sessions_to_call_off(cx, game) {
        session::call_off_session(cx, session, &game.name);
    }
}

/// Returns the game's running sessions.
pub(super) fn sessions_to_call_off(cx: &Ctx, game: &MiniGameDefinition) -> Vec<SessionId> {
    // A reload may have renamed the game under its session.
    let is_gone = |own: &MiniGameDefinition| cx.data.mini_games.iter().all(|other| other.id != own.id);
    let is_meant = |own: &MiniGameDefinition| own.id == game.id || own.series == game.series && is_gone(own);
    let running = session::sessions(cx).filter(|(_, session)| is_meant(session.definition()));
    running.map(|(id, _)| id).collect()
}

/// Calls the game off, and keeps it closed until [`reopen`], also across restarts.
pub(crate) fn close(cx: &mut Ctx, game: &MiniGameDefinition) {
    closures::set_closed(cx, game, true);
    call_off(cx, game);
}

/// Lets a closed game follow its schedule again.
pub(crate) fn reopen(cx: &mut Ctx, game: &MiniGameDefinition) {
    closures::set_closed(cx, game, false);
    cx.features.get_mut::<Timetable>().end_rest();
}

fn open_for(cx: &mut Ctx, game: &MiniGameDefinition, time: Duration) -> News {
    let closing = cx.now + time.max(entry_time_left(cx, game));
    cx.features.get_mut::<Timetable>().open_until.insert(game.id.clone(), closing);
    News::Open(game.series.clone(), entry_time_left(cx, game))
}

pub(crate) fn check_timetable(cx: &mut Ctx) {
    cx.after(GLANCE, check_timetable);
    follow_timetable(cx);
}

pub(crate) fn follow_timetable(cx: &mut Ctx) {
    let now = cx.calendar.instant();
    if cx.features.get::<Timetable>().rest.as_ref().is_some_and(|rest| rest.contains(&now)) {
        return;
    }
    world_events::end_overdue(cx);
    let is_settled = world_events::keep_untimed_running(cx);
    let data = cx.data.clone();
    let timed = data.mini_games.iter().filter(|game| game.schedule.is_timed());
    let news = timed.filter_map(|game| follow_schedule(cx, game)).collect();
    tell_news(cx, news);
    let rest = end_of_rest(cx, now).filter(|_| is_settled).map(|end| now..end);
    cx.features.get_mut::<Timetable>().rest = rest;
}

/// Returns when the next start, reminder or end is due. That is at the next full minute at the latest, since a new day
/// can begin then. Returns `None` if a game's next start is still to be worked out.
fn end_of_rest(cx: &Ctx, now: Timestamp) -> Option<Timestamp> {
    let mut end = Timestamp::from_second((now.as_second().div_euclid(60) + 1) * 60).ok()?;
    let timetable = cx.features.get::<Timetable>();
    for game in cx.data.mini_games.iter().filter(|it| it.schedule.is_timed() && !closures::is_closed(cx, it))
    {
        let Some(start) = timetable.coming.get(&game.id)?.start else { continue };
        let reminders = game.schedule.reminders.iter().filter_map(|ahead| start.checked_sub(*ahead).ok());
        end = reminders.filter(|reminder| *reminder > now).fold(end.min(start), Timestamp::min);
    }
    Some(world_events::ends(cx).fold(end, Timestamp::min))
}

fn follow_schedule(cx: &mut Ctx, game: &Arc<MiniGameDefinition>) -> Option<(News, Occasion)> {
    if closures::is_closed(cx, game) {
        return None;
    }
    let now = cx.calendar.instant();
    let schedule = &game.schedule;
    let has_closed =
        |start: Timestamp| now.duration_since(start).as_secs() >= schedule.open_for.as_secs() as i64;
    if cx
        .features
        .get_mut::<Timetable>()
        .coming
        .get(&game.id)
        .is_none_or(|coming| coming.start.is_some_and(has_closed))
    {
        // A server that starts, or a calendar that jumps, while the doors should be open finds them so.
        let last = cx.features.get_mut::<Timetable>().last_start.get(&game.id);
        let earliest = now.checked_sub(schedule.open_for).ok()?;
        let mut starts = schedule.starts_from(cx.calendar.zone(), earliest);
        let start = starts.find(|start| Some(start) > last && !has_closed(*start));
        cx.features.get_mut::<Timetable>().coming.insert(game.id.clone(), Coming { start, reminded: 0 });
    }
    let coming = cx.features.get_mut::<Timetable>().coming.get_mut(&game.id)?;
    let start = coming.start?;
    let gap = start.duration_since(now).unsigned_abs();
    if start <= now {
        cx.features.get_mut::<Timetable>().coming.remove(&game.id);
        cx.features.get_mut::<Timetable>().last_start.insert(game.id.clone(), start);
        let late = Duration::from_secs(gap.as_secs());
        let time = schedule.open_for.saturating_sub(late);
        if game.is_world_event() {
            world_events::begin(cx, game, Some(start), time);
            return None;
        }
        return Some((open_for(cx, game, time), world_events::opening(game, start)));
    }
    let due = schedule.reminders.iter().filter(|ahead| gap <= **ahead).count();
    let news = if game.is_world_event() { News::Beginning } else { News::Coming };
    let is_new = std::mem::replace(&mut coming.reminded, due) < due;
    (is_new && is_announced(cx, game)).then(|| {
        let reminder = Occasion { name: format!("core.reminder/{due}/{}", game.series), at: start };
        (news(game.series.clone(), gap), reminder)
    })
}

pub(super) fn is_announced(cx: &Ctx, game: &MiniGameDefinition) -> bool {
    let Some(rules) = game.session_rules() else { return true };
    crate::plugins::ask_as(cx, game.plugin, |world| rules.is_announced(world))
}

fn tell_news(cx: &mut Ctx, news: BTreeMap<News, Occasion>) {
    for (news, occasion) in news {
        screens::announce_to_all(cx, news.text());
        publishing::publish_from_timetable(cx, occasion, news.text());
    }
}

/// See [`World::coming_events`](crate::World::coming_events).
pub(crate) fn coming_events(cx: &Ctx) -> Vec<(String, std::time::Duration)> {
    let mut soonest = BTreeMap::new();
    for (game, wait) in cx.data.mini_games.iter().filter_map(|game| Some((game, opens_in(cx, game)?))) {
        soonest.entry(game.series.clone()).and_modify(|least| *least = wait.min(*least)).or_insert(wait);
    }
    let mut soonest: Vec<_> = soonest.into_iter().collect();
    soonest.sort_by_key(|(_, wait)| *wait);
    soonest
}
