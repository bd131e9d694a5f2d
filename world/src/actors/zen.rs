//! A player's Zen, and the ledger's lines for it.

use devias_protocol::{ServerMessage, Zen};

use super::context::Ctx;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Cause, Payment, Place};
use crate::text;

impl Ctx {
    /// Returns the place by which the ledger knows the player's purse.
    pub(crate) fn place_of(&self, id: PlayerId) -> Place {
        Place::Character(self.players[id].character().id)
    }

    /// Writes a line of its own in the ledger for Zen that the caller has moved.
    pub(crate) fn book_payment(&mut self, (from, to): (Place, Place), zen: Zen, reason: &'static str) {
        if zen > Zen(0) {
            self.books.add(Payment { id: self.serials.issue(), from, to, amount: zen.0.into(), reason });
        }
    }

    /// Writes a line as [`book_payment`](Self::book_payment) does, and ties it to the other lines of its deal.
    pub(crate) fn book_payment_for(&mut self, (from, to): (Place, Place), zen: Zen, cause: Cause) {
        if zen > Zen(0) {
            let reason = cause.reason.as_str();
            let payment = Payment { id: self.serials.issue(), from, to, amount: zen.0.into(), reason };
            self.books.add_with_cause(payment, cause);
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

    /// Takes a fee, or fails and takes nothing if the purse does not hold it. Do not call it for a player who is
    /// trading, since it could take Zen that is offered.
    pub(crate) fn charge_zen(&mut self, id: PlayerId, fee: Zen) -> Result<(), Text> {
        let left =
            self.players[id].character().zen.checked_sub(fee).ok_or(text!("core.zen_needed", zen = fee))?;
        if fee > Zen(0) {
            self.set_zen(id, left);
        }
        Ok(())
    }

    /// Sets the purse to what is left after a fee, and shows it. The ledger books the difference under "fees".
    pub(crate) fn set_zen(&mut self, id: PlayerId, zen: Zen) {
        self.set_zen_for(id, zen, "fees");
    }

    /// Sets the purse, and shows it. The ledger books the difference under `reason`.
    pub(crate) fn set_zen_for(&mut self, id: PlayerId, zen: Zen, reason: &'static str) {
        self.book_zen(id, zen, reason);
        self.show_zen(id);
    }

    /// Tells the client how much is in its purse.
    pub(crate) fn show_zen(&mut self, id: PlayerId) {
        let zen = self.players[id].character().zen;
        // What is offered in a trade stays in the purse until the trade is done, but is shown as gone.
        let offered = self.players[id].trade().map_or(Zen(0), |side| side.zen);
        self.send(id, ServerMessage::ZenTotal(zen.checked_sub(offered).unwrap_or_default()));
    }
}
