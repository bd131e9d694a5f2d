//! Opening the doors of timed games, and telling everyone.

use crate::feature_state::FeatureState;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::MiniGameDefinition;
use crate::{GameData, Moment, Text, World, text};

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
}

impl FeatureState for Timetable {}

impl Timetable {
    /// The definitions have changed.
    pub fn plan_anew(&mut self) {
        self.coming.clear();
    }
}

impl World {
    /// Whether a new session may begin now: on its days or, if it has times, while its doors are open.
    pub fn is_open(&self, game: &MiniGameDefinition) -> bool {
        let all_day = !game.schedule.is_timed() && game.schedule.is_open_on(self.calendar.today());
        all_day || !self.entry_time_left(game).is_zero()
    }

    /// Until the doors of a timed game close.
    pub fn entry_time_left(&self, game: &MiniGameDefinition) -> Duration {
        self.features
            .get::<Timetable>()
            .open_until
            .get(&game.id)
            .map_or(Duration::ZERO, |closing| *closing - self.now)
    }

    /// Zero while it is open, and `None` if it never will be.
    pub fn opens_in(&self, game: &MiniGameDefinition) -> Option<Duration> {
        if self.is_open(game) {
            return Some(Duration::ZERO);
        }
        let now = self.calendar.instant();
        Some(game.schedule.starts_from(self.calendar.zone(), now).next()?.duration_since(now).unsigned_abs())
    }

    /// Opens these games now, whatever their schedules say.
    pub(crate) fn open_doors(&mut self, games: &[Arc<MiniGameDefinition>]) {
        let mut news = BTreeSet::new();
        for game in games {
            let time = if game.schedule.is_timed() { game.schedule.open_for } else { OPENED_BY_HAND };
            // Those who are in already wait for the closing that they were told of.
            let left = self.entry_time_left(game);
            news.insert(self.open_for(game, if left.is_zero() { time } else { left }));
        }
        self.tell_news(news);
    }

    /// Shuts the doors until the next start, and [cancels](Self::cancel_session) the game's sessions.
    pub(crate) fn call_off(&mut self, game: &MiniGameDefinition) {
        self.features.get_mut::<Timetable>().open_until.remove(&game.id);
        // A reload may have renamed the game under its session.
        let is_gone = |own: &MiniGameDefinition| self.data.mini_games.iter().all(|other| other.id != own.id);
        let is_meant =
            |own: &MiniGameDefinition| own.id == game.id || own.series == game.series && is_gone(own);
        let running = self.sessions().filter(|(_, session)| is_meant(session.definition()));
        for session in running.map(|(id, _)| id).collect::<Vec<_>>() {
            self.announce(self.members(session), text!("core.event_called_off", game = game.name));
            self.cancel_session(session);
        }
    }

    fn open_for(&mut self, game: &MiniGameDefinition, time: Duration) -> News {
        let closing = self.now + time.max(self.entry_time_left(game));
        self.features.get_mut::<Timetable>().open_until.insert(game.id.clone(), closing);
        News::Open(game.series.clone(), self.entry_time_left(game))
    }

    pub(crate) fn check_timetable(&mut self) {
        self.after(GLANCE, |cx| cx.check_timetable());
        self.follow_timetable();
    }

    pub(crate) fn follow_timetable(&mut self) {
        let data = self.data.clone();
        let timed = data.mini_games.iter().filter(|game| game.schedule.is_timed());
        let news = timed.filter_map(|game| self.follow_schedule(game)).collect();
        self.tell_news(news);
    }

    fn follow_schedule(&mut self, game: &MiniGameDefinition) -> Option<News> {
        let (now, schedule) = (self.calendar.instant(), &game.schedule);
        let has_closed =
            |start: Timestamp| now.duration_since(start).as_secs() >= schedule.open_for.as_secs() as i64;
        if self
            .features
            .get_mut::<Timetable>()
            .coming
            .get(&game.id)
            .is_none_or(|coming| coming.start.is_some_and(has_closed))
        {
            // A server that starts, or a calendar that jumps, while the doors should be open finds them so.
            let (last, earliest) = (
                self.features.get_mut::<Timetable>().last_start.get(&game.id),
                now.checked_sub(schedule.open_for).ok()?,
            );
            let mut starts = schedule.starts_from(self.calendar.zone(), earliest);
            let start = starts.find(|start| Some(start) > last && !has_closed(*start));
            self.features
                .get_mut::<Timetable>()
                .coming
                .insert(game.id.clone(), Coming { start, reminded: 0 });
        }
        let coming = self.features.get_mut::<Timetable>().coming.get_mut(&game.id)?;
        let start = coming.start?;
        let gap = start.duration_since(now).unsigned_abs();
        if start <= now {
            self.features.get_mut::<Timetable>().coming.remove(&game.id);
            self.features.get_mut::<Timetable>().last_start.insert(game.id.clone(), start);
            let late = Duration::from_secs(gap.as_secs());
            return Some(self.open_for(game, schedule.open_for.saturating_sub(late)));
        }
        let due = schedule.reminders.iter().filter(|ahead| gap <= **ahead).count();
        (std::mem::replace(&mut coming.reminded, due) < due).then(|| News::Coming(game.series.clone(), gap))
    }

    fn tell_news(&mut self, news: BTreeSet<News>) {
        for news in news {
            self.announce_to_all(news.text());
        }
    }
}

/// Games of one series that open together make one piece of news.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum News {
    Coming(String, Duration),
    Open(String, Duration),
}

impl News {
    fn text(&self) -> Text {
        match self {
            News::Coming(name, wait) => {
                text!("core.event_coming", game = name, time = wait)
            }
            News::Open(name, time) => {
                text!("core.event_open", game = name, time = time)
            }
        }
    }
}

/// One start of the games of a series that open together.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Start {
    /// For a game that is open all day, its midnight.
    pub at: Timestamp,
    /// The game's, or the series' if there are several.
    pub name: String,
    /// `None` for all day.
    pub open_for: Option<Duration>,
}

impl GameData {
    /// The starts within a time, in order, with those that are open at its beginning. Games that never close have none.
    pub fn starts(&self, zone: &TimeZone, from: Timestamp, within: Duration) -> Vec<Start> {
        let (end, mut starts) = (from.checked_add(within).unwrap_or(Timestamp::MAX), BTreeMap::new());
        let midnight = zone.to_timestamp(zone.to_datetime(from).date().into()).unwrap_or(from);
        for game in self.mini_games.iter().filter(|game| !game.schedule.never_closes()) {
            let open_for = game.schedule.is_timed().then_some(game.schedule.open_for);
            let earliest = open_for
                .map_or(Ok(midnight), |time| from.checked_sub(time - Duration::from_secs(1)))
                .unwrap_or(from);
            for at in game.schedule.starts_from(zone, earliest).take_while(|at| *at < end) {
                let names = starts.entry((at, &game.series, open_for));
                names.and_modify(|name| *name = &game.series).or_insert(&game.name);
            }
        }
        starts
            .into_iter()
            .map(|((at, _, open_for), name)| Start { at, name: name.clone(), open_for })
            .collect()
    }
}
