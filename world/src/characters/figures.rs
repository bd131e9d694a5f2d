//! Keeping a player's derived figures, and its client's copy of them, up to date.

use devias_protocol::{ServerMessage, Zen};

use super::{PlayerId, Pool};
use crate::stats::Stat;
use crate::{Text, World, text};

impl World {
    /// Works the sheet out again, after a change of level, attributes or equipment.
    pub(crate) fn recalculate(&mut self, id: PlayerId) {
        let safe = self.is_in_safe_zone(id);
        let underwater = self.is_underwater(self.players[id].instance());
        let player = &mut self.players[id];
        player.sheet = player.hero.sheet(&self.data, safe, &player.buffs);
        if underwater {
            player.sheet.set(Stat::MOVEMENT_SPEED, player.sheet.get(Stat::SWIMMING_SPEED));
        }
        let mut maximum = player.maximum();
        for pool in Pool::ALL {
            let current = pool.of(&mut player.hero.character.vitals);
            *current = (*current).min(*pool.of(&mut maximum));
        }
        self.watch_gear(id);
    }

    pub(crate) fn refill(&mut self, id: PlayerId) {
        let player = &mut self.players[id];
        player.hero.character.vitals = player.maximum();
    }

    pub(crate) fn send_vitals(&mut self, id: PlayerId) {
        let player = &self.players[id];
        self.send(id, ServerMessage::Vitals { current: player.character().vitals, speeds: player.speeds() });
    }

    pub(crate) fn send_maxima_and_vitals(&mut self, id: PlayerId) {
        self.send(id, ServerMessage::MaximumVitals(self.players[id].maximum()));
        self.send_vitals(id);
    }

    /// Takes a fee, or nothing if the purse does not hold it. Not for a player who is trading.
    pub(crate) fn charge_zen(&mut self, id: PlayerId, fee: Zen) -> Result<(), Text> {
        let left =
            self.players[id].character().zen.checked_sub(fee).ok_or(text!("core.zen_needed", zen = fee))?;
        if fee > Zen(0) {
            self.set_zen(id, left);
        }
        Ok(())
    }

    /// What is left after a fee.
    pub(crate) fn set_zen(&mut self, id: PlayerId, zen: Zen) {
        self.set_zen_for(id, zen, "fees");
    }

    /// `reason` is what the ledger says of the difference.
    pub(crate) fn set_zen_for(&mut self, id: PlayerId, zen: Zen, reason: &'static str) {
        self.book_zen(id, zen, reason);
        self.show_zen(id);
    }

    pub(crate) fn show_zen(&mut self, id: PlayerId) {
        let zen = self.players[id].character().zen;
        // What is offered in a trade stays in the purse until the trade is done, but is shown as gone.
        let offered = self.players[id].trade().map_or(Zen(0), |side| side.zen);
        self.send(id, ServerMessage::ZenTotal(zen.checked_sub(offered).unwrap_or_default()));
    }
}
