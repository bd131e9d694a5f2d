//! The world's two kinds of time: game time for deadlines, and the calendar for weekdays.

use std::ops::{Add, Sub};
use std::time::Duration;

/// Game time since the channel started. It never runs backwards, and a rehearsal may run it fast.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Moment(pub Duration);

impl Moment {
    /// A moment that is later than any other, for a deadline that never comes.
    pub const NEVER: Moment = Moment(Duration::MAX);
}

impl Add<Duration> for Moment {
    type Output = Moment;

    fn add(self, time: Duration) -> Moment {
        Moment(self.0.saturating_add(time))
    }
}

impl Sub for Moment {
    type Output = Duration;

    /// Returns the time between two moments, or zero if `earlier` is in fact later.
    fn sub(self, earlier: Moment) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

/// The present, as the world is told it with each input.
#[derive(Debug, Clone, Copy)]
pub struct Now {
    /// The game time, which deadlines use.
    pub moment: Moment,
    /// The time on the server's clock, which the calendar uses.
    pub wall: jiff::Timestamp,
}
