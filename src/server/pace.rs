//! How fast a socket is read.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

/// Reading is slowed to 200 packets a second, after a burst of 1,000. Real clients send under 20.
const PACKET_COST: Duration = Duration::from_millis(5);
const PACKET_BURST: Duration = Duration::from_secs(5);

pub(super) struct Pace {
    cost: Duration,
    busy_until: Instant,
}

impl Pace {
    /// `speed` is that of game time.
    pub fn new(speed: f64) -> Pace {
        Pace::with_cost(PACKET_COST.div_f64(speed.max(1.0)))
    }

    /// Allows one packet in each `cost`, after a burst of five seconds' worth.
    pub fn with_cost(cost: Duration) -> Pace {
        Pace { cost, busy_until: Instant::now() }
    }

    /// Returns when the next may be read.
    pub async fn count_packet(&mut self) {
        let now = Instant::now();
        self.busy_until = self.busy_until.max(now) + self.cost;
        if self.busy_until > now + PACKET_BURST {
            sleep_until(self.busy_until - PACKET_BURST).await;
        }
    }
}
