//! Keeping a client's copy of its master level and its tree up to date.

use devias_protocol::{Master, ServerMessage};

use super::context::Ctx;
use crate::data::experience::experience_for_master_level;
use crate::kernel::PlayerId;

impl Ctx {
    /// Returns the message with a player's master level, experience and points.
    pub(crate) fn master_sheet(&self, id: PlayerId) -> ServerMessage {
        let player = &self.players[id];
        let mastery = &player.character().mastery;
        ServerMessage::Master(Master::Sheet {
            level: mastery.level,
            experience: mastery.experience,
            next_level_at: experience_for_master_level(mastery.level.saturating_add(1)),
            points: mastery.points,
            maximum: player.maximum(),
        })
    }

    /// Returns the messages with a player's master level and its whole tree. Only a third class has any.
    pub(crate) fn mastery_messages(&self, id: PlayerId) -> Vec<ServerMessage> {
        let character = self.players[id].character();
        if !character.is_master(&self.data) {
            return Vec::new();
        }
        let learnt = self.data.master_tree.learnt(character.class, &character.mastery);
        let views = learnt.map(|(skill, place, level)| skill.view(place, level));
        vec![self.master_sheet(id), ServerMessage::Master(Master::Tree(views.collect()))]
    }

    /// Sends a player its master level and its whole tree, if it is of a third class.
    pub(crate) fn send_mastery(&mut self, id: PlayerId) {
        for message in self.mastery_messages(id) {
            self.send(id, message);
        }
    }
}
