//! Which players may fight each other, and who began it.

use crate::CharacterId;
use crate::feature_state::FeatureState;
use crate::feature_state::SideTable;
use crate::{Attempt, Moment, PlayerId, Text, World, text};
use std::collections::BTreeMap;

/// Whom each player may kill in self-defence, and until when.
#[derive(Default)]
pub(crate) struct Assailants(SideTable<PlayerId, BTreeMap<CharacterId, Moment>>);

impl FeatureState for Assailants {}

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
        let assailants = self.features.get::<Assailants>().0.get(id);
        let until = assailants.and_then(|assailants| assailants.get(&self.players[other].character().id));
        until.is_some_and(|until| self.now < *until)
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
        let assailants = self.features.get_mut::<Assailants>().0.entry(victim);
        assailants.retain(|_, until| now < *until);
        assailants.insert(character, now + self.data.rules.pvp.self_defence);
    }
}
