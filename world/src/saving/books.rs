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
    /// Where a dropped item lies until it is picked up or fades.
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
    /// The lines that sum up this hour's loot, shopping and fees.
    sums: BTreeMap<(Place, Place, &'static str), i64>,
    hour: i64,
}

impl Books {
    pub fn have_changed(&self) -> bool {
        !self.payments.is_empty()
    }

    pub fn note_dropped(&mut self, item: ItemId) {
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
        let (own, before) = (self.place_of(id), self.players[id].character().zen);
        if total == before {
            return;
        }
        self.players[id].hero.character.zen = total;
        let hour = self.calendar.instant().as_second() / 3600;
        if std::mem::replace(&mut self.books.hour, hour) != hour {
            self.books.sums.clear();
        }
        let (from, to) = if total > before { (Place::Mint, own) } else { (own, Place::Mint) };
        let line = *self.books.sums.entry((from, to, reason)).or_insert_with(|| self.serials.issue());
        self.books.add(Payment { id: line, from, to, amount: total.0.abs_diff(before.0).into(), reason });
    }
}
