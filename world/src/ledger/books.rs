//! What the world tells the ledger about Zen and items. A store can check every balance against it.

use std::collections::BTreeMap;

use super::causes::{Cause, ItemMove};
use super::checkpoint::Checkpoint;
use crate::kernel::{AccountId, CharacterId, DeliveryId};

/// Where Zen or an item can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// Where new things come from and spent ones go.
    Mint,
    /// The ground, in lines of version 0.1.0. Today a dropped item goes straight into the delivery that holds it.
    Ground,
    /// A character's purse or bag.
    Character(CharacterId),
    /// An account's vault.
    Vault(AccountId),
    /// A delivery that has not arrived yet.
    Delivery(DeliveryId),
}

/// A line of the ledger that records a movement of Zen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Payment {
    /// The id of the line. A later payment with the same id adds to the same line.
    pub id: i64,
    /// Where the Zen came from.
    pub from: Place,
    /// Where the Zen went.
    pub to: Place,
    /// The amount of Zen, which is above zero.
    pub amount: u64,
    /// A word that says in the ledger what the payment was for.
    pub reason: &'static str,
}

/// The payments and moves of items that wait for the next checkpoint.
#[derive(Default)]
pub(crate) struct Books {
    payments: BTreeMap<i64, Payment>,
    causes: BTreeMap<i64, Cause>,
    moves: Vec<ItemMove>,
    /// The lines that sum up this hour's loot, shopping, fees, and Zen that went into and out of vaults.
    pub(crate) sums: BTreeMap<(Place, Place, &'static str), i64>,
    pub(crate) hour: i64,
    items_moved: i64,
}

impl Books {
    /// Returns whether any line waits to be saved.
    pub fn have_changed(&self) -> bool {
        !self.payments.is_empty() || !self.moves.is_empty()
    }

    /// Counts items that have changed hands. Each of them gets a line in its history.
    pub fn note_items_moved(&mut self, count: usize) {
        self.items_moved += count as i64;
    }

    /// Returns how many moves of items have been counted in this run.
    pub fn items_moved(&self) -> i64 {
        self.items_moved
    }

    /// Records a step in an item's history.
    pub fn add_move(&mut self, step: ItemMove) {
        if !step.item.is_lent() {
            self.moves.push(step);
        }
    }

    /// Records a payment that is a part of a deal.
    pub fn add_with_cause(&mut self, payment: Payment, cause: Cause) {
        self.causes.insert(payment.id, cause);
        self.add(payment);
    }

    /// Records a payment. If one with the same id is waiting, the amounts are added up.
    pub(crate) fn add(&mut self, payment: Payment) {
        self.payments.entry(payment.id).and_modify(|sum| sum.amount += payment.amount).or_insert(payment);
    }

    /// Moves the waiting lines into the checkpoint.
    pub fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.payments = std::mem::take(&mut self.payments).into_values().collect();
        checkpoint.payment_causes = std::mem::take(&mut self.causes);
        checkpoint.item_moves = std::mem::take(&mut self.moves);
    }
}
