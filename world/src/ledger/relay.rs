//! What channels tell each other without saving it.
//!
//! A message reaches every other channel, in this process and in others, in the order in which its channel sent it. It
//! is lost if a channel is down, cut off or far behind. So it must never be the only record of anything that lasts.
//!
//! Between processes a message travels as JSON, and a process drops one that it cannot read. To change what a variant
//! means, give it a new name. A journal holds messages too, so serde's `untagged`, `flatten` and `skip_serializing_if`
//! must not be used here.

use devias_protocol::{ChatLine, Family, GuildId, Name};
use serde::{Deserialize, Serialize};

use super::rooms::MessengerNews;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, ChannelId, CharacterId, Role};

/// One message from a channel to all others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum RelayMessage {
    /// Who is online on the sender's channel.
    Presence(PresenceNews),
    /// Something for a guild's members to read.
    Guild(GuildTalk),
    /// All about chat rooms.
    Messenger(MessengerNews),
    /// A line of Gens chat.
    GensChat {
        /// The family that hears it.
        family: Family,
        /// The name of the member who speaks.
        sender: Name,
        /// The line, with the `$` by which clients colour it.
        line: ChatLine,
    },
    /// A private line for a character on another channel.
    Whisper(Whisper),
    /// The receiver of this character's whisper had left when the line arrived.
    WhisperMissed(CharacterId),
    /// A line of `/post`, for everyone's log.
    Post(Text),
    /// A game master's golden notice, for everyone's screen.
    GoldenNotice(Text),
    /// A line for one character's log, on whichever channel it is.
    Tell(CharacterId, Text),
    /// A game master wants a character on another channel kicked.
    Kick(KickRequest),
    /// The account has been kicked, and no channel is to let it in for a minute.
    Barred(AccountId),
    /// What a plugin sends to every channel.
    FromPlugin {
        /// Which hooks hear it.
        topic: String,
        /// What they are given.
        body: String,
    },
}

impl RelayMessage {
    /// Returns the line that a player has typed, if the message carries one. A journal blots that line out, apart from
    /// the marks at its start, such as the `@` of guild chat. So whoever receives it may only pass it on.
    pub fn typed_line(&mut self) -> Option<&mut ChatLine> {
        match self {
            RelayMessage::Whisper(whisper) => Some(&mut whisper.line),
            // Posts and notices are public, and a journal keeps them.
            RelayMessage::Post(_) | RelayMessage::GoldenNotice(_) => None,
            RelayMessage::WhisperMissed(_) | RelayMessage::Tell(..) | RelayMessage::FromPlugin { .. } => None,
            RelayMessage::Kick(_) | RelayMessage::Barred(_) => None,
            RelayMessage::Presence(_) => None,
            RelayMessage::Guild(GuildTalk::Chat { line, .. }) => Some(line),
            RelayMessage::GensChat { line, .. } => Some(line),
            RelayMessage::Guild(GuildTalk::Line(..)) => None,
            // Its lines are longer, and plugins may read them. See `MessengerNews::blot`.
            RelayMessage::Messenger(_) => None,
        }
    }

    /// Estimates the bytes that the message holds on the heap.
    pub(crate) fn heap_size(&self) -> usize {
        match self {
            RelayMessage::Presence(PresenceNews::Everyone(online)) => size_of_val(&online[..]),
            RelayMessage::Guild(GuildTalk::Line(_, text)) => text.heap_size(),
            RelayMessage::FromPlugin { topic, body } => topic.len() + body.len(),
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

/// From whom a character hides that it is online. It hides from nobody when it enters the world.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hiding {
    /// Its player has turned chat off in the messenger.
    pub from_friends: bool,
    /// It is a game master who has said `/hide`.
    pub from_everyone: bool,
}

/// What a channel says of the characters that are online on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PresenceNews {
    /// A character has entered the world.
    Came(CharacterId, Name),
    /// A character has left the world, or has lost its connection.
    Went(CharacterId),
    /// A character that is online has begun or ended hiding.
    Hides(CharacterId, Hiding),
    /// These characters are online, and no others. The server gives its world an empty list in the name of a channel
    /// that has stopped or has fallen silent.
    Everyone(Vec<(CharacterId, Name, Hiding)>),
    /// The sender may have missed some news, and asks for [`Everyone`](Self::Everyone).
    Wanted,
}

/// A whisper on its way to another channel. The speaker's channel has already checked mutes and vetoes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Whisper {
    /// The character that whispers.
    pub speaker: CharacterId,
    /// The name of that character.
    pub speaker_name: Name,
    /// The character that is to hear the line.
    pub receiver: CharacterId,
    /// The channel on which the receiver was last seen. Only that one answers if it has left.
    pub channel: ChannelId,
    /// What is whispered.
    pub line: ChatLine,
}

/// A `/kick` on its way to the channel that has the character.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KickRequest {
    /// The channel that is to decide. With `None` the character is online nowhere, and a channel answers only if the
    /// character keeps an offline store there.
    pub channel: Option<ChannelId>,
    /// The name of the character to kick.
    pub name: Name,
    /// The game master's character, which is told the outcome.
    pub moderator: CharacterId,
    /// The game master's role. Only a character of a lesser role is kicked.
    pub moderator_role: Role,
}
