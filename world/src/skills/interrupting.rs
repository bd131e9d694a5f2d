//! Ending what a player has begun and what would go on by itself.

use crate::combat::Combatant;
use crate::plugins::Notice;
use crate::{PlayerId, World};

impl World {
    /// Ends a charge, a combo and a swing without their effect. Sleep, death and travel do this.
    pub(crate) fn interrupt(&mut self, id: PlayerId) {
        self.notices.push_back(Notice::Interrupted(id));
    }

    /// Answers [`Notice::Interrupted`].
    pub(crate) fn end_casting(&mut self, id: PlayerId) {
        if self.players.get(id).is_some() {
            let caster = self.caster(id);
            caster.charge = None;
            caster.combo = None;
            caster.swing = None;
        }
    }

    /// Ends all that skills, potions and NPCs have left on a player or beside it.
    pub(crate) fn end_all_effects(&mut self, id: PlayerId) {
        self.interrupt(id);
        self.end_buffs(Combatant::Player(id), |_| true);
        self.dismiss_summon(id);
        self.set_foe(id, None);
    }
}
