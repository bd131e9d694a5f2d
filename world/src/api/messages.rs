//! Sending text and messages to players' game clients.
//!
//! Use [`tell`](crate::World::tell) or [`tell_at_length`](crate::World::tell_at_length) for the blue log, and
//! [`announce`](crate::World::announce) for a golden notice. [`send`](crate::World::send) and
//! [`send_to_each`](crate::World::send_to_each) send any other message.

use devias_protocol::ServerMessage;

use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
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

    /// Sends a message to one player's client. It does nothing if the player has left.
    pub fn send(&mut self, id: PlayerId, message: ServerMessage) {
        self.cx.send(id, message);
    }

    /// Sends the same message to the clients of several players. It is encoded only once for all of them.
    pub fn send_to_each(&mut self, players: impl IntoIterator<Item = PlayerId>, message: ServerMessage) {
        self.cx.send_to_each(players, message);
    }
}
