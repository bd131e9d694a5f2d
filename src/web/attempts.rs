//! The limits on making accounts and on changing display names.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use devias_world::AccountId;

use crate::limit::Limit;

const PAUSE_AFTER_A_RUSH: Duration = Duration::from_mins(1);

/// Others must be able to tell who is who at a table, and each attempt is a write to the database.
pub(super) fn renamings() -> Limit<AccountId> {
    Limit::new(10, Duration::from_hours(1))
}

/// A town may share one address, so those who come after a rush wait a minute and not for the rest of the hour.
pub(super) struct SignUps {
    rush: Limit<IpAddr>,
    afterwards: Limit<IpAddr>,
}

impl Default for SignUps {
    fn default() -> SignUps {
        SignUps {
            rush: Limit::new(60, Duration::from_hours(1)),
            afterwards: Limit::new(1, PAUSE_AFTER_A_RUSH),
        }
    }
}

impl SignUps {
    /// The error is the time to wait.
    pub fn attempt(&self, network: IpAddr, now: Instant) -> Result<(), Duration> {
        self.rush.attempt(network, now).or_else(|_| self.afterwards.attempt(network, now))
    }

    /// Fails if an attempt would fail, but does not count as one. The error is the longest time to wait.
    pub fn check(&self, network: IpAddr, now: Instant) -> Result<(), Duration> {
        let is_used_up = self.rush.is_reached(&network, now) && self.afterwards.is_reached(&network, now);
        if is_used_up { Err(PAUSE_AFTER_A_RUSH) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_rush_of_sign_ups_a_neighbour_waits_a_minute_at_most() {
        let sign_ups = SignUps::default();
        let start = Instant::now();
        let at = |second| sign_ups.attempt([192, 0, 2, 1].into(), start + Duration::from_secs(second));
        assert_eq!((0..1000).filter(|_| at(0).is_ok()).count(), 61);
        assert_eq!([at(45), at(60)], [Err(Duration::from_secs(15)), Ok(())]);
    }
}
