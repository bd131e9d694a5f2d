//! What plugins add to a player's looks: another shape, and effects. Both last until the player leaves its map.

use devias_protocol::{BuffId, MonsterKind, ServerMessage};

use super::context::Ctx;
use super::effects::Effects;
use super::notices::Notice;
use crate::kernel::PlayerId;
use crate::space::Entity;

/// One player's disguise and effects.
#[derive(Debug, Default)]
pub(crate) struct Looks {
    pub disguise: Option<MonsterKind>,
    pub effects: Effects,
}

impl Ctx {
    /// See [`World::set_disguise`](crate::World::set_disguise).
    pub(crate) fn set_disguise(&mut self, id: PlayerId, disguise: Option<MonsterKind>) {
        let Some(player) = self.players.get_mut(id) else { return };
        let shape = player.shape();
        player.looks.disguise = disguise;
        // A client that is loading its map may still know the old shape. A dead player gets a new body anyway.
        if player.shape() != shape && !player.is_dead() {
            self.show_shape(id);
        }
    }

    /// Draws a player anew, for itself and for all who see it.
    pub(crate) fn show_shape(&mut self, id: PlayerId) {
        for message in self.appearances(&[Entity::Player(id)], false) {
            self.show_all(Entity::Player(id), message);
        }
        let viewers = [&self.players[id].body.observers[..], &[id]].concat();
        self.notices.push_back(Notice::PlayersAppeared { viewers, seen: vec![id] });
    }

    /// See [`World::set_player_effect`](crate::World::set_player_effect).
    pub(crate) fn set_player_effect(&mut self, id: PlayerId, effect: BuffId, on: bool) {
        let Some(player) = self.players.get_mut(id) else { return };
        if !player.looks.effects.set(effect, on) {
            return;
        }
        let message = ServerMessage::Buff { id: player.object(), buff: effect, on };
        self.show_all(Entity::Player(id), message);
    }

    /// Returns the messages that show a player's effects to a client that has just been shown the player.
    pub(crate) fn effects_on(&self, id: PlayerId) -> Vec<ServerMessage> {
        let player = &self.players[id];
        player.looks.effects.messages(player.object()).collect()
    }

    /// Ends a player's disguise and effects.
    pub(crate) fn end_looks(&mut self, id: PlayerId) {
        for effect in self.players[id].looks.effects.all().to_owned() {
            self.set_player_effect(id, effect, false);
        }
        self.set_disguise(id, None);
    }
}
