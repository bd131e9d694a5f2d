//! What a right password proves, and for how long.

use serde::{Deserialize, Serialize};

use crate::kernel::{AccountId, Role};

/// Counts an account's new passwords and bans. Each ends all logins, sessions and codes of earlier generations.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct Generation(pub i64);

/// Who has logged in, as the store knew it when it checked the password.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Credentials {
    /// The account that the password belongs to.
    pub account: AccountId,
    /// What the account may do.
    pub role: Role,
    /// The login holds until the account is in a later generation.
    pub generation: Generation,
}
