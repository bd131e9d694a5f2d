//! Dates and weekdays in the server's time zone.

use std::time::Duration;

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// The date and the time of day, in the server's time zone.
#[derive(Debug, Clone)]
pub struct Calendar {
    zone: TimeZone,
    wall: Timestamp,
    /// How far `/clock` has moved the calendar. It is `None` outside rehearsals, where the calendar cannot be moved.
    shift: Option<SignedDuration>,
}

/// Why the calendar could not be moved.
pub(crate) enum ClockRefusal {
    NotARehearsal,
    Backwards,
}

impl Calendar {
    /// The furthest ahead that a daily count may lie and still hold. A clock that is corrected backwards must not bring a
    /// new day. But a count from further ahead was made under a wrong clock, and would lock players out until that date.
    pub(crate) const FURTHEST_CORRECTION: SignedDuration = SignedDuration::from_hours(31 * 24);

    /// Creates a calendar that shows `wall`. Only the calendar of a rehearsal can be moved later.
    pub(crate) fn new(zone: TimeZone, wall: Timestamp, rehearsal: bool) -> Calendar {
        Calendar { zone, wall, shift: rehearsal.then_some(SignedDuration::ZERO) }
    }

    /// Notes the time that the server's clock shows now.
    pub(crate) fn set_wall(&mut self, wall: Timestamp) {
        self.wall = wall;
    }

    /// Returns the time that the server's clock shows. `--clock` sets that clock, but neither `/clock` nor a
    /// rehearsal's speed moves it.
    pub(crate) fn wall(&self) -> Timestamp {
        self.wall
    }

    /// Returns the present instant. Use it for cooldowns that must outlast a restart. `/clock` moves it.
    pub fn instant(&self) -> Timestamp {
        self.wall.checked_add(self.shift.unwrap_or_default()).unwrap_or(self.wall)
    }

    /// Returns the date and the time of day in the server's time zone.
    pub fn local_time(&self) -> DateTime {
        self.zone.to_datetime(self.instant())
    }

    /// Returns the server's time zone.
    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    /// Returns whether this is a rehearsal: a run with a pretended date, as with `--clock`.
    pub fn is_rehearsal(&self) -> bool {
        self.shift.is_some()
    }

    /// Returns what is left of a cooldown of this length, or `None` if it is over or never began.
    ///
    /// A cooldown that began more than ten minutes in the future counts as over. It was started in a rehearsal or under
    /// a wrong clock, and would otherwise last until that date.
    pub fn cooldown_left(&self, began: Option<Timestamp>, length: Duration) -> Option<Duration> {
        /// Clocks of two machines may differ by this much.
        const DRIFT: SignedDuration = SignedDuration::from_mins(10);
        let passed = Some(self.instant().duration_since(began?)).filter(|passed| *passed >= -DRIFT)?;
        let passed = Duration::try_from(passed).unwrap_or_default();
        length.checked_sub(passed).filter(|left| !left.is_zero())
    }

    /// Returns today's date in the server's time zone.
    pub fn today(&self) -> Date {
        self.local_time().date()
    }

    /// Returns whether a count that was made for this day still holds. It does on that day, and after the clock has been
    /// set back by up to a month.
    pub fn is_still(&self, day: Date) -> bool {
        (SignedDuration::ZERO..=Self::FURTHEST_CORRECTION).contains(&day.duration_since(self.today()))
    }

    /// Returns the real time until the date changes. That is up to 25 hours on a day when the clocks go back.
    pub fn until_tomorrow(&self) -> Duration {
        let midnight = self.today().tomorrow().and_then(|day| self.zone.to_timestamp(day.into()));
        midnight.map_or(Duration::ZERO, |midnight| midnight.duration_since(self.instant()).unsigned_abs())
    }

    /// Moves the calendar forward to a local time. Fails outside a rehearsal, and if that time is in the past.
    pub(crate) fn move_to(&mut self, time: DateTime) -> Result<(), ClockRefusal> {
        self.shift.ok_or(ClockRefusal::NotARehearsal)?;
        let target = self.zone.to_timestamp(time).ok().filter(|target| *target >= self.instant());
        self.shift = Some(target.ok_or(ClockRefusal::Backwards)?.duration_since(self.wall));
        Ok(())
    }
}
