//! What a world knows of all channels: who is online, and what plugins have sent.

use devias_protocol::Name;

use crate::kernel::{ChannelId, CharacterId};

/// A character that is online, on this channel or on another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Online {
    /// The character's id.
    pub character: CharacterId,
    /// The character's name, in its own letter case.
    pub name: Name,
    /// The channel that the character is on.
    pub channel: ChannelId,
}

/// What a plugin has [sent to every channel](crate::World::send_to_channels).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChannelMessage {
    /// The channel that has sent it, which may be this one.
    pub from: ChannelId,
    /// What it is about, such as `fishing/record`.
    pub topic: String,
    /// Any text, such as JSON. It may come from another version of the plugin.
    pub body: String,
}

impl ChannelMessage {
    /// The most bytes of a topic.
    pub const LONGEST_TOPIC: usize = 64;
    /// The most bytes of a body.
    pub const LARGEST_BODY: usize = 4096;
    /// The most messages of one topic that a channel can send in a second.
    pub const MOST_OF_A_TOPIC: usize = 50;
    /// The most messages of all topics that a channel can send in a second.
    pub const MOST_OF_A_CHANNEL: usize = 200;
}
