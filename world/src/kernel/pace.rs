//! Limiting how fast something is done.

use std::time::Duration;

use super::time::Moment;

/// Limits how fast something is done on average, while allowing the burst that follows lag.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pace {
    /// When all that has been done would be finished at the allowed pace.
    busy_until: Moment,
}

impl Pace {
    /// How much may arrive at once.
    const BURST: Duration = Duration::from_secs(6);

    /// False, and nothing is spent, if this would be too fast.
    pub fn allows(&mut self, now: Moment, cost: Duration) -> bool {
        let allowed = self.busy_until.max(now) + cost <= now + Self::BURST;
        if allowed {
            self.spend(now, cost);
        }
        allowed
    }

    pub fn spend(&mut self, now: Moment, cost: Duration) {
        self.busy_until = self.busy_until.max(now) + cost;
    }

    pub fn refund(&mut self, cost: Duration) {
        self.busy_until = Moment(self.busy_until.0.saturating_sub(cost));
    }
}
