//! A line that a player says.

use devias_protocol::{ChatLine, Family, GuildId, Name};

use super::channels::Online;
use crate::kernel::PlayerId;

/// A line of chat, as plugins see it. Commands other than `/post` are not chat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chat {
    /// The player who speaks.
    pub player: PlayerId,
    /// Who is to hear the line.
    pub audience: Audience,
    /// The character to whom a whisper goes, on any channel. It is `None` for every other line.
    pub receiver: Option<Online>,
    pub(crate) line: ChatLine,
}

impl Chat {
    /// Returns what the player says, without the `~`, `@`, `@@` or `$` that chose the audience, or the name of a command.
    pub fn words(&self) -> &str {
        let line = self.line.text();
        let mark = match self.audience {
            Audience::Party => "~",
            Audience::Guild(_) => "@",
            Audience::Alliance(_) => "@@",
            Audience::Gens(_) => "$",
            _ => "",
        };
        line.strip_prefix(mark).unwrap_or(line)
    }
}

/// Who hears a line of chat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Audience {
    /// Everyone who sees the speaker.
    Nearby,
    /// The speaker's party.
    Party,
    /// The speaker's guild, on every channel.
    Guild(GuildId),
    /// The speaker's guild and its allies, on every channel.
    Alliance(GuildId),
    /// The speaker's family of the Gens, on every channel.
    Gens(Family),
    /// The speaker's guild, which is to have the line as its notice.
    GuildNotice(GuildId),
    /// The one player to whom the line is whispered. If it is on another channel, the id is that of no player here, and
    /// only [`Chat::receiver`] says who it is.
    Whisper(PlayerId),
    /// The character of this name, in a letter. The title and the text come as several lines.
    Letter(Name),
    /// Those in one of the messenger's chat rooms. A long line comes in parts.
    Room,
    /// Everyone on every channel, by `/post`.
    Everyone,
    /// Everyone who sees the speaker's personal store, on the site too. The line is its title.
    StoreTitle,
}
