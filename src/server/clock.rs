use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use devias_world::Moment;
use devias_world::host::Now;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// Turns the machine's time into the world's.
#[derive(Debug, Clone, Copy)]
pub(super) struct Clock {
    started: Instant,
    speed: f64,
    /// How far a rehearsal's calendar is from the real one.
    shift: SignedDuration,
}

impl Clock {
    pub fn new(speed: f64, start: Option<DateTime>, zone: &TimeZone) -> Result<Clock> {
        let start =
            start.map(|start| zone.to_timestamp(start)).transpose().context("--clock is out of range")?;
        let shift = start.map_or(SignedDuration::ZERO, |start| start.duration_since(Timestamp::now()));
        Ok(Clock { started: Instant::now(), speed, shift })
    }

    pub fn now(&self) -> Now {
        let wall = Timestamp::now().checked_add(self.shift).unwrap_or(Timestamp::MAX);
        Now { moment: Moment(self.started.elapsed().mul_f64(self.speed)), wall }
    }

    /// `None` if it is too far off to matter.
    pub fn instant_of(&self, moment: Moment) -> Option<Instant> {
        self.started.checked_add(Duration::try_from_secs_f64(moment.0.as_secs_f64() / self.speed).ok()?)
    }
}
