//! Lugard's window and the gauge of Doppelganger. The gaps are the padding of the client's structs.

use std::time::Duration;

use bytes::BytesMut;

use crate::wire::{C1, Writer};
use crate::{MapId, ObjectId};

/// A place on the gauge, from 0 where the monsters start to [`CIRCLE`](Self::CIRCLE).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct GaugePosition(pub u8);

impl GaugePosition {
    /// What the players defend.
    pub const CIRCLE: GaugePosition = GaugePosition(22);
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Doppelganger {
    Entry(DoppelgangerEntry),
    /// Where the leading monster is.
    Front(GaugePosition),
    /// `Playing` opens the gauge and resets it, so it is sent once.
    Phase(DoppelgangerPhase),
    IceWalker(Option<GaugePosition>),
    /// The client does not count down by itself. Players who are left out disappear from the gauge.
    Clock {
        left: Duration,
        map: MapId,
        players: Vec<(ObjectId, GaugePosition)>,
    },
    Outcome(DoppelgangerOutcome),
    Through {
        count: u8,
        limit: u8,
    },
}

/// The answer to Lugard's Enter button. All but the first disable it until the window opens again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DoppelgangerEntry {
    Entered = 0,
    /// Without a message.
    Refused = 1,
    HasBegun = 2,
    Outlaw = 3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DoppelgangerPhase {
    Waiting = 0,
    Preparing = 1,
    Playing = 2,
    Over = 3,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DoppelgangerOutcome {
    Defended = 0,
    /// This player alone.
    Failed = 1,
    Overrun = 2,
}

impl Doppelganger {
    /// As many as fit into a packet.
    const MOST_PLAYERS: usize = 61;

    pub(super) fn encode(&self, out: &mut BytesMut) {
        let mut packet = Writer::new(out, C1, &[0xBF]);
        match self {
            Self::Entry(entry) => packet.push(&[0x0E, *entry as u8]),
            Self::Front(position) => packet.push(&[0x0F, position.0]),
            Self::Phase(phase) => packet.push(&[0x10, *phase as u8]),
            Self::IceWalker(at) => packet.push(&[0x11, u8::from(at.is_none()), at.unwrap_or_default().0]),
            Self::Clock { left, map, players } => {
                let players = &players[..players.len().min(Self::MOST_PLAYERS)];
                packet.u8(0x12).le16(super::whole_seconds(*left)).u8(players.len() as u8).pad(8);
                players.iter().fold(&mut packet, |packet, (id, at)| packet.le16(id.0).push(&[map.0, at.0]))
            }
            Self::Outcome(outcome) => packet.push(&[0x13, *outcome as u8]).pad(12),
            Self::Through { count, limit } => packet.push(&[0x14, *limit, *count]),
        };
    }
}
