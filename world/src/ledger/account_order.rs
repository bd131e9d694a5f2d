//! What an admin asks a plugin to do to one account.

use serde::{Deserialize, Serialize};

use crate::kernel::AccountId;

/// An admin's order for one account. It waits in the store until a channel holds that account, and is then carried out
/// once. See [`Registry::account_order`](crate::Registry::account_order).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountOrder {
    /// The account that the order concerns.
    pub account: AccountId,
    /// An account gets at most one order with each key, ever.
    pub key: String,
    /// The name under which a plugin has registered for such orders.
    pub topic: String,
    /// What is to be done, in a form that the plugin chooses.
    pub details: String,
}
