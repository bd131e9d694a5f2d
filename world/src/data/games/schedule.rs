//! When something is open.

use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::{Date, Time, Weekday};
use jiff::tz::TimeZone;

use crate::seed::{Complaint, Field, Record};

/// Written `12-24`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DayOfYear(i8, i8);

impl Field for DayOfYear {
    fn parse(text: &str) -> Result<DayOfYear, Complaint> {
        let in_leap_year = format!("2028-{text}").parse::<Date>().ok().filter(|_| text.len() == 5);
        let wrong = || {
            Complaint::new("this is not a month and a day", "write it like \"12-24\"; it holds every year")
        };
        in_leap_year.map(DayOfYear::of).ok_or_else(wrong)
    }
}

impl DayOfYear {
    fn of(date: Date) -> DayOfYear {
        DayOfYear(date.month(), date.day())
    }
}

/// Written `20:30`.
struct TimeOfDay(Time);

impl Field for TimeOfDay {
    fn parse(text: &str) -> Result<TimeOfDay, Complaint> {
        let time = Time::strptime("%H:%M", text).or_else(|_| Time::strptime("%H:%M:%S", text));
        time.map(TimeOfDay)
            .map_err(|_| Complaint::new("this is not a time of day", "write it like \"20:30\""))
    }
}

/// The days on which something is open and, if it is not open all day, the times.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schedule {
    /// Empty for every day.
    pub weekdays: Vec<Weekday>,
    /// The first day and the last, which may be in the next year.
    season: Option<(DayOfYear, DayOfYear)>,
    /// Local times, in order. Empty for all day.
    starts: Vec<Time>,
    /// How long after each start players are let in.
    pub open_for: Duration,
    /// How long before each start everyone is told, the longest first.
    pub reminders: Vec<Duration>,
}

impl Schedule {
    /// Reads the keys `weekdays`, `from`, `until`, `starts`, `every`, `open_for` and `reminders`.
    pub fn read(record: &Record) -> Schedule {
        let from = record.optional("from");
        let until = record.optional("until");
        record.require(
            from.is_some() == until.is_some(),
            "from",
            "a season needs `from` and `until`",
            "give both",
        );
        let weekdays = record.list("weekdays");
        let starts = Self::read_starts(record);
        for (key, is_empty) in [("weekdays", weekdays.is_empty()), ("starts", starts.is_empty())] {
            let problem = format!("with no `{key}` this never opens");
            record.require(!is_empty || !record.has(key), key, problem, "list some, or remove the key");
        }
        let open_for = record.optional::<Duration>("open_for");
        let mut reminders = record.list::<Duration>("reminders");
        reminders.sort_by(|a, b| b.cmp(a));
        let is_timed = !starts.is_empty();
        let is_sound = if is_timed { open_for.is_some() } else { open_for.is_none() && reminders.is_empty() };
        record.require(
            is_sound,
            "starts",
            "`starts` and `open_for` go together, and `reminders` need them",
            "give both",
        );
        let in_range = open_for.is_none_or(|time| (5..=86_400).contains(&time.as_secs()));
        record.require(in_range, "open_for", "nobody could enter in this time", "use \"5s\" to \"24h\"");
        Schedule {
            weekdays,
            season: from.zip(until),
            starts,
            open_for: open_for.unwrap_or_default(),
            reminders,
        }
    }

    /// `every` repeats each start until midnight.
    fn read_starts(record: &Record) -> Vec<Time> {
        let firsts = record.list::<TimeOfDay>("starts");
        let every = record.optional::<Duration>("every");
        let is_sound = every.is_none_or(|every| every.as_secs() >= 60 && !firsts.is_empty());
        let problem = "`every` repeats `starts`, a minute apart at least";
        let every = every
            .filter(|_| record.require(is_sound, "every", problem, "give a first start, such as \"00:00\""));
        let repeats =
            |TimeOfDay(first)| std::iter::successors(Some(first), |time| time.checked_add(every?).ok());
        firsts.into_iter().flat_map(repeats).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Whether it opens at certain times rather than for whole days.
    pub fn is_timed(&self) -> bool {
        !self.starts.is_empty()
    }

    /// Whether nothing but its weekdays limits it.
    pub fn is_all_day_all_year(&self) -> bool {
        !self.is_timed() && self.season.is_none()
    }

    /// Whether nothing at all limits it.
    pub fn never_closes(&self) -> bool {
        self.is_all_day_all_year() && self.weekdays.is_empty()
    }

    /// Its starts from an instant on, or the midnights of its days if it is open all day.
    ///
    /// A time that a clock change skips comes that much later, and one that it repeats comes the first time only.
    pub fn starts_from(&self, zone: &TimeZone, from: Timestamp) -> impl Iterator<Item = Timestamp> {
        /// A leap day falls on each weekday once in this time.
        const DAYS: usize = 29 * 366;
        let days = zone.to_datetime(from).date().series(jiff::Span::new().days(1)).take(DAYS);
        let times = if self.is_timed() { &self.starts[..] } else { &[Time::MIN] };
        let of_day = move |day: Date| {
            let starts = times.iter().filter_map(|time| zone.to_timestamp(day.to_datetime(*time)).ok());
            starts.collect::<std::collections::BTreeSet<_>>()
        };
        days.filter(|day| self.is_open_on(*day)).flat_map(of_day).filter(move |start| *start >= from)
    }

    /// Whether the day is one of its weekdays, in its season.
    pub fn is_open_on(&self, date: Date) -> bool {
        let day = DayOfYear::of(date);
        let is_in = |(from, until)| {
            if from <= until { from <= day && day <= until } else { from <= day || day <= until }
        };
        self.season.is_none_or(is_in) && (self.weekdays.is_empty() || self.weekdays.contains(&date.weekday()))
    }

    /// Names its days for an admin, as in `from 12-01 until 01-06`.
    pub(crate) fn days_in_words(&self) -> String {
        let weekdays: Vec<_> = self.weekdays.iter().map(|day| format!("{day:?}")).collect();
        let weekdays =
            if weekdays.is_empty() { "every day".into() } else { format!("on {}", weekdays.join(", ")) };
        match self.season {
            Some((DayOfYear(month, day), DayOfYear(last_month, last_day))) => {
                format!("{weekdays} from {month:02}-{day:02} until {last_month:02}-{last_day:02}")
            }
            None => weekdays,
        }
    }

    /// The year in which the latest season began, so that New Year does not split one.
    pub fn year_of(&self, date: Date) -> i16 {
        date.year() - i16::from(self.season.is_some_and(|(from, _)| DayOfYear::of(date) < from))
    }
}
