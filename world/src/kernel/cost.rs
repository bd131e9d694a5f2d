//! Estimates of the time that a release build takes. The world has no clock, so work is counted by these.

use std::time::Duration;

/// The time to read, decode and answer any request.
pub const REQUEST: Duration = Duration::from_micros(5);

/// The time that a message to the other channels takes, on all of them together and in the database. One account can so
/// send about 50 a second.
pub const RELAY: Duration = Duration::from_micros(200);

fn nanoseconds(count: usize) -> Duration {
    Duration::from_nanos(count as u64)
}

/// Estimates the time to send one output. It is built and encoded once, and copied for each recipient.
pub fn of_output(bytes: usize, recipients: usize) -> Duration {
    nanoseconds(300 + 3 * bytes + recipients * (60 + bytes / 2))
}

/// Estimates the time to draw a panel, or to parse a saved state, of this size.
pub fn of_building(bytes: usize) -> Duration {
    nanoseconds(1000 + 5 * bytes)
}

/// Estimates the time to save a state. It costs more than reading one, since everyone's checkpoints wait while the
/// database writes it.
pub fn of_saving(bytes: usize) -> Duration {
    nanoseconds(20 * bytes)
}

/// Estimates the time to search this many screens for those that show a panel.
pub fn of_visiting(screens: usize) -> Duration {
    nanoseconds(100 * screens)
}
