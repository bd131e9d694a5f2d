//! A line that a player says.

use devias_protocol::ChatLine;

use crate::kernel::PlayerId;

/// A line of chat, as plugins see it. Commands other than `/post` are not chat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chat {
    /// The player who speaks.
    pub player: PlayerId,
    /// Who is to hear the line.
    pub audience: Audience,
    pub(crate) line: ChatLine,
}

impl Chat {
    /// Returns what the player says, without the `~` of a party's line or the name of `/post`.
    pub fn words(&self) -> &str {
        let line = self.line.text();
        if self.audience == Audience::Party { line.strip_prefix('~').unwrap_or(line) } else { line }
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
    /// The one player to whom the line is whispered.
    Whisper(PlayerId),
    /// The whole channel, by `/post`.
    Everyone,
}
