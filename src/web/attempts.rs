//! The limit on making accounts.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use crate::limit::Limit;

/// A town may share one address, so those who come after a rush wait a minute and not for the rest of the hour.
pub(super) struct SignUps {
    rush: Limit<IpAddr>,
    afterwards: Limit<IpAddr>,
}

impl Default for SignUps {
    fn default() -> SignUps {
        SignUps {
            rush: Limit::new(60, Duration::from_hours(1)),
            afterwards: Limit::new(1, Duration::from_mins(1)),
        }
    }
}

impl SignUps {
    /// The error is the time to wait.
    pub fn attempt(&self, network: IpAddr, now: Instant) -> Result<(), Duration> {
        self.rush.attempt(network, now).or_else(|_| self.afterwards.attempt(network, now))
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
