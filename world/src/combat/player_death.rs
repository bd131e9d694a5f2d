//! A player's death and return.

use devias_protocol::{Direction, ServerMessage, Tile};

use super::Combatant;
use crate::characters::Presence;
use crate::maps::Entity;
use crate::{Event, InstanceId, Leaving, PlayerId, World};

impl World {
    pub(super) fn player_dies(&mut self, id: PlayerId, killer: Combatant) {
        let killer = self.body_of(killer).object;
        let delay = self.data.rules.respawn_delay;
        let player = &mut self.players[id];
        player.presence = Presence::Dead { revives: self.now + delay };
        player.body.stop();
        let killed = ServerMessage::Killed { victim: player.object(), killer };
        self.show_all(Entity::Player(id), killed);
        self.close_window(id);
        self.end_all_effects(id);
        self.after(delay, move |cx| cx.revive_if_due(id));
        if self.instances[self.players[id].instance()].session == self.players[id].session {
            self.leave_session(id, Leaving::Died);
        }
        self.notify(Event::PlayerDied(id));
    }

    pub(crate) fn revive_if_due(&mut self, id: PlayerId) {
        if self.players.get(id).is_some_and(|player| player.presence == Presence::Dead { revives: self.now })
        {
            self.revive(id);
        }
    }

    /// In the town of the map that it died on.
    pub(crate) fn revive(&mut self, id: PlayerId) {
        let gate = self.town_gate(id);
        let (instance, tile) = self.arrival_place(gate, None);
        self.respawn_at(id, instance, tile, self.data.maps.arrival(gate).facing);
    }

    pub(crate) fn respawn_at(&mut self, id: PlayerId, instance: InstanceId, at: Tile, facing: Direction) {
        self.depart(id, instance, at, facing);
        self.refill(id);
        let character = self.players[id].character();
        let (vitals, experience, zen) = (character.vitals, character.experience, character.zen);
        self.send(
            id,
            ServerMessage::Respawned {
                map: self.instances[instance].map,
                at,
                facing,
                vitals,
                experience,
                zen,
            },
        );
        // The client does not confirm a respawn.
        self.arrive(id);
    }
}
