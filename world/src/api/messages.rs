//! Sending text and messages to players' game clients.
//!
//! Use [`tell`](crate::World::tell) or [`tell_at_length`](crate::World::tell_at_length) for the blue log, and
//! [`announce`](crate::World::announce) for a golden notice. [`send`](crate::World::send) and
//! [`send_to_each`](crate::World::send_to_each) send any other message.

use devias_protocol::ServerMessage;

use crate::features::publishing;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Topic;
use crate::plugins::World;

/// # Telling players
impl World {
    /// Writes one line in the player's blue log. The log does not wrap a long line.
    pub fn tell(&mut self, id: PlayerId, text: Text) {
        self.cx.tell(id, text);
    }

    /// Writes a long text, such as a story or a clue, in the player's blue log. It is split into as many lines as it
    /// needs.
    pub fn tell_at_length(&mut self, id: PlayerId, text: &Text) {
        self.cx.tell_at_length(id, text);
    }

    /// Shows a golden notice in the middle of these players' screens.
    pub fn announce(&mut self, players: impl IntoIterator<Item = PlayerId>, text: Text) {
        self.cx.announce(players, text);
    }

    /// Tells the owner's webhooks that want this topic. No player in the game sees it.
    ///
    /// It leaves once this step is saved, and is shown as plain words. If there are several channels, it says which one
    /// it comes from. Of more than 100 texts between two checkpoints the rest is dropped. A replay sends nothing.
    pub fn publish(&mut self, topic: Topic, text: Text) {
        publishing::publish(&mut self.cx, topic, text);
    }

    /// Works like [`publish`](Self::publish), for something that happens on every channel at the same time. Of all texts
    /// that name one `occasion` within 30 seconds, a webhook gets only the first.
    pub fn publish_once(&mut self, topic: Topic, occasion: &str, text: Text) {
        publishing::publish_once(&mut self.cx, topic, occasion, text);
    }

    /// Sends a message to one player's client. It does nothing if the player has left.
    pub fn send(&mut self, id: PlayerId, message: ServerMessage) {
        self.cx.send(id, message);
    }

    /// Sends the same message to the clients of several players. It is encoded only once for all of them.
    pub fn send_to_each(&mut self, players: impl IntoIterator<Item = PlayerId>, message: ServerMessage) {
        self.cx.send_to_each(players, message);
    }
}
