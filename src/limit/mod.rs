//! Counting how often someone does something.

mod guesses;

use std::collections::HashMap;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub use guesses::Guesses;

/// While this many are being counted, anyone new must wait.
const MOST_COUNTED: usize = 100_000;

/// One IPv6 customer has a whole /64.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// So many attempts within a time from the first.
pub struct Limit<K> {
    most: u32,
    within: Duration,
    counts: Mutex<HashMap<K, (Instant, u32)>>,
}

impl<K: Hash + Eq> Limit<K> {
    pub fn new(most: u32, within: Duration) -> Limit<K> {
        Limit { most, within, counts: Mutex::default() }
    }

    /// Counts before the outcome is known, so that many at once get no further. The error is the time to wait.
    pub fn attempt(&self, key: K, now: Instant) -> Result<(), Duration> {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        if counts.len() == counts.capacity() || counts.len() >= MOST_COUNTED {
            counts.retain(|_, (first, _)| now < *first + self.within);
        }
        if counts.len() >= MOST_COUNTED && !counts.contains_key(&key) {
            return Err(self.within);
        }
        let (first, count) = counts.entry(key).or_insert((now, 0));
        if now >= *first + self.within {
            *first = now;
            *count = 0;
        }
        if *count >= self.most {
            return Err(*first + self.within - now);
        }
        *count += 1;
        Ok(())
    }

    /// Whether the next attempt would be one too many. Asking is no attempt.
    pub fn is_reached(&self, key: &K, now: Instant) -> bool {
        let counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        counts.get(key).is_some_and(|(first, count)| *count >= self.most && now < *first + self.within)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_network_is_refused_until_its_time_is_over() {
        let limit = Limit::new(2, Duration::from_secs(60));
        let start = Instant::now();
        let from = |address: &str, second| {
            limit.attempt(network_of(address.parse().unwrap()), start + Duration::from_secs(second))
        };
        assert_eq!(
            [from("2001:db8::1", 0), from("2001:db8::2", 10), from("2001:db8:0:1::1", 10)],
            [Ok(()); 3]
        );
        assert_eq!(from("2001:db8::3", 20), Err(Duration::from_secs(40)));
        let is_reached =
            |second| limit.is_reached(&"2001:db8::".parse().unwrap(), start + Duration::from_secs(second));
        assert_eq!([59, 60].map(is_reached), [true, false]);
        assert_eq!(from("2001:db8::3", 60), Ok(()));
    }
}
