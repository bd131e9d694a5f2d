//! When something is open.

use jiff::civil::{Date, Weekday};

use super::Calendar;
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

#[derive(Debug, Clone, Default)]
pub struct Schedule {
    /// Empty for every day.
    pub weekdays: Vec<Weekday>,
    /// The first day and the last, which may be in the next year.
    season: Option<(DayOfYear, DayOfYear)>,
}

impl Schedule {
    /// Reads the keys `weekdays`, `from` and `until`.
    pub fn read(record: &Record) -> Schedule {
        let (from, until) = (record.optional("from"), record.optional("until"));
        record.require(
            from.is_some() == until.is_some(),
            "from",
            "a season needs `from` and `until`",
            "give both",
        );
        Schedule { weekdays: record.list("weekdays"), season: from.zip(until) }
    }

    pub fn is_open(&self, calendar: &Calendar) -> bool {
        self.is_open_on(calendar.today())
    }

    pub fn is_open_on(&self, date: Date) -> bool {
        let day = DayOfYear::of(date);
        let is_in = |(from, until)| {
            if from <= until { from <= day && day <= until } else { from <= day || day <= until }
        };
        self.season.is_none_or(is_in) && (self.weekdays.is_empty() || self.weekdays.contains(&date.weekday()))
    }

    /// The year in which the latest season began, so that New Year does not split one.
    pub fn year_of(&self, date: Date) -> i16 {
        date.year() - i16::from(self.season.is_some_and(|(from, _)| DayOfYear::of(date) < from))
    }
}
