//! What the kit's channel tells other channels, and pretending that they tell it something.

use devias_protocol::Name;

use super::Kit;
use crate::kernel::{ChannelId, CharacterId};
use crate::ledger::{PresenceNews, RelayMessage};
use crate::step::Input;

impl Kit {
    /// Makes a new kit another channel, before anyone has joined it. Its ids then differ from those of other channels'
    /// kits, apart from accounts'. Each kit still has a store of its own.
    pub fn as_channel(mut self, number: u8) -> Kit {
        self.settings.channel = ChannelId(number);
        self.store.runs = 1000 * i64::from(number);
        self.crash();
        self
    }

    /// Takes all that the channel has sent to the other channels since it was last taken. A new kit is channel 1.
    pub fn relayed(&mut self) -> Vec<RelayMessage> {
        std::mem::take(&mut self.relayed)
    }

    /// Gives the world a message, as if another channel had sent it.
    pub fn relay_from(&mut self, channel: u8, message: RelayMessage) {
        self.input(Input::Relay(ChannelId(channel), message));
    }

    /// Pretends that a plugin on another channel has [sent a message](crate::World::send_to_channels).
    pub fn message_from(&mut self, channel: u8, topic: &str, body: &str) {
        self.relay_from(channel, RelayMessage::FromPlugin { topic: topic.into(), body: body.into() });
    }

    /// Gives this world all that `other` has sent since that was last taken, in the name of the given channel.
    pub fn hear_from(&mut self, channel: u8, other: &mut Kit) {
        for message in other.relayed() {
            self.relay_from(channel, message);
        }
    }

    /// Pretends that a character has entered the world on another channel.
    pub fn come_online_on(&mut self, channel: u8, character: CharacterId, name: &str) {
        let name = Name::new(name).expect("a name");
        self.relay_from(channel, RelayMessage::Presence(PresenceNews::Came(character, name)));
    }

    /// Pretends that a character has left the world on another channel.
    pub fn go_offline_on(&mut self, channel: u8, character: CharacterId) {
        self.relay_from(channel, RelayMessage::Presence(PresenceNews::Went(character)));
    }
}
