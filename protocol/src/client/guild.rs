//! What a client asks about guilds. Both dialects use the same packets.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::guild::{name_field, read_name};
use crate::wire::{C1, Malformed, Reader, Writer};
use crate::{Appointment, Emblem, GuildId, GuildRank, Name, ObjectId, Password, Treaty};

/// A request about a guild, other than for a war.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum GuildAction {
    /// The player goes on from the first page of the Guild Master's window, or closes it.
    AnswerGuildMaster {
        goes_on: bool,
    },
    Found {
        name: Name,
        emblem: Emblem,
    },
    CancelFounding,
    /// Asks for the name and the emblem of a guild that the client has not seen before.
    Describe(GuildId),
    /// Asks this guild master to be let in.
    Apply(ObjectId),
    AnswerApplicant {
        applicant: ObjectId,
        accepted: bool,
    },
    ListMembers,
    /// Expels a member. With the player's own name it leaves the guild, or disbands it if the player is its master.
    Remove {
        name: Name,
        code: Password,
    },
    SetRank {
        appointment: Appointment,
        rank: GuildRank,
        name: Name,
    },
    /// `to` is the other guild's master. To leave an alliance, the player names itself.
    Propose {
        treaty: Treaty,
        to: ObjectId,
    },
    AnswerTreaty {
        treaty: Treaty,
        proposer: ObjectId,
        accepted: bool,
    },
    ListAlliance,
    /// Puts the guild of this name out of the alliance.
    ExpelAlly(Name),
}

impl GuildAction {
    /// Reads a packet that has one of the codes `50` to `55`, `57`, `66`, `E1`, `E5`, `E6`, `E9` and `EB 01`. Returns
    /// `None` if it names a rank or a treaty that does not exist.
    pub(super) fn decode(p: Reader) -> Result<Option<GuildAction>, Malformed> {
        Ok(Some(match p.code()?.code {
            0x50 => Self::Apply(p.id(3)?),
            0x51 => Self::AnswerApplicant { accepted: p.u8(3)? != 0, applicant: p.id(4)? },
            0x52 => Self::ListMembers,
            0x53 => Self::Remove { name: p.name(3)?, code: Password::from_field(p.rest(13)?) },
            0x54 => Self::AnswerGuildMaster { goes_on: p.u8(3)? != 0 },
            0x55 => Self::Found { name: read_name(p, 4)?, emblem: Emblem(p.array(12)?) },
            0x57 => Self::CancelFounding,
            0x66 => Self::Describe(GuildId(p.le32(4)?)),
            0xE1 => {
                let name = p.name(5)?;
                let appointment = p.one_of(3, &Appointment::ALL, |appointment| appointment as u8);
                let rank = p.one_of(4, &GuildRank::ALL, |rank| rank as u8);
                let (Ok(appointment), Ok(rank)) = (appointment, rank) else { return Ok(None) };
                Self::SetRank { appointment, rank, name }
            }
            0xE5 => {
                let Some(treaty) = Treaty::from_bytes(p.array(3)?) else { return Ok(None) };
                Self::Propose { treaty, to: p.id(5)? }
            }
            0xE6 => {
                let Some(treaty) = Treaty::from_bytes(p.array(3)?) else { return Ok(None) };
                Self::AnswerTreaty { treaty, accepted: p.u8(5)? != 0, proposer: p.id(6)? }
            }
            0xE9 => Self::ListAlliance,
            0xEB => Self::ExpelAlly(read_name(p, 4)?),
            _ => return Ok(None),
        }))
    }

    pub(super) fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::Apply(master) => _ = Writer::new(out, C1, &[0x50]).id(*master),
            Self::AnswerApplicant { applicant, accepted } => {
                Writer::new(out, C1, &[0x51, u8::from(*accepted)]).id(*applicant);
            }
            Self::ListMembers => _ = Writer::new(out, C1, &[0x52]),
            Self::Remove { name, code } => {
                _ = Writer::new(out, C1, &[0x53]).name(*name).text(code.as_bytes())
            }
            Self::AnswerGuildMaster { goes_on } => _ = Writer::new(out, C1, &[0x54, u8::from(*goes_on)]),
            Self::Found { name, emblem } => {
                Writer::new(out, C1, &[0x55, 0]).push(name_field(name)).push(&emblem.0);
            }
            Self::CancelFounding => _ = Writer::new(out, C1, &[0x57]),
            Self::Describe(guild) => _ = Writer::new(out, C1, &[0x66, 0]).le32(guild.0),
            Self::SetRank { appointment, rank, name } => {
                Writer::new(out, C1, &[0xE1, *appointment as u8, *rank as u8]).name(*name);
            }
            Self::Propose { treaty, to } => _ = Writer::new(out, C1, &[0xE5]).push(&treaty.bytes()).id(*to),
            Self::AnswerTreaty { treaty, proposer, accepted } => {
                Writer::new(out, C1, &[0xE6]).push(&treaty.bytes()).u8(u8::from(*accepted)).id(*proposer);
            }
            Self::ListAlliance => _ = Writer::new(out, C1, &[0xE9]),
            Self::ExpelAlly(name) => _ = Writer::new(out, C1, &[0xEB, 0x01]).push(name_field(name)),
        }
    }
}
