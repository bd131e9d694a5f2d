//! Ending what a player has begun and what would go on by itself.

use crate::combat::Combatant;
use crate::{PlayerId, World};

impl World {
    /// Ends a charge, a combo and a swing without their effect. Sleep, death and travel do this.
    pub(crate) fn interrupt(&mut self, id: PlayerId) {
        let player = &mut self.players[id];
        player.charge = None;
        player.combo = None;
        player.swing = None;
    }

    /// Ends all that skills, potions and NPCs have left on a player or beside it.
    pub(crate) fn end_all_effects(&mut self, id: PlayerId) {
        self.interrupt(id);
        self.end_buffs(Combatant::Player(id), |_| true);
        self.dismiss_summon(id);
        self.players[id].foe = None;
    }
}
