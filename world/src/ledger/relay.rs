//! What channels tell each other without saving it.
//!
//! A message reaches every other channel, in this process and in others, in the order in which its channel sent it. It
//! is lost if a channel is down, cut off or far behind. So it must never be the only record of anything that lasts.
//!
//! Between processes a message travels as JSON, and a process drops one that it cannot read. To change what a variant
//! means, give it a new name. A journal holds messages too, so serde's `untagged`, `flatten` and `skip_serializing_if`
//! must not be used here.

use devias_protocol::{ChatLine, Name};
use serde::{Deserialize, Serialize};

use crate::kernel::CharacterId;

/// One message from a channel to all others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum RelayMessage {
    /// Who is online on the sender's channel.
    Presence(PresenceNews),
}

impl RelayMessage {
    /// Returns the line that a player has typed, if the message carries one. A journal blots that line out, apart from
    /// the marks at its start, such as the `@` of guild chat. So whoever receives it may only pass it on.
    pub fn typed_line(&mut self) -> Option<&mut ChatLine> {
        match self {
            RelayMessage::Presence(_) => None,
        }
    }

    /// Estimates the bytes that the message holds on the heap.
    pub(crate) fn heap_size(&self) -> usize {
        match self {
            RelayMessage::Presence(PresenceNews::Everyone(online)) => size_of_val(&online[..]),
            _ => ChatLine::MAX,
        }
    }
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
