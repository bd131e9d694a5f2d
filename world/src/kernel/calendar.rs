//! Dates and weekdays in the server's time zone.

use std::time::Duration;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// The wall clock, as players of this server read it.
#[derive(Debug, Clone)]
pub struct Calendar {
    zone: TimeZone,
    wall: Timestamp,
    /// How far `/clock` has moved it. `None` outside rehearsals, where it cannot be moved.
    shift: Option<SignedDuration>,
}

pub(crate) enum ClockRefusal {
    NotARehearsal,
    Backwards,
}

impl Calendar {
    pub(crate) fn new(zone: TimeZone, wall: Timestamp, rehearsal: bool) -> Calendar {
        Calendar { zone, wall, shift: rehearsal.then_some(SignedDuration::ZERO) }
    }

    pub(crate) fn set_wall(&mut self, wall: Timestamp) {
        self.wall = wall;
    }

    /// The time that the server's clock shows. `--clock` sets that, but neither `/clock` nor a rehearsal's speed moves it.
    pub(crate) fn wall(&self) -> Timestamp {
        self.wall
    }

    /// The present, for cooldowns that outlast a restart. `/clock` moves it.
    pub fn instant(&self) -> Timestamp {
        self.wall.checked_add(self.shift.unwrap_or_default()).unwrap_or(self.wall)
    }

    /// In the server's zone.
    pub fn local_time(&self) -> DateTime {
        self.zone.to_datetime(self.instant())
    }

    /// The server's.
    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    /// Whether the date is pretended, as with `--clock`.
    pub fn is_rehearsal(&self) -> bool {
        self.shift.is_some()
    }

    /// What is left of a cooldown that began then, if any. One that began well in the future is over: it was started
    /// in a rehearsal or under a wrong clock, and would otherwise last until that date.
    pub fn cooldown_left(&self, began: Option<Timestamp>, length: Duration) -> Option<Duration> {
        /// Clocks of two machines may differ by this much.
        const DRIFT: SignedDuration = SignedDuration::from_mins(10);
        let passed = Some(self.instant().duration_since(began?)).filter(|passed| *passed >= -DRIFT)?;
        let passed = Duration::try_from(passed).unwrap_or_default();
        length.checked_sub(passed).filter(|left| !left.is_zero())
    }

    /// In the server's zone.
    pub fn today(&self) -> Date {
        self.local_time().date()
    }

    /// Real time until the date changes, which is up to 25 hours when the clocks go back.
    pub fn until_tomorrow(&self) -> Duration {
        let midnight = self.today().tomorrow().and_then(|day| self.zone.to_timestamp(day.into()));
        midnight.map_or(Duration::ZERO, |midnight| midnight.duration_since(self.instant()).unsigned_abs())
    }

    pub(crate) fn move_to(&mut self, time: DateTime) -> Result<(), ClockRefusal> {
        self.shift.ok_or(ClockRefusal::NotARehearsal)?;
        let target = self.zone.to_timestamp(time).ok().filter(|target| *target >= self.instant());
        self.shift = Some(target.ok_or(ClockRefusal::Backwards)?.duration_since(self.wall));
        Ok(())
    }
}
