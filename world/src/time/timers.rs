//! The queue of what is to be done later.

use std::collections::BTreeMap;

use super::{Moment, Now};
use crate::World;

/// Deadlines in order of time, and in the order in which they were set where times are equal.
pub(crate) struct Timers<T> {
    queue: BTreeMap<(Moment, u64), T>,
    set_so_far: u64,
}

impl<T> Timers<T> {
    pub fn new() -> Timers<T> {
        Timers { queue: BTreeMap::new(), set_so_far: 0 }
    }

    pub fn set(&mut self, due: Moment, timer: T) {
        self.set_so_far += 1;
        self.queue.insert((due, self.set_so_far), timer);
    }

    pub fn next_due(&self) -> Option<Moment> {
        self.queue.first_key_value().map(|((due, _), _)| *due)
    }

    pub fn pop_due(&mut self, now: Moment) -> Option<(Moment, T)> {
        let first = self.queue.first_entry().filter(|first| first.key().0 <= now)?;
        Some((first.key().0, first.remove()))
    }
}

/// Something to do later, as a step of its own. It is never cancelled, so it must check whether it still applies.
pub(crate) type Timer = Box<dyn FnOnce(&mut World) + Send>;

impl World {
    /// Sets a [`Timer`].
    pub(crate) fn after(
        &mut self,
        wait: std::time::Duration,
        action: impl FnOnce(&mut World) + Send + 'static,
    ) {
        self.timers.set(self.now + wait, Box::new(action));
    }

    pub(crate) fn present(&self) -> Now {
        Now { moment: self.now, wall: self.calendar.wall() }
    }

    /// The time that has passed by both clocks. A rehearsal speeds one up, and the other can jump.
    pub(crate) fn time_since(&self, earlier: Now) -> std::time::Duration {
        let real = self.calendar.wall().duration_since(earlier.wall).try_into().unwrap_or_default();
        (self.now - earlier.moment).min(real)
    }
}
