//! The server's other channels, and who is online on them.

use devias_protocol::Name;

use crate::actors::Online;
use crate::features::{presence, relay};
use crate::kernel::{ChannelId, CharacterId, PlayerId};
use crate::plugins::World;

/// # Other channels
impl World {
    /// Returns the number of this channel.
    pub fn channel(&self) -> ChannelId {
        relay::own_channel(&self.cx)
    }

    /// Returns where a character is online, on any channel, or `None` if it is offline. What is known of another channel
    /// can be a few seconds old if that channel has crashed.
    pub fn online(&self, character: CharacterId) -> Option<Online> {
        presence::find(&self.cx, character)
    }

    /// Works like [`online`](Self::online) for a character's name, in any letter case.
    pub fn online_called(&self, name: Name) -> Option<Online> {
        presence::find_by_name(&self.cx, name)
    }

    /// Returns a character's player, or `None` if the character is not online on this channel.
    pub fn player_of_character(&self, character: CharacterId) -> Option<PlayerId> {
        presence::player_here(&self.cx, character)
    }
}
