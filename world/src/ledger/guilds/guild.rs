//! One guild and its members.

use devias_protocol::{Emblem, GuildId, GuildRank, Name};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::kernel::{AccountId, CharacterId};

/// A guild, as the database has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guild {
    /// The guild's number, which no other guild ever gets.
    pub id: GuildId,
    /// The guild's name. No other guild has it, in any case of its letters.
    pub name: Name,
    /// The picture that its members wear.
    pub emblem: Emblem,
    /// The line that its members are shown when they enter the world. It may be empty.
    pub notice: String,
    /// The points that the guild has won, in wars for example.
    pub score: u32,
    /// When the guild was founded, in whole seconds.
    pub founded: Timestamp,
    /// The guild that leads its alliance, which may be this one. It is `None` if the guild has no allies.
    pub alliance: Option<GuildId>,
    /// The guild's rival, whose rival it is in turn.
    pub rival: Option<GuildId>,
    /// The members by rank, and within a rank by the time of joining. There is one master, who comes first.
    pub members: Vec<GuildMember>,
}

/// A character in a guild.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuildMember {
    /// The character's id.
    pub character: CharacterId,
    /// The account that the character belongs to.
    pub account: AccountId,
    /// The character's name.
    pub name: Name,
    /// The character's place in the guild.
    pub rank: GuildRank,
    /// When the character joined, in whole seconds.
    pub joined: Timestamp,
}

impl Guild {
    /// The fewest characters of a new guild's name. Clients ask for as many.
    pub const SHORTEST_NAME: usize = 4;
    /// The highest score that clients show correctly. A guild's score stops here.
    pub const HIGHEST_SCORE: u32 = i32::MAX as u32;

    /// Returns whether a guild may take this name: four to eight ASCII letters and digits.
    pub fn is_valid_name(name: Name) -> bool {
        let name = name.as_str();
        (Self::SHORTEST_NAME..=GuildId::LONGEST_NAME).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }

    /// Returns the guild's master. It is `None` only if the database was damaged, which `devias audit` reports.
    pub fn master(&self) -> Option<&GuildMember> {
        self.members.first().filter(|first| first.rank == GuildRank::Master)
    }

    /// Returns this character's membership, or `None` if it is not in this guild.
    pub fn member(&self, character: CharacterId) -> Option<&GuildMember> {
        self.members.iter().find(|member| member.character == character)
    }

    /// Returns the member of this name. If none has exactly that name, the case of the letters does not count.
    pub fn member_called(&self, name: Name) -> Option<&GuildMember> {
        let exact = self.members.iter().find(|member| member.name == name);
        exact.or_else(|| self.members.iter().find(|member| member.name.lowercase() == name.lowercase()))
    }

    /// Returns this character's rank, or `None` if it is not in this guild.
    pub fn rank_of(&self, character: CharacterId) -> Option<GuildRank> {
        self.member(character).map(|member| member.rank)
    }

    /// Puts the members into the order that [`members`](Self::members) describes.
    pub fn sort_members(&mut self) {
        self.members.sort_by_key(|member| (std::cmp::Reverse(member.rank), member.joined, member.character));
    }
}
