//! Limits on guessing passwords and codes, and on making accounts.

use std::net::IpAddr;
use std::time::Duration;

use devias_protocol::Name;

use crate::limit::Limit;

pub(super) struct Limits {
    pub guesses_from: Limit<IpAddr>,
    /// By network too, so that a stranger cannot lock a player out.
    pub guesses_at: Limit<(Name, IpAddr)>,
    pub guesses_at_from_anywhere: Limit<Name>,
    pub sign_ups_from: Limit<IpAddr>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            guesses_from: Limit::new(20, Duration::from_mins(15)),
            guesses_at: Limit::new(10, Duration::from_mins(15)),
            guesses_at_from_anywhere: Limit::new(100, Duration::from_mins(15)),
            sign_ups_from: Limit::new(10, Duration::from_mins(60)),
        }
    }
}
