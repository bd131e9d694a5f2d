//! The client's effects that plugins show on a player or a monster.

use devias_protocol::{BuffId, ObjectId, ServerMessage};

/// Each effect is a message to everyone who comes into view.
const MOST_EFFECTS: usize = 16;

/// The effects on one player or monster, the oldest first.
#[derive(Debug, Clone, Default)]
pub(crate) struct Effects(Vec<BuffId>);

impl Effects {
    /// Adds an effect if there is room for it, or removes it. Returns whether that has changed anything.
    pub fn set(&mut self, effect: BuffId, on: bool) -> bool {
        match self.0.iter().position(|other| *other == effect) {
            None if on && self.0.len() < MOST_EFFECTS => self.0.push(effect),
            Some(place) if !on => _ = self.0.remove(place),
            _ => return false,
        }
        true
    }

    pub fn all(&self) -> &[BuffId] {
        &self.0
    }

    /// Returns the messages that show them to a client that has just been shown their bearer.
    pub fn messages(&self, id: ObjectId) -> impl Iterator<Item = ServerMessage> {
        self.0.iter().map(move |buff| ServerMessage::Buff { id, buff: *buff, on: true })
    }
}
