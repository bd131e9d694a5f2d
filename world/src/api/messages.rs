//! Telling players something.

use devias_protocol::ServerMessage;

use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::plugins::World;

/// # Telling players
impl World {
    /// A line in the player's blue log.
    pub fn tell(&mut self, id: PlayerId, text: Text) {
        self.cx.tell(id, text);
    }

    /// As many lines as a story or a clue needs, since the log does not wrap.
    pub fn tell_at_length(&mut self, id: PlayerId, text: &Text) {
        self.cx.tell_at_length(id, text);
    }

    /// A golden notice in the middle of these players' screens.
    pub fn announce(&mut self, players: impl IntoIterator<Item = PlayerId>, text: Text) {
        self.cx.announce(players, text);
    }

    /// To one player's client.
    pub fn send(&mut self, id: PlayerId, message: ServerMessage) {
        self.cx.send(id, message);
    }

    /// The message is encoded once for all of them.
    pub fn send_to_each(&mut self, players: impl IntoIterator<Item = PlayerId>, message: ServerMessage) {
        self.cx.send_to_each(players, message);
    }
}
