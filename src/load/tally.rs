//! What the clients count.

use std::time::Duration;

use hdrhistogram::Histogram;

/// To three digits, in microseconds.
pub struct Times(Histogram<u64>);

impl Default for Times {
    fn default() -> Times {
        Times(Histogram::new(3).expect("three digits are within its range"))
    }
}

impl Times {
    pub(super) fn add(&mut self, time: Duration) {
        // It grows to hold any value.
        _ = self.0.record(time.as_micros() as u64);
    }

    pub fn count(&self) -> u64 {
        self.0.len()
    }

    /// The time that this percentage stay within.
    pub fn percentile(&self, percent: f64) -> Duration {
        Duration::from_micros(self.0.value_at_percentile(percent))
    }
}

#[derive(Default)]
pub struct Tally {
    pub round_trips: Times,
    /// How long after its time each action was taken. When this is large, it is the crowd that cannot keep up.
    pub lateness: Times,
    /// From connecting to being in the world.
    pub logins: Times,
    /// From the second partner's agreement to the news that the trade is done.
    pub trades: Times,
    /// Hits and casts that were asked for.
    pub attacks: u64,
    /// Area skills and blows that clients were told of. One that several see counts for each of them.
    pub casts_seen: u64,
    pub blows_seen: u64,
    pub kills: u64,
    pub deaths: u64,
    pub pick_ups: u64,
    pub sales: u64,
    pub packets: u64,
    pub dropped: u64,
    /// Why the first was dropped.
    pub first_fault: Option<anyhow::Error>,
}
