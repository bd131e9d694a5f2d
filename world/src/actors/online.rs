//! A character that is online somewhere on the server.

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
