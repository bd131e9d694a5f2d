//! Estimates of the time that a release build takes. The world has no clock, so work is counted by these.

use std::time::Duration;

/// Reading, decoding and answering any request.
pub const REQUEST: Duration = Duration::from_micros(5);

fn nanoseconds(count: usize) -> Duration {
    Duration::from_nanos(count as u64)
}

/// It is built and encoded once, and copied for each recipient.
pub fn of_output(bytes: usize, recipients: usize) -> Duration {
    nanoseconds(300 + 3 * bytes + recipients * (60 + bytes / 2))
}

/// Drawing a panel, or parsing a saved state.
pub fn of_building(bytes: usize) -> Duration {
    nanoseconds(1000 + 5 * bytes)
}

/// It is more than that of reading, since everyone's checkpoints wait while the database writes it.
pub fn of_saving(bytes: usize) -> Duration {
    nanoseconds(20 * bytes)
}

/// Finding the screens that show a panel.
pub fn of_visiting(screens: usize) -> Duration {
    nanoseconds(100 * screens)
}
