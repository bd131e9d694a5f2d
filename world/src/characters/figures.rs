//! Keeping a player's derived figures, and its client's copy of them, up to date.

use devias_protocol::{Attribute, ServerMessage, Zen};

use super::{PlayerId, Pool};
use crate::{World, text};

impl World {
    /// Works the sheet out again, after a change of level, attributes or equipment.
    pub(crate) fn recalculate(&mut self, id: PlayerId) {
        let safe = self.is_in_safe_zone(id);
        let player = &mut self.players[id];
        player.sheet = player.hero.sheet(&self.data, safe);
        let mut maximum = player.maximum();
        for pool in Pool::ALL {
            let current = pool.of(&mut player.hero.character.vitals);
            *current = (*current).min(*pool.of(&mut maximum));
        }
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

    pub(crate) fn set_zen(&mut self, id: PlayerId, zen: Zen) {
        self.players[id].hero.character.zen = zen;
        // What is offered in a trade stays in the purse until the trade is done, but is shown as gone.
        let offered = self.players[id].trade.map_or(Zen(0), |side| side.zen);
        self.send(id, ServerMessage::ZenTotal(zen.checked_sub(offered).unwrap_or_default()));
    }

    pub(crate) fn has_attribute(&self, id: PlayerId, attribute: Attribute) -> bool {
        let class = self.data.classes.get(self.players[id].character().class);
        attribute != Attribute::Command || class.is_some_and(|class| class.has_command())
    }

    pub(crate) fn add_point(&mut self, id: PlayerId, attribute: Attribute) {
        let possible = self.has_attribute(id, attribute);
        let character = &mut self.players[id].hero.character;
        let value = &mut character.attributes[attribute as usize];
        let added = possible && character.points > 0 && *value < u16::MAX;
        if added {
            *value += 1;
            character.points -= 1;
            self.recalculate(id);
        }
        self.send(id, ServerMessage::PointAdded { attribute, added, maximum: self.players[id].maximum() });
        if added {
            self.send_vitals(id);
        } else {
            self.tell(id, text!("core.no_point_to_add"));
        }
    }
}
