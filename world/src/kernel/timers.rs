//! The queue of what is to be done later.

use std::collections::BTreeMap;

use super::time::Moment;

/// Deadlines in order of time, and in the order in which they were set where times are equal.
pub(crate) struct Timers<T> {
    queue: BTreeMap<(Moment, u64), T>,
    set_so_far: u64,
}

impl<T> Timers<T> {
    /// Creates an empty queue.
    pub fn new() -> Timers<T> {
        Timers { queue: BTreeMap::new(), set_so_far: 0 }
    }

    /// Adds a timer that is due at this moment.
    pub fn set(&mut self, due: Moment, timer: T) {
        self.set_so_far += 1;
        self.queue.insert((due, self.set_so_far), timer);
    }

    /// Returns when the earliest timer is due, or `None` if there is none.
    pub fn next_due(&self) -> Option<Moment> {
        self.queue.first_key_value().map(|((due, _), _)| *due)
    }

    /// Removes and returns the earliest timer with its moment, or returns `None` if no timer is due by `now`.
    pub fn pop_due(&mut self, now: Moment) -> Option<(Moment, T)> {
        let first = self.queue.first_entry().filter(|first| first.key().0 <= now)?;
        Some((first.key().0, first.remove()))
    }
}
