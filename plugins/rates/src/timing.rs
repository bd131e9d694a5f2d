//! When a bonus is on.

use devias_world::Schedule;
use devias_world::jiff::civil::{DateTime, Time};
use devias_world::seed::{Complaint, Field, Record, quoted};

/// A part of each day, written `20:00-22:00`. If it ends before it starts, it runs over midnight.
struct Hours {
    start: Time,
    end: Time,
}

impl Field for Hours {
    fn parse(text: &str) -> Result<Hours, Complaint> {
        let time = |text: &str| match text.trim() {
            "24:00" => Some(Time::midnight()),
            other => Time::strptime("%H:%M", other).ok(),
        };
        let ends = text.split_once(['-', '–']);
        let hours = ends.and_then(|(start, end)| Some(Hours { start: time(start)?, end: time(end)? }));
        match hours {
            Some(hours) if hours.start != hours.end => Ok(hours),
            Some(_) => Err(Complaint::new(
                format!("{} ends when it starts", quoted(text)),
                "for whole days, remove `hours`",
            )),
            None => Err(Complaint::new(
                format!("{} is not a part of the day", quoted(text)),
                "write it like \"20:00-22:00\"",
            )),
        }
    }
}

/// The days and hours of a bonus. All are by the local clock, so `20:00` stays `20:00` in summer time.
pub(crate) struct Timing {
    days: Schedule,
    /// The list is empty for whole days.
    hours: Vec<Hours>,
    begins: Option<DateTime>,
    ends: Option<DateTime>,
}

impl Timing {
    /// Reads the keys `weekdays`, `from`, `until`, `hours`, `begins` and `ends`.
    pub fn read(record: &Record) -> Timing {
        let timing = Timing {
            days: Schedule::read(record),
            hours: record.list("hours"),
            begins: record.optional("begins"),
            ends: record.optional("ends"),
        };
        record.require(
            !timing.days.is_timed(),
            "starts",
            "`starts` and `open_for` are for games, and a bonus has `hours`",
            "write it like hours = \"20:00-22:00\"",
        );
        record.require(
            !timing.hours.is_empty() || !record.has("hours"),
            "hours",
            "with no `hours` this bonus is never on",
            "list some, or remove the key",
        );
        let is_in_order = timing.begins.zip(timing.ends).is_none_or(|(begins, ends)| begins < ends);
        record.require(is_in_order, "ends", "this bonus ends before it begins", "give `ends` a later time");
        timing
    }

    /// Returns whether nothing limits it.
    pub fn is_always_on(&self) -> bool {
        self.days.never_closes() && self.hours.is_empty() && self.begins.is_none() && self.ends.is_none()
    }

    /// Returns whether the bonus is on at this local time.
    pub fn includes(&self, now: DateTime) -> bool {
        if self.begins.is_some_and(|begins| now < begins) || self.ends.is_some_and(|ends| ends <= now) {
            return false;
        }
        let is_its_day = self.days.is_open_on(now.date());
        if self.hours.is_empty() {
            return is_its_day;
        }
        let time = now.time();
        self.hours.iter().any(|hours| {
            if hours.start < hours.end {
                is_its_day && hours.start <= time && time < hours.end
            } else if time < hours.end {
                // The hours after midnight belong to the day on which they started.
                now.date().yesterday().is_ok_and(|day| self.days.is_open_on(day))
            } else {
                is_its_day && hours.start <= time
            }
        })
    }
}
