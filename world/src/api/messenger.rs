//! Letters from plugins, and who is friends with whom.

use devias_protocol::Name;

use crate::features::messenger;
use crate::kernel::{CharacterId, PlayerId};
use crate::plugins::World;

/// # Friends and letters
impl World {
    /// Sends a letter to the character called `to`, whether it is online or not. The mailbox shows `sender` as its writer.
    ///
    /// The letter is saved together with all else that this step changes. It costs nothing, and it fits into a mailbox
    /// that is full for players, up to 255 letters. A title keeps 60 characters and a text 1,000. If there is no such
    /// character or no room, the letter is dropped with a warning in the log.
    ///
    /// Returns `false`, and sends nothing, if 1,000 letters of plugins are waiting to be saved.
    pub fn send_letter(&mut self, sender: Name, to: Name, title: &str, text: &str) -> bool {
        messenger::send_from_plugin(&mut self.cx, sender, to, title, text)
    }

    /// Returns the player's friends, online or not. They are read from the database just after the player has entered
    /// the world, so the list is still empty during [`Event::Entered`](crate::Event::Entered).
    pub fn friends_of(&self, id: PlayerId) -> impl Iterator<Item = (CharacterId, Name)> {
        messenger::friends_of(&self.cx, id).iter().map(|friend| (friend.character, friend.name))
    }

    /// Returns whether two players are friends.
    pub fn are_friends(&self, one: PlayerId, other: PlayerId) -> bool {
        let other = self.cx.players.get(other).map(|player| player.character().id);
        self.friends_of(one).any(|(friend, _)| Some(friend) == other)
    }
}
