//! An account's saved time as a VIP.

use std::cmp::Reverse;
use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::saving::{Owner, SavedState, StateError};
use devias_world::{AccountId, Text, World, text};
use serde::{Deserialize, Serialize};

use super::tiers::Tiers;

/// A stretch of time in one tier. It begins when the period before it ends.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Period {
    pub tier: String,
    pub until: Timestamp,
}

impl Period {
    /// Returns the time from `start` to the end of the period, or zero if it has ended by then.
    pub fn left_at(&self, start: Timestamp) -> Duration {
        self.until.duration_since(start).try_into().unwrap_or_default()
    }
}

/// The tiers that an account has, and until when.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Membership {
    /// The periods, in the order in which they run. The first ones may be over.
    periods: Vec<Period>,
    /// The tier that the player was last told it has.
    pub told: Option<String>,
}

impl SavedState for Membership {
    const KEY: &str = "rates.vip";
    const IS_DATED: bool = true;
}

impl Membership {
    /// Reads an account's membership. Fails if the account is not on this channel, or if the state is damaged.
    pub fn load(world: &World, account: AccountId) -> Result<Membership, Text> {
        world.state(Owner::Account(account)).map_err(|error| match error {
            StateError::NotHeld => text!("rates.account_elsewhere"),
            other => other.into(),
        })
    }

    /// Returns the period that is running, if any.
    pub fn current(&self, now: Timestamp) -> Option<&Period> {
        self.periods.iter().find(|period| now < period.until)
    }

    /// Returns the time that is left of each tier, in the order in which they run.
    pub fn time_left(&self, now: Timestamp) -> Vec<(String, Duration)> {
        let mut left = Vec::new();
        let mut start = now;
        for period in self.periods.iter().filter(|period| now < period.until) {
            left.push((period.tier.clone(), period.left_at(start)));
            start = period.until;
        }
        left
    }

    /// Adds time of a tier, and lines the periods up with the highest tier first. Returns `None`, and changes nothing, if
    /// they would run past the end of the calendar.
    pub fn add(&mut self, now: Timestamp, tiers: &Tiers, tier: &str, length: Duration) -> Option<()> {
        let mut left = self.time_left(now);
        match left.iter_mut().find(|(name, _)| name == tier) {
            Some((_, time)) => *time = time.checked_add(length)?,
            None => left.push((tier.to_owned(), length)),
        }
        // A tier that the data no longer has comes last.
        left.sort_by_key(|(name, _)| Reverse(tiers.rank_of(name)));
        let mut periods = Vec::new();
        let mut until = now;
        for (tier, time) in left {
            until = until.checked_add(time).ok()?;
            periods.push(Period { tier, until });
        }
        self.periods = periods;
        Some(())
    }

    /// Removes all time.
    pub fn clear(&mut self) {
        self.periods.clear();
    }

    /// Returns a line for each tier that has time left, or one that says that there is none.
    pub fn lines(&self, now: Timestamp) -> Vec<Text> {
        let mut lines = Vec::new();
        for (tier, time) in self.time_left(now) {
            lines.push(if lines.is_empty() {
                text!("rates.running_tier", tier = tier, time = time)
            } else {
                text!("rates.waiting_tier", tier = tier, time = time)
            });
        }
        if lines.is_empty() {
            lines.push(text!("rates.no_tier"));
        }
        lines
    }
}
