//! The windows of Blood Castle and Devil Square, and the countdown that events share.

use std::time::Duration;

use bytes::BytesMut;

use crate::wire::{C1, Writer};
use crate::{ClientMessage, Name, NpcWindow, ObjectId, PacketCode, Zen};

/// An event whose window has a button for each level of its ticket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tournament {
    DevilSquare = 1,
    BloodCastle = 2,
}

impl Tournament {
    pub fn window(self) -> NpcWindow {
        match self {
            Self::DevilSquare => NpcWindow::DevilSquare,
            Self::BloodCastle => NpcWindow::BloodCastle,
        }
    }

    /// Of the window's buttons.
    pub fn entry_code(self) -> PacketCode {
        PacketCode { code: if self == Self::DevilSquare { 0x90 } else { 0x9A }, subcode: None }
    }

    /// Of using a ticket, which asks when the event opens.
    pub fn question_code(self) -> PacketCode {
        PacketCode { code: 0x91, subcode: Some(self as u8) }
    }

    /// Devil Square's buttons count from 0.
    fn first_button(self) -> u8 {
        u8::from(self == Self::BloodCastle)
    }

    /// The ticket level that a button asks for. The slot beside it is unreliable.
    pub fn level_asked_for(self, packet: &[u8]) -> Option<u8> {
        packet.get(3)?.checked_add(1 - self.first_button())
    }

    /// What a client sends for the button of this level.
    pub fn entry_request(self, level: u8, slot: u8) -> ClientMessage {
        let code = self.entry_code().code;
        let button = level.saturating_sub(1) + self.first_button();
        ClientMessage::Other {
            code: PacketCode { code, subcode: Some(button) },
            packet: vec![C1, 5, code, button, slot],
        }
    }
}

/// Closes the window, and shows a box for all but the first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TournamentEntry {
    Entered = 0,
    WrongTicket = 1,
    NotOpen = 2,
    LevelTooHigh = 3,
    LevelTooLow = 4,
    Full = 5,
    Outlaw = 6,
}

pub(super) fn entry(of: Tournament, entry: TournamentEntry, out: &mut BytesMut) {
    // Blood Castle's 6 is a daily limit.
    let result =
        if (of, entry) == (Tournament::BloodCastle, TournamentEntry::Outlaw) { 7 } else { entry as u8 };
    Writer::new(out, C1, &[of.entry_code().code, result]);
}

pub(super) fn opening(of: Tournament, wait: Duration, out: &mut BytesMut) {
    let minutes = wait.as_millis().div_ceil(60_000).min(u8::MAX.into()) as u8;
    Writer::new(out, C1, &[0x91, of as u8, minutes]).pad(7);
}

/// A line that counts the last 30 seconds to something. Each shows only on its event's maps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Countdown {
    SquareBegins = 0,
    SquareEntryCloses = 1,
    SquareEnds = 2,
    CastleEntryCloses = 3,
    CastleBegins = 4,
    CastleEnds = 5,
    CastleShuts = 6,
    ChaosEntryCloses = 10,
    ChaosBegins = 11,
    ChaosEnds = 12,
    ChaosShuts = 13,
    /// 14 would count to the closing of the door, but the client ignores it on the temples' maps.
    TempleBegins = 15,
    DoppelgangerEntryCloses = 16,
    DoppelgangerBegins = 17,
    IceWalkerLeaves = 18,
    DoppelgangerEnds = 19,
    /// Takes one of Doppelganger's away.
    Cleared = 255,
}

impl Countdown {
    pub const LENGTH: Duration = Duration::from_secs(30);
}

/// Blood Castle's clock and tally. The client does not count down by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CastleState {
    pub phase: CastlePhase,
    pub left: Duration,
    pub kills: u16,
    pub kills_needed: u16,
    /// Who has the Archangel's weapon on its back, with the item's level.
    pub bearer: Option<(ObjectId, u8)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CastlePhase {
    /// Sent once.
    Begins = 0,
    BeforeGate = 1,
    Over = 2,
    /// Sent once.
    BridgeFalls = 3,
    BeyondGate = 4,
}

impl CastleState {
    pub(super) fn encode(&self, out: &mut BytesMut) {
        let (bearer, weapon) =
            self.bearer.map_or((u16::MAX, u8::MAX), |(id, level)| (id.0, level.min(2) + 1));
        Writer::new(out, C1, &[0x9B, self.phase as u8])
            .le16(super::whole_seconds(self.left))
            .le16(self.kills_needed)
            .le16(self.kills)
            .le16(bearer)
            .u8(weapon);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ScoreRow {
    pub name: Name,
    pub points: i32,
    pub experience: u32,
    pub zen: Zen,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ScoreTable {
    Castle {
        won: bool,
        own: ScoreRow,
    },
    /// `rank` counts from 1. The client has room for the best ten.
    Square {
        rank: u8,
        ranked: Vec<ScoreRow>,
    },
}

impl ScoreTable {
    pub(super) fn encode(&self, out: &mut BytesMut) {
        let (head, rows) = match self {
            Self::Castle { won, own } => ([u8::from(*won), u8::MAX], std::slice::from_ref(own)),
            Self::Square { rank, ranked } => {
                let best = &ranked[..ranked.len().min(10)];
                ([*rank, best.len() as u8], best)
            }
        };
        let mut packet = Writer::new(out, C1, &[0x93, head[0], head[1]]);
        for row in rows {
            packet
                .name(row.name)
                .push(&[0, 0])
                .push(&row.points.to_le_bytes())
                .le32(row.experience)
                .le32(row.zen.0);
        }
    }
}
