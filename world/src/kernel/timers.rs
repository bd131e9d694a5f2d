//! The queue of what is to be done later.

use std::collections::BTreeMap;

use super::time::Moment;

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
