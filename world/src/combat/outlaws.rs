//! What killing a player costs: a sentence, served by playing and by hunting monsters.

use std::time::Duration;

use devias_protocol::{ServerMessage, Standing};

use crate::maps::Entity;
use crate::{PlayerId, World};

impl World {
    /// One step for each murder that is not yet wholly served.
    pub fn standing(&self, id: PlayerId) -> Standing {
        let left = self.players.get(id).map_or(Duration::ZERO, |player| player.character().sentence);
        match left.as_millis().div_ceil(self.data.rules.pvp.sentence.as_millis()) {
            0 => Standing::Commoner,
            1 => Standing::Warned,
            2 => Standing::Outlaw,
            _ => Standing::Murderer,
        }
    }

    /// Past the warning: fair game for players and guards, and barred from events.
    pub fn is_outlaw(&self, id: PlayerId) -> bool {
        self.standing(id) >= Standing::Outlaw
    }

    pub(super) fn judge_kill(&mut self, killer: PlayerId, victim: PlayerId) {
        if !self.is_outlaw(victim) && !self.is_defending(killer, victim) {
            let sentence = self.players[killer].character().sentence;
            self.set_sentence(killer, sentence.saturating_add(self.data.rules.pvp.sentence));
        }
    }

    pub(crate) fn serve_sentence(&mut self, id: PlayerId, time: Duration) {
        let sentence = self.players[id].character().sentence;
        if !sentence.is_zero() {
            self.set_sentence(id, sentence.saturating_sub(time));
        }
    }

    fn set_sentence(&mut self, id: PlayerId, sentence: Duration) {
        let before = self.standing(id);
        self.players[id].hero.character.sentence = sentence;
        if self.standing(id) != before {
            let changed = ServerMessage::StandingChanged(self.players[id].object(), self.standing(id));
            self.show_all(Entity::Player(id), changed);
        }
    }
}
