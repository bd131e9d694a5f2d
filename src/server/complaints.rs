//! What the log is told about bad clients, rationed so that they cannot fill a disk.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use crate::limit::Limit;

pub(super) struct Complaints {
    about_one: Limit<IpAddr>,
    about_all: Limit<()>,
}

impl Complaints {
    pub fn new() -> Complaints {
        const MINUTE: Duration = Duration::from_secs(60);
        Complaints { about_one: Limit::new(10, MINUTE), about_all: Limit::new(100, MINUTE) }
    }

    /// `None` if a line is one too many, or else what it is to end in.
    fn allow(&self, network: IpAddr, now: Instant) -> Option<&'static str> {
        // In this order, so that a flood from many addresses is not even counted.
        if self.about_all.is_reached(&(), now) {
            return None;
        }
        self.about_one.attempt(network, now).and_then(|()| self.about_all.attempt((), now)).ok()?;
        Some(match (self.about_all.is_reached(&(), now), self.about_one.is_reached(&network, now)) {
            (true, _) => "; no more bad clients are logged for up to a minute",
            (_, true) => "; no more of this address is logged for up to a minute",
            _ => "",
        })
    }

    pub fn log(&self, network: IpAddr, line: std::fmt::Arguments) {
        if let Some(ending) = self.allow(network, Instant::now()) {
            tracing::warn!("{line}{ending}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_addresses_share_a_hundred_lines_a_minute() {
        let complaints = Complaints::new();
        let start = Instant::now();
        let flood =
            |now| Vec::from_iter((0..=255).filter_map(|n| complaints.allow([10, 0, 0, n].into(), now)));
        for lines in [start, start + Duration::from_secs(60)].map(flood) {
            assert!(lines.len() == 100 && lines[98].is_empty() && lines[99].contains("no more bad clients"));
        }
    }
}
