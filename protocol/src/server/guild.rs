//! What a client is told about guilds. Both dialects use the same packets.

use bytes::BytesMut;

use crate::guild::name_field;
use crate::wire::{C1, C2, Malformed, Reader, Writer};
use crate::{Appointment, Emblem, GuildId, GuildRank, GuildRelation, Name, ObjectId, Treaty};

/// A message about a guild, other than about a war.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GuildNews {
    /// Opens the Guild Master's window.
    FoundingOffered,
    /// Lets the player go on to the name and the emblem.
    EmblemAsked,
    Founded(FoundingResult),
    /// Says which guilds these players are in. Each must be in the client's view, or be its own character.
    Badges(Vec<GuildBadge>),
    /// Renews the relations of players whose badges the client already has.
    Relations(Vec<GuildBadge>),
    /// Takes the badge from a player in view.
    BadgeLost {
        id: ObjectId,
        was_master: bool,
    },
    Description(Box<GuildDescription>),
    /// Asks a guild master whether this player may join.
    Applicant(ObjectId),
    Applied(ApplicationResult),
    /// The list of the client's own guild, or `None` if it has none.
    Members(Option<Box<GuildList>>),
    Removed(RemovalResult),
    RankSet {
        appointment: Appointment,
        result: RankResult,
        name: Name,
    },
    Proposed {
        treaty: Treaty,
        by: ObjectId,
    },
    /// A client whose own id is `other` forgets its alliance's name if it has left that.
    TreatyAnswered {
        treaty: Treaty,
        result: TreatyResult,
        other: ObjectId,
    },
    /// The guilds of the client's alliance, with the leader first. It is empty if there is no alliance.
    Alliance(Vec<AlliedGuild>),
    AllyExpelled(bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FoundingResult {
    NameTaken = 0,
    /// Closes the Guild Master's window.
    Founded = 1,
    NameTooShort = 2,
    AlreadyInGuild = 3,
    NameHasSpace = 4,
    NameHasSymbol = 5,
    NameReserved = 6,
    /// Clients have no words for this one, so send the reason with it.
    Refused = 7,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ApplicationResult {
    Declined = 0,
    Accepted = 1,
    GuildFull = 2,
    PlayerLeft = 3,
    NotAMaster = 4,
    AlreadyInGuild = 5,
    Busy = 6,
    /// Clients name level 6 in their words for it.
    LevelTooLow = 7,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RemovalResult {
    WrongCode = 0,
    /// The client forgets its own guild.
    Left = 1,
    NotTheMaster = 2,
    Failed = 3,
    /// The client forgets its own guild.
    Disbanded = 4,
    /// The client has expelled someone else, and asks for the list again.
    Expelled = 5,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RankResult {
    Done = 1,
    NoGuild = 0x10,
    NotAllowed = 0x11,
    RankFull = 0x12,
    Invalid = 0x13,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TreatyResult {
    Failed = 0,
    Done = 1,
    NotAllowed = 0x11,
    AreAllies = 0x15,
    AreRivals = 0x16,
    HasAlliance = 0x17,
    HasRival = 0x18,
    NoAlliance = 0x19,
    NoRival = 0x1A,
    NotAllianceLeader = 0x1B,
    AllianceFull = 0x1E,
    Declined = 0x20,
}

/// What a client shows of a player's guild.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GuildBadge {
    pub id: ObjectId,
    pub guild: GuildId,
    pub rank: GuildRank,
    /// What the player's guild is to that of the client.
    pub relation: GuildRelation,
    /// The name of the guild that leads its alliance, or an empty name. Only [`GuildNews::Relations`] carries it.
    pub alliance: Name,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GuildDescription {
    pub id: GuildId,
    pub name: Name,
    /// The name of the guild that leads its alliance, or an empty name.
    pub alliance: Name,
    pub emblem: Emblem,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GuildList {
    pub score: u32,
    /// The rival's name, or an empty name.
    pub rival: Name,
    /// Clients take the first for the master.
    pub members: Vec<ListedMember>,
}

impl GuildList {
    /// The most members that a client can list.
    pub const MOST_MEMBERS: u8 = 80;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ListedMember {
    pub name: Name,
    pub rank: GuildRank,
    /// The channel's place in the list of servers, counted from 0, or `None` if the member is offline.
    pub server: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AlliedGuild {
    pub name: Name,
    pub emblem: Emblem,
    pub members: u8,
}

/// A list's count is one byte. This also keeps a packet far below the size of a client's buffer.
const BADGES_IN_A_PACKET: usize = 100;

impl GuildNews {
    pub(super) fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::Applicant(id) => _ = Writer::new(out, C1, &[0x50]).id(*id),
            Self::Applied(result) => _ = Writer::new(out, C1, &[0x51, *result as u8]),
            Self::Members(None) => _ = Writer::new(out, C2, &[0x52]).pad(24),
            Self::Members(Some(list)) => list.encode(out),
            Self::Removed(result) => _ = Writer::new(out, C1, &[0x53, *result as u8]),
            Self::FoundingOffered => _ = Writer::new(out, C1, &[0x54]),
            Self::EmblemAsked => _ = Writer::new(out, C1, &[0x55]),
            Self::Founded(result) => _ = Writer::new(out, C1, &[0x56, *result as u8, 0]),
            Self::BadgeLost { id, was_master } => {
                _ = Writer::new(out, C1, &[0x5D]).be16(id.flagged(*was_master))
            }
            Self::Badges(badges) => encode_badges(0x65, badges, out, |badge, packet| {
                packet.le32(badge.guild.0).push(&[badge.rank as u8, 0, badge.relation as u8]);
                packet.id(badge.id).push(&[0; 3]);
            }),
            Self::Description(guild) => {
                let mut packet = Writer::new(out, C1, &[0x66, 0]);
                packet.le32(guild.id.0).u8(0).push(name_field(&guild.alliance)).push(name_field(&guild.name));
                packet.push(&guild.emblem.0).pad(60);
            }
            // The gaps are those of the client's struct, which is not packed.
            Self::Relations(badges) => encode_badges(0x67, badges, out, |badge, packet| {
                packet.id(badge.id).push(&[0; 2]).le32(badge.guild.0).u8(badge.relation as u8);
                packet.push(name_field(&badge.alliance)).push(&[0; 3]);
            }),
            Self::RankSet { appointment, result, name } => {
                Writer::new(out, C1, &[0xE1, *appointment as u8, *result as u8]).name(*name);
            }
            Self::Proposed { treaty, by } => _ = Writer::new(out, C1, &[0xE5]).push(&treaty.bytes()).id(*by),
            Self::TreatyAnswered { treaty, result, other } => {
                Writer::new(out, C1, &[0xE6]).push(&treaty.bytes()).u8(*result as u8).id(*other);
            }
            Self::Alliance(guilds) => {
                let count = guilds.len() as u8;
                let mut packet = Writer::new(out, C2, &[0xE9, count, u8::from(count > 0), 0, count]);
                for guild in guilds {
                    packet.u8(guild.members).push(&guild.emblem.0).push(name_field(&guild.name));
                }
            }
            Self::AllyExpelled(done) => _ = Writer::new(out, C1, &[0xEB, 0x01, u8::from(*done), 2, 1]),
        }
    }

    /// Reads the packets that a bot acts on, which have the codes `50`, `51`, `54`, `56` and `65`.
    pub(super) fn decode(p: Reader) -> Result<GuildNews, Malformed> {
        use {ApplicationResult as A, FoundingResult as F, GuildRelation as R};
        Ok(match p.code()?.code {
            0x50 => Self::Applicant(p.id(3)?),
            0x51 => {
                let refusals = [A::GuildFull, A::PlayerLeft, A::NotAMaster, A::AlreadyInGuild, A::Busy];
                let all = [&[A::Declined, A::Accepted, A::LevelTooLow], &refusals[..]].concat();
                Self::Applied(p.one_of(3, &all, |result| result as u8)?)
            }
            0x54 => Self::FoundingOffered,
            0x56 => {
                let bad_names =
                    [F::NameTaken, F::NameTooShort, F::NameHasSpace, F::NameHasSymbol, F::NameReserved];
                let all = [&[F::Founded, F::AlreadyInGuild, F::Refused], &bad_names[..]].concat();
                Self::Founded(p.one_of(3, &all, |result| result as u8)?)
            }
            0x65 => {
                let relations = [R::Neutral, R::Ally, R::Rival, R::AllianceLeader, R::RivalsAlly];
                let badge = |at: usize| {
                    Ok(GuildBadge {
                        guild: GuildId(p.le32(at)?),
                        rank: p.one_of(at + 4, &GuildRank::ALL, |rank| rank as u8)?,
                        relation: p.one_of(at + 6, &relations, |relation| relation as u8)?,
                        id: p.id(at + 7)?,
                        alliance: Name::default(),
                    })
                };
                let entries = (0..usize::from(p.u8(4)?)).map(|entry| badge(5 + 12 * entry));
                Self::Badges(entries.collect::<Result<_, Malformed>>()?)
            }
            _ => return Err(p.malformed()),
        })
    }

    /// Estimates the bytes that the message holds on the heap.
    pub fn heap_size(&self) -> usize {
        match self {
            Self::Badges(badges) | Self::Relations(badges) => size_of_val(&badges[..]),
            Self::Description(_) => size_of::<GuildDescription>(),
            Self::Members(Some(list)) => size_of_val(&list.members[..]),
            Self::Alliance(guilds) => size_of_val(&guilds[..]),
            _ => 0,
        }
    }
}

fn encode_badges(code: u8, badges: &[GuildBadge], out: &mut BytesMut, entry: fn(&GuildBadge, &mut Writer)) {
    for badges in badges.chunks(BADGES_IN_A_PACKET) {
        let mut packet = Writer::new(out, C2, &[code, badges.len() as u8]);
        for badge in badges {
            entry(badge, &mut packet);
        }
    }
}

impl GuildList {
    fn encode(&self, out: &mut BytesMut) {
        const ONLINE: u8 = 0x80;
        const OFFLINE: u8 = 0x7F;
        let members = &self.members[..self.members.len().min(Self::MOST_MEMBERS.into())];
        let mut packet = Writer::new(out, C2, &[0x52, 1, members.len() as u8]);
        packet.pad(8).le32(self.score).u8(0).push(name_field(&self.rival)).pad(24);
        for member in members {
            let server = member.server.map_or([0xFF, OFFLINE], |server| [server, ONLINE | server]);
            packet.name(member.name).push(&server).u8(member.rank as u8);
        }
    }
}
