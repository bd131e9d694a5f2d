//! What the world tells the ledger about Zen and dropped items. A store can check every balance against it.

use std::collections::BTreeMap;

use super::checkpoint::Checkpoint;
use crate::kernel::{AccountId, CharacterId, DeliveryId, ItemId};

/// Where Zen or an item can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// Where new things come from and spent ones go.
    Mint,
    /// A dropped item passes it on its way into the delivery that holds it while it lies there.
    Ground,
    /// Its purse or its bag.
    Character(CharacterId),
    /// An account's.
    Vault(AccountId),
    /// While it waits.
    Delivery(DeliveryId),
}

/// A ledger line of Zen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Payment {
    /// A later payment with the same id adds to the same line of the ledger.
    pub id: i64,
    /// The payer.
    pub from: Place,
    /// The payee.
    pub to: Place,
    /// Above zero.
    pub amount: u64,
    /// A word for the ledger.
    pub reason: &'static str,
}

#[derive(Default)]
pub(crate) struct Books {
    payments: BTreeMap<i64, Payment>,
    dropped: Vec<ItemId>,
    /// The lines that sum up this hour's loot, shopping, fees, and Zen that went into and out of vaults.
    pub(crate) sums: BTreeMap<(Place, Place, &'static str), i64>,
    pub(crate) hour: i64,
    items_moved: i64,
}

impl Books {
    pub fn have_changed(&self) -> bool {
        !self.payments.is_empty()
    }

    /// So many items have changed hands, and each gets a line in its history.
    pub fn note_items_moved(&mut self, count: usize) {
        self.items_moved += count as i64;
    }

    pub fn items_moved(&self) -> i64 {
        self.items_moved
    }

    pub fn note_dropped(&mut self, item: ItemId) {
        // Onto the ground, into its delivery, and out of it again.
        self.note_items_moved(3);
        self.dropped.push(item);
    }

    pub(crate) fn add(&mut self, payment: Payment) {
        self.payments.entry(payment.id).and_modify(|sum| sum.amount += payment.amount).or_insert(payment);
    }

    pub fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.payments = std::mem::take(&mut self.payments).into_values().collect();
        checkpoint.items_dropped = std::mem::take(&mut self.dropped);
    }
}
