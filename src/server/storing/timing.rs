//! When a channel saves, and how long it waits for another. The simulator keeps the same times on its own clock.

use std::ops::Add;
use std::time::Duration;

use devias_world::host::Urgency;

/// How often the lease is renewed and the news is read.
pub(crate) const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long another channel gets to hear that an account is wanted, save it and let go.
pub(crate) const HANDOVER: Duration = Duration::from_secs(3);
/// How long ordinary progress may go unsaved.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Says when to take a checkpoint. `T` is a point in time.
pub(crate) struct SaveSchedule<T> {
    next: T,
}

impl<T: Copy + Ord + Add<Duration, Output = T>> SaveSchedule<T> {
    pub fn new(now: T) -> Self {
        SaveSchedule { next: now }
    }

    /// Returns when ordinary progress is to be saved, or `None` if there is nothing to save.
    pub fn next_save(&self, urgency: Urgency) -> Option<T> {
        (urgency != Urgency::None).then_some(self.next)
    }

    pub fn is_due(&self, urgency: Urgency, now: T) -> bool {
        urgency == Urgency::Now || self.next_save(urgency).is_some_and(|next| next <= now)
    }

    pub fn note_checkpoint(&mut self, now: T) {
        self.next = now + SAVE_INTERVAL;
    }
}
