//! What can be asked of the guilds, and why it can be refused.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use devias_protocol::{ChatLine, Emblem, GuildId, GuildRank, Name};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::data::guilds::GuildLimits;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId};
use crate::ledger::{FeeRefund, Sanction};
use crate::text;

/// A change to the guilds, and who asks for it.
#[derive(Debug, Clone, PartialEq)]
pub struct GuildRequest {
    /// The character that asks, whose rank must allow the change. `None` is an admin or a plugin, who needs no rank.
    pub by: Option<CharacterId>,
    /// What is to change.
    pub change: GuildChange,
    /// The limits in the asking channel's seed data.
    pub limits: GuildLimits,
    /// What the store writes if it refuses, because the same checkpoint takes a fee.
    pub refund: Option<Box<FeeRefund>>,
}

impl GuildRequest {
    /// Returns a request that needs no rank, and is limited only by what clients can show.
    pub fn by_admin(change: GuildChange) -> GuildRequest {
        GuildRequest { by: None, change, limits: GuildLimits::WIDEST, refund: None }
    }
}

/// The guild that a request has changed, or why it has changed nothing.
pub type GuildAnswer = Result<GuildId, GuildRefusal>;

/// One change to the guilds. Unless it says otherwise, a player must be the guild's master to ask for it.
#[derive(Debug, Clone, PartialEq)]
pub enum GuildChange {
    /// Founds a guild with this name and emblem. The character must have no guild, and becomes its master.
    Found(CharacterId, Name, Emblem),
    /// Adds a guild of another server. It is for admins only.
    Import(Box<ImportedGuild>),
    /// Lets a character that has no guild into this one.
    Admit(GuildId, CharacterId),
    /// Takes a character out of its guild, which any member but the master may ask for itself.
    ///
    /// Only an admin can remove a master. The guild then passes to the member of the highest rank who has been in it
    /// longest, and is disbanded if nobody is left.
    Remove(CharacterId),
    /// Gives a member any rank but the master's.
    SetRank(CharacterId, GuildRank),
    /// Makes this member the master of its guild. The old master becomes an ordinary member.
    HandOver(CharacterId),
    /// Passes this master's guild on as `Remove` does, but keeps the character in it. It is for admins only, and changes
    /// nothing if all other members are banned.
    StepDown(CharacterId),
    /// Replaces the notice, which an assistant may do too. An empty line removes it.
    SetNotice(GuildId, ChatLine),
    /// Replaces the emblem.
    SetEmblem(GuildId, Emblem),
    /// Gives the guild another name.
    Rename(GuildId, Name),
    /// Adds to the score, which stays between 0 and [`Guild::HIGHEST_SCORE`](super::Guild::HIGHEST_SCORE).
    AddScore(GuildId, i64),
    /// Ends the guild, with its rivalry and its part in an alliance.
    Disband(GuildId),
    /// Takes the second guild into the alliance of the first, which must lead it or have no allies yet.
    Ally(GuildId, GuildId),
    /// Takes a guild out of its alliance, which the leader's master may ask for too. The alliance ends if its leader
    /// leaves or is left alone.
    LeaveAlliance(GuildId),
    /// Makes two guilds each other's rival. A player must be the master of the first.
    BeginRivalry(GuildId, GuildId),
    /// Ends the rivalry of this guild and its rival.
    EndRivalry(GuildId),
}

/// A guild as another server had it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ImportedGuild {
    /// The name, which may be any one to eight ASCII characters other than spaces.
    pub name: Name,
    /// The emblem.
    pub emblem: Emblem,
    /// The notice. What a line of chat cannot hold is dropped.
    pub notice: String,
    /// The score.
    pub score: u32,
    /// The members. Those who are gone, banned without end or in a guild already are left out, as are the lowest ranks
    /// of more than 80. The one of the highest rank becomes the master.
    pub members: Vec<(CharacterId, GuildRank)>,
}

/// What a store must read before it can decide a change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GuildSubjects {
    /// The guilds that the change names.
    pub guilds: Vec<GuildId>,
    /// The characters that the change names. Their guilds count too.
    pub characters: Vec<CharacterId>,
    /// The name that the change would take. The guild that has it counts too.
    pub name: Option<Name>,
    /// Whether the allies of those guilds count too, and the rivals of all these.
    pub with_relations: bool,
}

impl GuildChange {
    /// A master who is banned for longer than this steps down, since its guild could admit nobody meanwhile.
    pub const LONGEST_ABSENCE: Duration = Duration::from_hours(7 * 24);

    /// Returns what a new ban of its account does to a character's place in its guild, if anything.
    pub fn for_ban(character: CharacterId, ban: &Sanction, now: Timestamp) -> Option<GuildChange> {
        match ban.left_at(now)?.length {
            None => Some(GuildChange::Remove(character)),
            Some(length) => (length > Self::LONGEST_ABSENCE).then_some(GuildChange::StepDown(character)),
        }
    }

    /// Returns what the rules will look at.
    pub fn subjects(&self) -> GuildSubjects {
        use GuildChange::*;
        let mut subjects = GuildSubjects::default();
        match self {
            Found(founder, name, _) => {
                subjects.characters.push(*founder);
                subjects.name = Some(*name);
            }
            Import(guild) => {
                subjects.characters.extend(guild.members.iter().map(|(character, _)| *character));
                subjects.name = Some(guild.name);
            }
            Admit(guild, character) => {
                subjects.guilds.push(*guild);
                subjects.characters.push(*character);
            }
            Remove(member) | SetRank(member, _) | HandOver(member) | StepDown(member) => {
                subjects.characters.push(*member);
            }
            Rename(guild, name) => {
                subjects.guilds.push(*guild);
                subjects.name = Some(*name);
            }
            SetNotice(guild, _) | SetEmblem(guild, _) | AddScore(guild, _) => subjects.guilds.push(*guild),
            Disband(guild) | LeaveAlliance(guild) | EndRivalry(guild) => subjects.guilds.push(*guild),
            Ally(one, other) | BeginRivalry(one, other) => subjects.guilds.extend([*one, *other]),
        }
        subjects.with_relations = matches!(
            self,
            Remove(_) | Disband(_) | Ally(..) | LeaveAlliance(_) | BeginRivalry(..) | EndRivalry(_)
        );
        subjects
    }
}

/// What the rules need to know besides the guilds.
#[derive(Debug, Clone, Default)]
pub struct GuildFacts {
    /// The present time.
    pub now: Timestamp,
    /// The id that a new guild gets.
    pub next_id: GuildId,
    /// The account and the name of each character that the change names, unless it is deleted or banned without end.
    pub characters: BTreeMap<CharacterId, (AccountId, Name)>,
    /// The accounts that are banned now, among the members of those characters' guilds.
    pub banned: BTreeSet<AccountId>,
}

/// Why the guilds were left as they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GuildRefusal {
    /// The guild has been disbanded, or has never existed.
    NoSuchGuild,
    /// The rank of the character that asks does not allow it.
    NotAllowed,
    /// The name is not four to eight letters and digits.
    BadName,
    /// Another guild has the name.
    NameTaken,
    /// The character is deleted or banned.
    CharacterUnavailable,
    /// The character is in a guild already.
    AlreadyInGuild,
    /// The character is in no guild.
    NotAMember,
    /// The guild has as many members as it may have.
    GuildFull,
    /// As many members have that rank as may have it.
    RankFull,
    /// The master's rank changes only when the guild is handed over.
    MasterNeeded,
    /// The two guilds are one, or are in one alliance.
    AreAllies,
    /// The two guilds, or their allies, are rivals.
    AreRivals,
    /// The guild that would join is in an alliance already.
    HasAlliance,
    /// One of the guilds has a rival already.
    HasRival,
    /// The guild is not in an alliance.
    NoAlliance,
    /// The guild has no rival.
    NoRival,
    /// Only the guild that leads an alliance takes others into it.
    NotAllianceLeader,
    /// The alliance has as many guilds as it may have.
    AllianceFull,
    /// The character's last request has no answer yet, it asks too often, or the store is behind. Only a channel gives this refusal.
    Busy,
}

impl GuildRefusal {
    /// Returns the reason in words, for a player or an admin.
    pub fn text(self) -> Text {
        match self {
            Self::NoSuchGuild => text!("guilds.no_such_guild"),
            Self::NotAllowed => text!("guilds.not_allowed"),
            Self::BadName => text!("guilds.bad_name"),
            Self::NameTaken => text!("guilds.name_taken"),
            Self::CharacterUnavailable => text!("guilds.character_unavailable"),
            Self::AlreadyInGuild => text!("guilds.already_in_guild"),
            Self::NotAMember => text!("guilds.not_a_member"),
            Self::GuildFull => text!("guilds.guild_full"),
            Self::RankFull => text!("guilds.rank_full"),
            Self::MasterNeeded => text!("guilds.master_needed"),
            Self::AreAllies => text!("guilds.are_allies"),
            Self::AreRivals => text!("guilds.are_rivals"),
            Self::HasAlliance => text!("guilds.has_alliance"),
            Self::HasRival => text!("guilds.has_rival"),
            Self::NoAlliance => text!("guilds.no_alliance"),
            Self::NoRival => text!("guilds.no_rival"),
            Self::NotAllianceLeader => text!("guilds.not_alliance_leader"),
            Self::AllianceFull => text!("guilds.alliance_full"),
            Self::Busy => text!("guilds.busy"),
        }
    }
}
