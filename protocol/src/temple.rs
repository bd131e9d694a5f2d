//! The `BF` packets of Illusion Temple. Clients pad these structures, and ids in them are little-endian.

use std::time::Duration;

use bytes::BytesMut;

use crate::server::whole_seconds;
use crate::wire::{C1, Reader, Writer};
use crate::{ClassId, ClientMessage, Dialect, MapId, Name, ObjectId, PacketCode, Tile};

const CODE: u8 = 0xBF;

/// What a client asks about Illusion Temple.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TempleRequest {
    /// The use of a ticket.
    AskWhen,
    /// The Enter button of Mirage's window, for one of the temples from 1 to 6.
    Enter { temple: u8 },
    /// The client uses no further skill of the temple until it is answered. `skill` is `None` for any other number.
    /// `target` is only the low byte of an id.
    Skill { skill: Option<TempleSkill>, target: u8 },
    /// The box with the result has been closed.
    ClaimPrize,
}

impl TempleRequest {
    /// The codes of these requests. MuMain asks for the time with 3, and other clients with 5.
    pub const CODES: [PacketCode; 5] = [
        PacketCode { code: 0x91, subcode: Some(3) },
        PacketCode { code: 0x91, subcode: Some(5) },
        PacketCode { code: CODE, subcode: Some(0x00) },
        PacketCode { code: CODE, subcode: Some(0x02) },
        PacketCode { code: CODE, subcode: Some(0x05) },
    ];

    /// Returns `None` for a packet that is too short, or is none of these.
    pub fn read(packet: &[u8]) -> Option<TempleRequest> {
        let fields = Reader(packet);
        let code = fields.code().ok()?;
        Some(match (code.code, code.subcode?) {
            (0x91, 3 | 5) => Self::AskWhen,
            (CODE, 0x00) => Self::Enter { temple: fields.u8(4).ok()? },
            (CODE, 0x02) => {
                let number = fields.be16(4).ok()?;
                let skill = TempleSkill::ALL.into_iter().find(|skill| *skill as u16 == number);
                Self::Skill { skill, target: fields.u8(6).ok()? }
            }
            (CODE, 0x05) => Self::ClaimPrize,
            _ => return None,
        })
    }
}

/// Makes the request as MuMain sends it.
impl From<TempleRequest> for ClientMessage {
    fn from(request: TempleRequest) -> ClientMessage {
        let packet = match request {
            TempleRequest::AskWhen => vec![C1, 5, 0x91, 3, 1],
            TempleRequest::Enter { temple } => vec![C1, 6, CODE, 0x00, temple, 0xFF],
            TempleRequest::Skill { skill, target } => {
                vec![C1, 8, CODE, 0x02, 0, skill.map_or(0, |skill| skill as u8), target, 3]
            }
            TempleRequest::ClaimPrize => vec![C1, 4, CODE, 0x05],
        };
        ClientMessage::Other { code: PacketCode { code: packet[2], subcode: Some(packet[3]) }, packet }
    }
}

/// The skills that everyone has in the temple, by their numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TempleSkill {
    Protection = 210,
    Restriction = 211,
    Pursuit = 212,
    ShieldBurn = 213,
}

impl TempleSkill {
    pub const ALL: [TempleSkill; 4] = [Self::Protection, Self::Restriction, Self::Pursuit, Self::ShieldBurn];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TempleTeam {
    Allies = 0,
    Illusion = 1,
}

impl TempleTeam {
    pub const BOTH: [TempleTeam; 2] = [Self::Allies, Self::Illusion];

    pub fn other(self) -> TempleTeam {
        if self == Self::Allies { Self::Illusion } else { Self::Allies }
    }

    /// Whether the client shows a victory for this team, given the points of both. That takes at least two.
    pub fn wins(self, points: [u8; 2]) -> bool {
        let own = points[self as usize];
        own >= 2 && own > points[self.other() as usize]
    }
}

/// Each closes the client's windows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TemplePhase {
    Waiting = 0,
    /// Opens the panel with the score, and resets it. No other phase does.
    Ready = 1,
    /// Lifts the barriers of the camps.
    Fight = 2,
    Over = 3,
}

/// Only the first closes the window.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TempleEntry {
    Entered = 0,
    /// The client shows nothing for this.
    Refused = 1,
    WrongLevel = 3,
    Full = 4,
    Outlaw = 7,
    Transformed = 8,
}

/// The clock, the score and the small map. The client does not count down by itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TempleState {
    pub left: Duration,
    pub carrier: Option<(ObjectId, Tile)>,
    /// Of the allies and of the other team. The client has digits up to 99.
    pub points: [u8; 2],
    pub own_team: TempleTeam,
    pub map: MapId,
    /// The reader's team. The client has room for five.
    pub mates: Vec<(ObjectId, Tile)>,
}

/// One line of the result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TempleRow {
    pub name: Name,
    pub team: TempleTeam,
    pub class: ClassId,
    pub experience: u32,
}

/// What a client is told of Illusion Temple.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Temple {
    /// Answers the use of a ticket. The client shows 255 minutes at most, and none as "now".
    OpensIn(Duration),
    /// How many wait in each temple, for Mirage's window.
    Waiting([u8; 6]),
    Entry(TempleEntry),
    Phase {
        temple: u8,
        phase: TemplePhase,
    },
    State(TempleState),
    SkillPoints(u8),
    /// The client ignores this unless it sees both players.
    SkillUsed {
        skill: TempleSkill,
        caster: ObjectId,
        target: ObjectId,
    },
    SkillRefused {
        caster: ObjectId,
    },
    /// The box at the end, which has room for ten rows.
    Outcome {
        points: [u8; 2],
        map: MapId,
        rows: Vec<TempleRow>,
    },
}

impl Temple {
    pub(crate) fn encode(&self, dialect: Dialect, out: &mut BytesMut) {
        match self {
            Self::OpensIn(wait) => {
                let minutes = u8::try_from(wait.as_millis().div_ceil(60_000)).unwrap_or(u8::MAX);
                Writer::new(out, C1, &[0x91, 5, minutes]).pad(7);
            }
            Self::Waiting(counts) => _ = Writer::new(out, C1, &[CODE, 0x03]).push(counts),
            Self::Entry(result) => _ = Writer::new(out, C1, &[CODE, 0x00, *result as u8]),
            Self::Phase { temple, phase } => _ = Writer::new(out, C1, &[CODE, 0x09, *temple, *phase as u8]),
            Self::State(state) => state.encode(out),
            Self::SkillPoints(points) => _ = Writer::new(out, C1, &[CODE, 0x06, *points]),
            Self::SkillUsed { skill, caster, target } => {
                Writer::new(out, C1, &[CODE, 0x02, 1])
                    .be16(*skill as u16)
                    .pad(8)
                    .le16(caster.0)
                    .le16(target.0);
            }
            Self::SkillRefused { caster } => {
                Writer::new(out, C1, &[CODE, 0x02, 0]).pad(8).le16(caster.0).le16(caster.0);
            }
            Self::Outcome { points, map, rows } => {
                let rows = &rows[..rows.len().min(10)];
                let mut packet = Writer::new(out, C1, &[CODE, 0x04, points[0], points[1], rows.len() as u8]);
                for row in rows {
                    let class = if dialect == Dialect::Classic { row.class.0 << 3 } else { row.class.0 };
                    let experience = row.experience.min(i32::MAX.unsigned_abs());
                    packet.name(row.name).push(&[map.0, row.team as u8, class, 0, 0, 0]).le32(experience);
                }
            }
        }
    }
}

impl TempleState {
    fn encode(&self, out: &mut BytesMut) {
        let (carrier, at) = self.carrier.map_or((u16::MAX, Tile::new(0, 0)), |(id, at)| (id.0, at));
        let mates = &self.mates[..self.mates.len().min(5)];
        let mut packet = Writer::new(out, C1, &[CODE, 0x01]);
        packet.le16(whole_seconds(self.left)).le16(carrier).tile(at).push(&self.points);
        packet.u8(self.own_team as u8).u8(mates.len() as u8);
        for (id, at) in mates {
            packet.le16(id.0).u8(self.map.0).tile(*at).u8(0);
        }
    }
}
