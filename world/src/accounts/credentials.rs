//! What a right password proves, and for how long.

use devias_protocol::Logout;
use serde::{Deserialize, Serialize};

use crate::{AccountId, ConnectionId, Role, World};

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

impl super::Accounts {
    /// `None` unless the connection is logged in.
    pub fn credentials_of(&self, id: ConnectionId) -> Option<Credentials> {
        let connection = self.connections.get(&id)?;
        let super::Stage::LoggedIn(account) = connection.stage else { return None };
        Some(Credentials { account, role: connection.role, generation: connection.generation })
    }
}

impl World {
    /// Logs out the account's client if it is of an earlier generation, and closes its pages if this one is new.
    pub(crate) fn end_logins_before(&mut self, id: AccountId, generation: Generation) {
        let Some(account) = self.accounts.held.get_mut(&id).filter(|account| account.loaded) else { return };
        let is_new = account.generation < generation;
        account.generation = account.generation.max(generation);
        if let Some(client) = account.connection
            && self.accounts.connections[&client].generation < generation
        {
            self.log_out(client, Logout::ToServerList);
        }
        if is_new {
            // A page whose session still holds connects again by itself.
            for page in self.pages(|account| account == id) {
                self.close(page);
            }
        }
    }
}
