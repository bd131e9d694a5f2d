//! The values that guilds' packets are made of.

use serde::{Deserialize, Serialize};

use crate::Name;
use crate::wire::{Malformed, Reader};

/// A guild's number. Clients remember a guild's name and emblem by it, so it is never given to another guild.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct GuildId(pub u32);

impl GuildId {
    /// The most characters that a guild's name can have in a packet.
    pub const LONGEST_NAME: usize = 8;
}

/// A guild's picture of 8 by 8 pixels, row by row from the top. Each byte holds two pixels, the left one in its high half.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Emblem(pub [u8; 32]);

impl Emblem {
    /// Returns the 64 pixels in reading order. Each is a colour of the client's palette, from 0 (transparent) to 15.
    pub fn pixels(&self) -> impl Iterator<Item = u8> {
        self.0.iter().flat_map(|pair| [pair >> 4, pair & 15])
    }
}

/// A member's place in its guild. A higher rank compares as greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub enum GuildRank {
    #[default]
    Member = 0,
    BattleMaster = 32,
    Assistant = 64,
    Master = 128,
}

impl GuildRank {
    pub const ALL: [GuildRank; 4] = [Self::Member, Self::BattleMaster, Self::Assistant, Self::Master];

    /// Returns the word that stands for the rank in the database and in scripts.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Member => "member",
            Self::BattleMaster => "battle_master",
            Self::Assistant => "assistant",
            Self::Master => "master",
        }
    }
}

/// What another guild is to one's own. Clients colour names by it, and let rivals strike each other with a plain click.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum GuildRelation {
    #[default]
    Neutral = 0,
    /// It is in the same alliance, and does not lead it.
    Ally = 1,
    Rival = 2,
    AllianceLeader = 4,
    /// An ally of one of the two guilds is the rival of the other, or of one of its allies.
    RivalsAlly = 8,
}

impl GuildRelation {
    /// Returns whether the two guilds' members may kill each other without blame.
    pub fn is_hostile(self) -> bool {
        matches!(self, Self::Rival | Self::RivalsAlly)
    }
}

/// What one guild master proposes to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Treaty {
    Ally,
    LeaveAlliance,
    BeginRivalry,
    EndRivalry,
}

impl Treaty {
    pub const ALL: [Treaty; 4] = [Self::Ally, Self::LeaveAlliance, Self::BeginRivalry, Self::EndRivalry];

    /// Returns the kind of relation, and then whether it begins or ends.
    pub(crate) fn bytes(self) -> [u8; 2] {
        match self {
            Self::Ally => [1, 1],
            Self::LeaveAlliance => [1, 2],
            Self::BeginRivalry => [2, 1],
            Self::EndRivalry => [2, 2],
        }
    }

    pub(crate) fn from_bytes(bytes: [u8; 2]) -> Option<Treaty> {
        Treaty::ALL.into_iter().find(|treaty| treaty.bytes() == bytes)
    }
}

/// Which of the client's buttons has asked for a rank. The answer repeats it, and the client picks its words by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Appointment {
    Appoint = 1,
    Change = 2,
    Dismiss = 3,
}

impl Appointment {
    pub(crate) const ALL: [Appointment; 3] = [Self::Appoint, Self::Change, Self::Dismiss];
}

/// Returns a guild's name as its field of eight bytes.
pub(crate) fn name_field(name: &Name) -> &[u8] {
    &name.field()[..GuildId::LONGEST_NAME]
}

/// Reads a guild's name from its field of eight bytes.
pub(crate) fn read_name(p: Reader, at: usize) -> Result<Name, Malformed> {
    p.array::<{ GuildId::LONGEST_NAME }>(at).map(|field| Name::from_field(&field))
}
