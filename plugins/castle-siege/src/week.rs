//! The phases that lead up to a battle, and their times.

use std::time::Duration;

use devias_world::jiff::civil::{Time, Weekday};
use devias_world::jiff::tz::TimeZone;
use devias_world::jiff::{Span, Timestamp};
use devias_world::seed::{Complaint, Field, Finding, Record};
use devias_world::{GameData, Text, text};
use serde::{Deserialize, Serialize};

use crate::KIND;
use crate::settings::{FILE, Settings};

/// A part of the castle's week. The numbers are the client's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Nothing is open yet.
    #[default]
    Truce = 0,
    /// Guilds can register.
    Registration = 1,
    /// Registration has closed.
    AfterRegistration = 2,
    /// Registered guilds can hand in Signs of Lord.
    Signs = 3,
    /// No more signs are taken.
    AfterSigns = 4,
    /// The sides are drawn.
    Announcement = 5,
    /// The battle is about to begin.
    Preparation = 6,
    /// The battle is being fought.
    Battle = 7,
    /// The battle has just ended.
    Ended = 8,
}

impl Phase {
    /// The phases that begin at a time of the week, each with its key in the file.
    pub(crate) const TIMED: [(Phase, &str); 6] = [
        (Phase::Registration, "registration"),
        (Phase::AfterRegistration, "registration_ends"),
        (Phase::Signs, "signs"),
        (Phase::AfterSigns, "signs_end"),
        (Phase::Announcement, "announcement"),
        (Phase::Preparation, "preparation"),
    ];

    /// Returns the words with which players read of the phase.
    pub fn name(self) -> Text {
        match self {
            Phase::Truce => text!("castle-siege.truce"),
            Phase::Registration => text!("castle-siege.registration"),
            Phase::AfterRegistration => text!("castle-siege.after_registration"),
            Phase::Signs => text!("castle-siege.signs"),
            Phase::AfterSigns => text!("castle-siege.after_signs"),
            Phase::Announcement => text!("castle-siege.announcement"),
            Phase::Preparation => text!("castle-siege.preparation"),
            Phase::Battle => text!("castle-siege.battle"),
            Phase::Ended => text!("castle-siege.ended"),
        }
    }

    /// Returns whether the sides are known in this phase.
    pub fn has_sides(self) -> bool {
        (Phase::Announcement..=Phase::Battle).contains(&self)
    }

    /// Returns the phase to which an admin can move on. A battle is started like any other event.
    pub(crate) fn next(self) -> Option<Phase> {
        let from = if self == Phase::Ended { Phase::Truce } else { self };
        Phase::TIMED.into_iter().map(|(phase, _)| phase).find(|phase| *phase > from)
    }
}

/// Written `monday 00:00`, or `18:00` for any day.
#[derive(Debug, Clone, Copy, Default)]
struct TimeOfWeek {
    day: Option<Weekday>,
    time: Time,
}

impl Field for TimeOfWeek {
    fn parse(text: &str) -> Result<TimeOfWeek, Complaint> {
        let (day, time) = match text.trim().split_once(' ') {
            Some((day, time)) => (Some(<Weekday as Field>::parse(day)?), time),
            None => (None, text),
        };
        let wrong = |_| Complaint::new("this is not a time of the week", "write it like \"monday 20:30\"");
        Ok(TimeOfWeek { day, time: Time::strptime("%H:%M", time.trim()).map_err(wrong)? })
    }
}

impl TimeOfWeek {
    /// Returns the last such time that is not after `limit`. One that a clock change skips comes that much later.
    fn last_until(self, zone: &TimeZone, limit: Timestamp) -> Timestamp {
        let days = zone.to_datetime(limit).date().series(Span::new().days(-1)).take(9);
        days.filter(|day| self.day.is_none_or(|own| own == day.weekday()))
            .filter_map(|day| zone.to_timestamp(day.to_datetime(self.time)).ok())
            .find(|at| *at <= limit)
            .unwrap_or(limit)
    }
}

/// When each phase begins. The battle's own time is that of its `[[game]]`.
pub(crate) struct Week {
    /// In the order of [`Phase::TIMED`].
    begins: [TimeOfWeek; 6],
    /// How long [`Phase::Ended`] lasts.
    pub ending: Duration,
}

impl Week {
    pub fn read(record: &Record) -> Week {
        Week { begins: Phase::TIMED.map(|(_, key)| record.get(key)), ending: record.time("ending") }
    }

    /// Returns the start of each phase that leads up to a battle, in their order, with the battle as the last.
    pub fn before(&self, zone: &TimeZone, battle: Timestamp) -> Vec<(Phase, Timestamp)> {
        let mut starts = vec![(Phase::Battle, battle)];
        let mut limit = battle;
        for ((phase, _), begins) in Phase::TIMED.into_iter().zip(self.begins).rev() {
            limit = begins.last_until(zone, limit);
            starts.push((phase, limit));
        }
        starts.reverse();
        starts
    }

    /// Returns the phase that the calendar shows before a battle. Only its session begins the battle itself.
    pub fn phase_at(&self, zone: &TimeZone, battle: Timestamp, now: Timestamp) -> Phase {
        let begun = self.before(zone, battle).into_iter().rfind(|(_, start)| *start <= now);
        begun.map_or(Phase::Truce, |(phase, _)| phase.min(Phase::Preparation))
    }
}

/// Reports a week that does not fit between two battles, or that leaves no time to register or to hand in signs.
pub(crate) fn check(data: &GameData) -> Vec<Finding> {
    let week = &Settings::of(data).week;
    let zone = TimeZone::UTC;
    let games: Vec<_> = data.mini_games.iter().filter(|game| game.kind == KIND).collect();
    let mut battles = Vec::new();
    for game in &games {
        let starts = game.schedule.starts_from(&zone, Timestamp::UNIX_EPOCH).take(8);
        battles.extend(starts.map(|start| (start, *game)));
    }
    battles.sort_by_key(|(start, _)| *start);
    let suggestion = format!("put the times of [week] in {FILE} in their order, between two battles");
    for ((last, game), (next, _)) in battles.iter().zip(battles.iter().skip(1)) {
        let starts = week.before(&zone, *next);
        let is_empty =
            |phase: Phase| starts.windows(2).any(|pair| pair[0].0 == phase && pair[0].1 == pair[1].1);
        let problem = if starts[0].1 < last.checked_add(game.schedule.open_for).unwrap_or(*last) {
            "registration would open before the last battle has ended"
        } else if is_empty(Phase::Registration) || is_empty(Phase::Signs) {
            "the week leaves no time to register, or to hand in signs"
        } else {
            continue;
        };
        return vec![game.origin.finding(problem.into(), &suggestion)];
    }
    Vec::new()
}
