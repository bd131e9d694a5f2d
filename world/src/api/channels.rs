//! The server's other channels, and who is online on them.

use devias_protocol::Name;

use crate::actors::Online;
use crate::features::channel_messages::{self, NotSent};
use crate::features::{presence, relay};
use crate::kernel::{ChannelId, CharacterId, PlayerId};
use crate::plugins::World;

/// # Other channels
impl World {
    /// Returns the number of this channel.
    pub fn channel(&self) -> ChannelId {
        relay::own_channel(&self.cx)
    }

    /// Returns where a character is online, on any channel, or `None` if it is offline or is a hidden game master. What
    /// is known of another channel can be a few seconds old if that channel has crashed.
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

    /// Sends a message to the [hooks](crate::Registry::on_channel_message) of its topic on every channel. Begin the topic
    /// with your plugin's name, as in `fishing/record`. This channel hears it at the end of the step.
    ///
    /// It is not saved, and a channel that is down or cut off never gets it. So keep what must last in the
    /// [server's state](Self::set_server_value). If this step [waits for its checkpoint](Self::confirm_when_saved), the
    /// other channels get the message after that.
    ///
    /// Fails, and sends nothing, if it passes one of the limits of a [`ChannelMessage`](crate::ChannelMessage).
    pub fn send_to_channels(&mut self, topic: &str, body: impl Into<String>) -> Result<(), NotSent> {
        channel_messages::send(&mut self.cx, topic, body.into())
    }

    /// Returns how many more messages of this topic the channel can [send](Self::send_to_channels) in this second.
    pub fn channel_messages_left(&self, topic: &str) -> usize {
        channel_messages::messages_left(&self.cx, topic)
    }
}
