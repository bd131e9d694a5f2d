//! Why a character has stopped hunting offline.

use serde::{Deserialize, Serialize};

/// Why an offline hunt is over. The names are saved, and must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum HuntEnding {
    /// Its account has logged in, on this channel or on another.
    LoggedIn,
    /// The hunter has died.
    Died,
    /// The hunter could not pay a charge.
    NoZen,
    /// The rules' `offline_time` is over.
    TimeUp,
    /// The hunter was sent to another map or into a game, or has come into a safe zone.
    Moved,
    /// An admin, a plugin or new seed data has stopped it.
    Stopped,
    /// Its account was kicked, banned or corrected, or has a new password.
    Removed,
    /// The channel has stopped or crashed.
    ServerStopped,
}
