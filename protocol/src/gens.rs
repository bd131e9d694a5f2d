//! The `F8` packets of the Gens.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::wire::{C1, C2, Writer};
use crate::{Dialect, ObjectId};

const CODE: u8 = 0xF8;

/// One of the two rival families.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Family {
    Duprian = 1,
    Vanert = 2,
}

impl Family {
    pub const ALL: [Family; 2] = [Family::Duprian, Family::Vanert];

    /// Returns the name that clients show.
    pub fn name(self) -> &'static str {
        match self {
            Family::Duprian => "Duprian",
            Family::Vanert => "Vanert",
        }
    }

    /// Returns the other family.
    pub fn rival(self) -> Family {
        match self {
            Family::Duprian => Family::Vanert,
            Family::Vanert => Family::Duprian,
        }
    }

    fn byte(family: Option<Family>) -> u8 {
        family.map_or(0, |family| family as u8)
    }
}

/// What a client asks about the Gens. All but [`AskStanding`](Self::AskStanding) lock the steward's dialogue.
///
/// The family is that of the steward. The byte that should name it is left unwritten by MuMain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum GensRequest {
    Join,
    Leave,
    AskForReward,
    /// MuMain writes the family over the subcode, so that it sends the same bytes for both requests.
    JoinOrAskForReward,
    /// The B window has been opened.
    AskStanding,
}

impl GensRequest {
    /// Returns `None` if the subcode is none of these.
    pub(crate) fn with_subcode(subcode: u8, dialect: Dialect) -> Option<GensRequest> {
        Some(match subcode {
            0x01 | 0x02 if dialect == Dialect::Extended => Self::JoinOrAskForReward,
            0x01 => Self::Join,
            0x03 => Self::Leave,
            0x09 => Self::AskForReward,
            0x0B => Self::AskStanding,
            _ => return None,
        })
    }

    pub(crate) fn encode(self, out: &mut BytesMut) {
        let rest: &[u8] = match self {
            Self::Join | Self::JoinOrAskForReward => &[0x01, 0],
            Self::Leave => &[0x03],
            Self::AskForReward => &[0x09, 0],
            Self::AskStanding => &[0x0B],
        };
        Writer::new(out, C1, &[CODE]).push(rest);
    }
}

/// Why a player may not join a family. Each is a page of the steward's dialogue.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GensJoinRefusal {
    AlreadyJoined = 1,
    LeftOfLate = 2,
    /// The client's words name the level 50, whatever the server needs.
    LevelTooLow = 3,
    GuildOfOtherFamily = 4,
    InParty = 6,
}

/// What became of a request to leave.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GensLeaveResult {
    Left = 0,
    NotJoined = 1,
    OtherFamily = 3,
}

/// What became of a request for the ranking's reward.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GensRewardResult {
    Given = 0,
    OutOfSeason = 1,
    NotEarned = 2,
    AlreadyGiven = 4,
    OtherFamily = 5,
    NotJoined = 6,
}

/// Where a member stands in its family.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GensStanding {
    pub family: Family,
    /// From 1, Grand Duke, to [`GensStanding::LOWEST_RANK`], Private.
    pub rank: u8,
    /// The place in the family's ranking, from 1.
    pub place: Option<u32>,
    pub contribution: u32,
}

impl GensStanding {
    /// A client has a name and a mark for each rank up to this one.
    pub const LOWEST_RANK: u8 = 14;

    fn write(standing: Option<GensStanding>, packet: &mut Writer) {
        let fields = standing.map(|own| [own.place.unwrap_or(0), own.rank.into(), own.contribution]);
        for field in fields.unwrap_or_default() {
            packet.le32(field);
        }
    }
}

/// What a client is told about the Gens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GensNews {
    Joined(Result<Family, GensJoinRefusal>),
    Left(GensLeaveResult),
    Reward(GensRewardResult),
    /// Fills the B window. `lacking` is the contribution that the next rank needs in addition, or 0.
    Own {
        standing: Option<GensStanding>,
        lacking: u32,
    },
    /// The marks over these players. A client looks the ids up without a check, so all of them must be in its view.
    Marks(Vec<(ObjectId, Option<GensStanding>)>),
}

impl GensNews {
    pub(crate) fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::Joined(Ok(family)) => _ = Writer::new(out, C1, &[CODE, 0x02, 0, *family as u8]),
            Self::Joined(Err(refusal)) => _ = Writer::new(out, C1, &[CODE, 0x02, *refusal as u8, 0]),
            Self::Left(result) => _ = Writer::new(out, C1, &[CODE, 0x04, *result as u8]),
            Self::Reward(result) => _ = Writer::new(out, C1, &[CODE, 0x0A, *result as u8]),
            Self::Own { standing, lacking } => {
                let family = Family::byte(standing.map(|own| own.family));
                let mut packet = Writer::new(out, C1, &[CODE, 0x07, family]);
                GensStanding::write(*standing, packet.pad(8));
                packet.le32(*lacking);
            }
            Self::Marks(marks) => {
                for marks in marks.chunks(u8::MAX.into()) {
                    let mut packet = Writer::new(out, C2, &[CODE, 0x05, marks.len() as u8]);
                    for (id, standing) in marks {
                        packet.u8(Family::byte(standing.map(|own| own.family))).id(*id).u8(0);
                        // In a battle zone, MuMain draws nothing over a foe without any contribution.
                        let shown =
                            standing.map(|own| GensStanding { contribution: own.contribution.max(1), ..own });
                        GensStanding::write(shown, &mut packet);
                    }
                }
            }
        }
    }
}
