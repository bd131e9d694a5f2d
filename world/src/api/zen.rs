//! Taking Zen from a player, and giving it.

use devias_protocol::Zen;

use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::plugins::World;
use crate::text;

/// # Zen
impl World {
    /// Takes Zen from a player's purse. `reason` is the word under which the ledger books it, such as `warper`. The
    /// step's messages wait until it is saved, so give what was paid for in the same step.
    ///
    /// Fails, and takes nothing, if the player has too little, is trading or has left. The error is the text to show.
    pub fn charge_zen(&mut self, id: PlayerId, zen: Zen, reason: &'static str) -> Result<(), Text> {
        // Zen that is offered in a trade is still in the purse, and must be there when the trade ends.
        let player = self.cx.players.get(id).filter(|player| player.trade().is_none());
        let held = player.ok_or(text!("core.not_now"))?.character().zen;
        let left = held.checked_sub(zen).ok_or(text!("core.zen_needed", zen = zen))?;
        if zen > Zen(0) {
            self.cx.set_zen_for(id, left, reason);
            self.cx.confirm_when_saved();
        }
        Ok(())
    }

    /// Puts exactly this much Zen into a player's purse, at no rate. `reason` is the word under which the ledger books it.
    ///
    /// Fails, and gives nothing, if the purse cannot hold it, or if the player is trading or has left. Use
    /// [`send_goods`](Self::send_goods) then.
    pub fn give_zen(&mut self, id: PlayerId, zen: Zen, reason: &'static str) -> Result<(), Text> {
        let player = self.cx.players.get(id).filter(|player| player.trade().is_none());
        let total = player.and_then(|player| player.character().zen.checked_add(zen));
        let total = total.filter(|total| *total <= Zen::MAX).ok_or(text!("core.not_now"))?;
        if zen > Zen(0) {
            self.cx.set_zen_for(id, total, reason);
            self.cx.confirm_when_saved();
        }
        Ok(())
    }
}
