//! What the world tells the ledger about Zen and dropped items. A store can check every balance against it.

use std::collections::BTreeMap;

use devias_protocol::Zen;

use super::Checkpoint;
use crate::{AccountId, CharacterId, DeliveryId, ItemId, PlayerId, World};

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
    sums: BTreeMap<(Place, Place, &'static str), i64>,
    hour: i64,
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

    fn add(&mut self, payment: Payment) {
        self.payments.entry(payment.id).and_modify(|sum| sum.amount += payment.amount).or_insert(payment);
    }

    pub fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.payments = std::mem::take(&mut self.payments).into_values().collect();
        checkpoint.items_dropped = std::mem::take(&mut self.dropped);
    }
}

impl World {
    pub(crate) fn place_of(&self, id: PlayerId) -> Place {
        Place::Character(self.players[id].character().id)
    }

    /// Gives Zen that the caller moves a line of its own.
    pub(crate) fn book_payment(&mut self, (from, to): (Place, Place), zen: Zen, reason: &'static str) {
        if zen > Zen(0) {
            self.books.add(Payment { id: self.serials.issue(), from, to, amount: zen.0.into(), reason });
        }
    }

    /// Changes a player's purse by Zen that is made or spent, and tells the client nothing.
    pub(crate) fn book_zen(&mut self, id: PlayerId, total: Zen, reason: &'static str) {
        let own = self.place_of(id);
        let before = self.players[id].character().zen;
        if total == before {
            return;
        }
        self.players[id].hero.character.zen = total;
        let way = if total > before { (Place::Mint, own) } else { (own, Place::Mint) };
        self.book_in_hourly_sum(way, Zen(total.0.abs_diff(before.0)), reason);
    }

    /// Adds Zen that the caller moves to this hour's line for the same places and reason. A player can repeat such a
    /// payment at will, and a line for each would fill the disk.
    pub(crate) fn book_in_hourly_sum(&mut self, (from, to): (Place, Place), zen: Zen, reason: &'static str) {
        if zen == Zen(0) {
            return;
        }
        let hour = self.calendar.instant().as_second() / 3600;
        if std::mem::replace(&mut self.books.hour, hour) != hour {
            self.books.sums.clear();
        }
        let line = *self.books.sums.entry((from, to, reason)).or_insert_with(|| self.serials.issue());
        self.books.add(Payment { id: line, from, to, amount: zen.0.into(), reason });
    }
}
