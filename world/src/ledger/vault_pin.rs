//! What a world asks about a vault's PIN. Only the store knows the PIN, so no checkpoint or journal can hold it.

use std::time::Duration;

use devias_protocol::{Password, Pin};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::data::vault::PinLimit;
use crate::kernel::{AccountId, ConnectionId};

/// Who has asked something about a PIN. The answer names it again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PinAsker {
    /// The client's connection.
    pub connection: ConnectionId,
    /// The account whose vault it is.
    pub account: AccountId,
}

/// What is to be done with a vault's PIN.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PinAction {
    /// Compare a typed PIN with the vault's, unless too many were wrong.
    Check {
        /// The PIN, as it was typed.
        pin: Pin,
        /// When it was typed, by the wall clock.
        at: Timestamp,
        /// The limit on wrong PINs.
        limit: PinLimit,
    },
    /// Give the vault this PIN, if it has none and the password is the account's.
    Set(Pin, Password),
    /// Remove the vault's PIN, if the password is the account's.
    Remove(Password),
}

/// What came of a [`PinAction`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PinOutcome {
    /// The typed PIN is right.
    Right,
    /// The typed PIN is wrong, and was counted.
    Wrong,
    /// The typed PIN was not looked at. The next try is allowed after this long.
    MustWait(Duration),
    /// There was no PIN to compare, because an admin has cleared it.
    NoPin,
    /// The PIN was set.
    Set,
    /// No PIN was set, because the vault has one.
    HasPinAlready,
    /// The vault has no PIN any more.
    Removed,
    /// The password is not the account's.
    WrongPassword,
    /// The database failed, or the password could not be checked in time.
    Failed,
}

/// The wrong PINs that were typed for a vault since the last right one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct WrongPins {
    /// How many there were.
    pub count: u32,
    /// When the latest was typed.
    pub latest: Timestamp,
}

impl WrongPins {
    /// Judges one try and counts it. `is_right` is asked only if the limit allows a try at this time.
    pub fn judge(&mut self, at: Timestamp, limit: PinLimit, is_right: impl FnOnce() -> bool) -> PinOutcome {
        let since = Duration::try_from(at.duration_since(self.latest)).unwrap_or_default();
        if self.count >= limit.free_tries.into() && since < limit.pause {
            // If the clock was set back, the pause runs from now and not from a time that is still to come.
            self.latest = self.latest.min(at);
            return PinOutcome::MustWait(limit.pause - since);
        }
        if is_right() {
            *self = WrongPins::default();
            PinOutcome::Right
        } else {
            *self = WrongPins { count: self.count.saturating_add(1), latest: at };
            PinOutcome::Wrong
        }
    }
}
