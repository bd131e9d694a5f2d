//! What channels tell each other without saving it.
//!
//! A message reaches every other channel, in this process and in others, in the order in which its channel sent it. It
//! is lost if a channel is down, cut off or far behind. So it must never be the only record of anything that lasts.
//!
//! Between processes a message travels as JSON, and a process drops one that it cannot read. To change what a variant
//! means, give it a new name. A journal holds messages too, so serde's `untagged`, `flatten` and `skip_serializing_if`
//! must not be used here.

use devias_protocol::{ChatLine, GuildId, Name};
use serde::{Deserialize, Serialize};

use crate::kernel::CharacterId;
use crate::kernel::texts::Text;

/// One message from a channel to all others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum RelayMessage {
    /// Who is online on the sender's channel.
    Presence(PresenceNews),
    /// Something for a guild's members to read.
    Guild(GuildTalk),
}

impl RelayMessage {
    /// Returns the line that a player has typed, if the message carries one. A journal blots that line out, apart from
    /// the marks at its start, such as the `@` of guild chat. So whoever receives it may only pass it on.
    pub fn typed_line(&mut self) -> Option<&mut ChatLine> {
        match self {
            RelayMessage::Presence(_) => None,
            RelayMessage::Guild(GuildTalk::Chat { line, .. }) => Some(line),
            RelayMessage::Guild(GuildTalk::Line(..)) => None,
        }
    }

    /// Estimates the bytes that the message holds on the heap.
    pub(crate) fn heap_size(&self) -> usize {
        match self {
            RelayMessage::Presence(PresenceNews::Everyone(online)) => size_of_val(&online[..]),
            RelayMessage::Guild(GuildTalk::Line(_, text)) => text.heap_size(),
            _ => ChatLine::MAX,
        }
    }
}

/// What is said to a guild. Each channel shows it to the members who are online there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum GuildTalk {
    /// A member's line of chat.
    Chat {
        /// The guild of the member who speaks.
        guild: GuildId,
        /// Whether the guild's allies hear it too.
        to_alliance: bool,
        /// The name of the member who speaks.
        sender: Name,
        /// The line, with the `@` or `@@` by which clients colour it.
        line: ChatLine,
    },
    /// A plugin's line for the blue log.
    Line(GuildId, Text),
}

/// What a channel says of the characters that are online on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PresenceNews {
    /// A character has entered the world.
    Came(CharacterId, Name),
    /// A character has left the world, or has lost its connection.
    Went(CharacterId),
    /// These characters are online, and no others. The server gives its world an empty list in the name of a channel
    /// that has stopped or has fallen silent.
    Everyone(Vec<(CharacterId, Name)>),
    /// The sender may have missed some news, and asks for [`Everyone`](Self::Everyone).
    Wanted,
}
