//! Which players may fight each other, and who began it.

use crate::{Attempt, Moment, Player, PlayerId, Text, World, text};

impl Player {
    fn may_defend_against(&self, other: &Player, now: Moment) -> bool {
        self.assailants.get(&other.character().id).is_some_and(|until| now < *until)
    }
}

impl World {
    pub(crate) fn check_pvp(&self, id: PlayerId, victim: PlayerId) -> Result<(), Text> {
        let (rules, player, other) = (&self.data.rules.pvp, &self.players[id], &self.players[victim]);
        let instance = &self.instances[player.instance()];
        if !rules.enabled
            || instance.session.is_some()
            || self.data.maps.get(instance.map).is_some_and(|map| map.peaceful)
        {
            return Err(text!("core.no_pvp_here"));
        }
        if player.level().min(other.level()) < rules.min_level {
            return Err(text!("core.pvp_level", level = rules.min_level));
        }
        if player.party.is_some() && player.party == other.party {
            return Err(text!("core.pvp_party"));
        }
        self.check_vetoes(Attempt::Attack { player: id, victim })
    }

    /// Whether the other has attacked this player of late.
    pub(crate) fn is_defending(&self, id: PlayerId, other: PlayerId) -> bool {
        self.players[id].may_defend_against(&self.players[other], self.now)
    }

    /// The victim may now fight back without blame, unless it began the fight or is an outlaw.
    pub(crate) fn note_assault(&mut self, attacker: PlayerId, victim: PlayerId) {
        if self.is_defending(attacker, victim) || self.is_outlaw(victim) {
            return;
        }
        if !self.is_defending(victim, attacker) {
            let [name, other] = [attacker, victim].map(|id| self.players[id].name());
            for side in [attacker, victim] {
                self.tell(side, text!("core.self_defence", attacker = name, victim = other));
            }
        }
        let (now, character) = (self.now, self.players[attacker].character().id);
        let assailants = &mut self.players[victim].assailants;
        assailants.retain(|_, until| now < *until);
        assailants.insert(character, now + self.data.rules.pvp.self_defence);
    }
}
