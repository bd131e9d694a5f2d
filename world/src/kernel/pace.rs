//! Limiting how fast something is done.

use std::time::Duration;

use super::time::Moment;

/// Limits how fast something is done on average, while allowing the burst that follows lag.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pace {
    /// The moment at which all actions so far would be finished, had they been done at the allowed pace.
    busy_until: Moment,
}

impl Pace {
    /// The total cost of the actions that may arrive at once.
    const BURST: Duration = Duration::from_secs(6);

    /// Counts an action that takes `cost`, and returns true. Returns false, and counts nothing, if the action comes too
    /// soon.
    pub fn allows(&mut self, now: Moment, cost: Duration) -> bool {
        let allowed = self.busy_until.max(now) + cost <= now + Self::BURST;
        if allowed {
            self.spend(now, cost);
        }
        allowed
    }

    /// Counts an action without checking the limit.
    pub fn spend(&mut self, now: Moment, cost: Duration) {
        self.busy_until = self.busy_until.max(now) + cost;
    }

    /// Gives back time that was counted for an action.
    pub fn refund(&mut self, cost: Duration) {
        self.busy_until = Moment(self.busy_until.0.saturating_sub(cost));
    }
}
