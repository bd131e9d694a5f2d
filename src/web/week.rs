//! The week of all games, cut into the days of any time zone.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_world::{GameData, Text, text};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::wording;

const DAYS: usize = 7;
/// A week in any zone ends within this time, also with a change of the clocks.
const LOOKED_AHEAD: Duration = Duration::from_hours(8 * 24);

/// What a row of the week is about.
#[derive(Clone, PartialEq)]
pub(super) struct Subject {
    pub series: String,
    /// The game's own name if it differs from the series', and its highlights.
    pub notes: Vec<Text>,
    /// Whether it opens at certain times, rather than for whole days of the server's.
    pub is_timed: bool,
}

/// One stretch of time in which a game can be entered.
pub(super) struct Opening {
    subject: Subject,
    start: Timestamp,
    end: Timestamp,
}

pub(super) struct Day {
    pub date: Date,
    pub rows: Vec<Row>,
}

impl Day {
    /// Returns words such as "Monday 4 January".
    pub fn heading(&self) -> Text {
        let month = Text::with_key(format!("site.month_{}", self.date.month()), []);
        text!("site.day", weekday = self.date.weekday(), day = self.date.day(), month = month)
    }
}

pub(super) struct Row {
    pub subject: Subject,
    /// Words such as "20:00" or "until 21:00".
    pub times: Vec<Text>,
}

fn midnight_after(date: Date, zone: &TimeZone) -> Timestamp {
    date.tomorrow().and_then(|next| zone.to_timestamp(next.into())).unwrap_or(Timestamp::MAX)
}

/// Returns the openings from `now` until more than a week later. `zone` is the server's.
pub(super) fn openings(data: &GameData, zone: &TimeZone, now: Timestamp) -> Vec<Opening> {
    let mut all: Vec<Opening> = Vec::new();
    for start in data.starts(zone, now, LOOKED_AHEAD) {
        let games: Vec<_> = data.mini_games.iter().filter(|game| start.games.contains(&game.id)).collect();
        let Some(series) = games.first().map(|game| game.series.clone()) else { continue };
        // Games that open together may say the same, so each highlight is kept once by its English words.
        let highlights = games.iter().filter_map(|game| game.highlight());
        let highlights: BTreeMap<_, _> = highlights.map(|text| (data.texts.render(&text), text)).collect();
        let mut notes = Vec::from_iter((start.name != series).then(|| Text::phrase(&start.name)));
        notes.extend(highlights.into_values());
        if let Some(time) = start.open_for.as_ref().map(wording::span) {
            let has_entry = games.iter().any(|game| !game.is_world_event());
            notes.push(if has_entry {
                text!("site.entry_for", time = time)
            } else {
                text!("site.lasts", time = time)
            });
        }
        let subject = Subject { series, notes, is_timed: start.open_for.is_some() };
        let end = match start.open_for {
            Some(time) => start.at.checked_add(time).unwrap_or(Timestamp::MAX),
            None => midnight_after(zone.to_datetime(start.at).date(), zone),
        };
        // The days of a season are one opening, so that it does not seem to close at the server's midnight.
        if !subject.is_timed
            && let Some(day_before) = all.iter_mut().rfind(|it| it.end == start.at && it.subject == subject)
        {
            day_before.end = end;
        } else {
            all.push(Opening { subject, start: start.at, end });
        }
    }
    all
}

impl Opening {
    /// Says when it is open between two instants of one day, or returns `None` if it does not belong to that day.
    fn time_within(
        &self,
        from: Timestamp,
        until: Timestamp,
        is_today: bool,
        zone: &TimeZone,
    ) -> Option<Text> {
        if self.start >= until || self.end <= from {
            return None;
        }
        let clock = |instant| zone.to_datetime(instant).strftime("%H:%M").to_string();
        if self.subject.is_timed {
            // Doors that are still open at midnight belong to the day before.
            return (is_today || self.start >= from).then(|| clock(self.start).into());
        }
        Some(match (self.start > from, self.end < until) {
            (false, false) => text!("site.all_day"),
            (true, false) => text!("site.from", start = clock(self.start)),
            (false, true) => text!("site.until", end = clock(self.end)),
            (true, true) => text!("site.from_until", start = clock(self.start), end = clock(self.end)),
        })
    }
}

/// Returns seven days of `zone`. The first is what is left of today.
pub(super) fn days(openings: &[Opening], zone: &TimeZone, now: Timestamp) -> Vec<Day> {
    let mut days = Vec::new();
    let mut from = now;
    for date in zone.to_datetime(now).date().series(1.day()).take(DAYS) {
        let until = midnight_after(date, zone);
        let mut rows: Vec<Row> = Vec::new();
        for opening in openings {
            let Some(time) = opening.time_within(from, until, days.is_empty(), zone) else { continue };
            match rows.iter_mut().find(|row| row.subject == opening.subject) {
                Some(row) => row.times.push(time),
                None => rows.push(Row { subject: opening.subject.clone(), times: vec![time] }),
            }
        }
        // The sort is stable, so the games of one series stay in the order of their times.
        rows.sort_by_key(|row| (row.subject.is_timed, row.subject.series.clone()));
        days.push(Day { date, rows });
        from = until;
    }
    days
}
