//! The packets of guild war and Battle Soccer.

use std::time::Duration;

use bytes::BytesMut;

use crate::guild::name_field;
use crate::server::whole_seconds;
use crate::wire::{C1, Writer};
use crate::{ClientMessage, Dialect, Name, PacketCode};

/// A guild master's answer to a declaration of war.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct WarAnswer {
    pub accepted: bool,
}

impl WarAnswer {
    pub const CODE: PacketCode = PacketCode { code: 0x61, subcode: None };

    /// Returns `None` for a packet that is too short, or is no such answer.
    pub fn read(packet: &[u8]) -> Option<WarAnswer> {
        let code = PacketCode::of(packet).filter(|code| Self::CODE.covers(*code))?;
        Some(WarAnswer { accepted: code.subcode? != 0 })
    }
}

impl From<WarAnswer> for ClientMessage {
    fn from(answer: WarAnswer) -> ClientMessage {
        let code = PacketCode { subcode: Some(answer.accepted.into()), ..WarAnswer::CODE };
        ClientMessage::Other { code, packet: vec![C1, 4, code.code, answer.accepted.into()] }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WarKind {
    /// Meanwhile a client does not let its player strike monsters.
    War = 0,
    Soccer = 1,
}

/// What became of a declaration of war. The client has a line for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Declaration {
    NoSuchGuild = 0,
    Sent = 1,
    MasterIsAway = 2,
    NotInGuild = 3,
    NotNow = 4,
    NotMaster = 5,
    Declined = 6,
}

/// How a war has ended for the receiver's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WarResult {
    Lost = 0,
    Won = 1,
    EnemyMasterLeft = 2,
    OwnMasterLeft = 3,
    EnemyDisbanded = 4,
    OwnDisbanded = 5,
    Tie = 6,
}

/// What a client is told about a war. The names are those of guilds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum War {
    Declared(Declaration),
    Challenged {
        by: Name,
        kind: WarKind,
    },
    /// From now on the client strikes the members of that guild, and no other player.
    Begun {
        enemy: Name,
        kind: WarKind,
        team: u8,
    },
    Ended {
        enemy: Name,
        result: WarResult,
    },
    Score {
        own: u8,
        enemy: u8,
    },
    /// The client does not count down by itself, and MuMain shows no time of 11 minutes or more.
    Clock(Duration),
    /// Shows a bystander both teams' points, with a firework. `None` hides them.
    Scoreboard(Option<[(Name, u8); 2]>),
}

impl War {
    /// A first team with this many points hides the scoreboard.
    const NO_SCOREBOARD: u8 = 255;

    pub(crate) fn encode(&self, dialect: Dialect, out: &mut BytesMut) {
        let mut packet = Writer::new(out, C1, &[]);
        match self {
            Self::Declared(result) => packet.push(&[0x60, *result as u8]),
            Self::Challenged { by, kind } => packet.u8(0x61).push(name_field(by)).u8(*kind as u8),
            Self::Begun { enemy, kind, team } => {
                packet.u8(0x62).push(name_field(enemy)).push(&[*kind as u8, *team])
            }
            Self::Ended { enemy, result } => packet.push(&[0x63, *result as u8]).push(name_field(enemy)),
            Self::Score { own, enemy } => packet.push(&[0x64, *own, *enemy, 0]),
            Self::Clock(left) => match dialect {
                Dialect::Classic => packet.push(&[0xF3, 0x22]).le16(whole_seconds(*left)),
                // MuMain first reads a kind of match and a byte of padding.
                Dialect::Extended => packet.push(&[0xF3, 0x22, 1, 0]).le16(whole_seconds(*left)),
            },
            Self::Scoreboard(teams) => {
                let teams = teams.unwrap_or([(Name::default(), Self::NO_SCOREBOARD); 2]);
                packet.push(&[0xF3, 0x23]);
                teams
                    .iter()
                    .fold(&mut packet, |packet, (name, points)| packet.push(name_field(name)).u8(*points))
            }
        };
    }
}
