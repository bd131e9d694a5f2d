//! An open personal store, as the database lists it for the site and the console.

use devias_protocol::{StoreTitle, Zen};
use jiff::Timestamp;

use crate::data::items::Item;

/// The topic of the [`AccountOrder`](super::AccountOrder) that closes the account's store, on whichever channel it is.
pub const CLOSE_STORE_TOPIC: &str = "stores.close";

/// What an open store shows. It is only a copy: the items stay their keeper's, and no world reads a listing back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoreListing {
    /// The words over the keeper's head.
    pub title: StoreTitle,
    /// When the store closes by itself, if its keeper is offline.
    pub offline_until: Option<Timestamp>,
    /// The items that are for sale, each with its price.
    pub offers: Vec<(Item, Zen)>,
}
