//! The windows of the Fortress of Imperial Guardian. The gaps are the padding of the client's structs.

use std::time::Duration;

use bytes::BytesMut;

use crate::wire::{C1, Malformed, Reader, Writer};

/// The answer to Jerint's Enter button. `Entered` also sets the timer's heading in each later zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FortressEntry {
    /// `day` runs from 1 for Monday, and `zone` from 1.
    Entered {
        day: u8,
        zone: u8,
        weather: Weather,
        left: Duration,
    },
    OpensIn(Duration),
    TicketMissing,
    Full,
    ZoneInProgress,
    PartyNeeded,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weather {
    Clear,
    Rain,
    Fog,
    Storm,
}

impl Weather {
    pub const ALL: [Weather; 4] = [Self::Clear, Self::Rain, Self::Fog, Self::Storm];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FortressPhase {
    Loot = 0,
    Standby = 1,
    Fight = 2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FortressOutcome {
    Failed,
    ZoneCleared,
    /// The figure is only printed; the experience itself is sent apart.
    Won {
        experience: u32,
    },
}

fn milliseconds(time: Duration) -> u32 {
    u32::try_from(time.as_millis()).unwrap_or(u32::MAX)
}

pub(super) fn read_time(packet: Reader) -> Result<Duration, Malformed> {
    Ok(Duration::from_millis(packet.le32(8)?.into()))
}

impl FortressEntry {
    pub(super) fn encode(self, out: &mut BytesMut) {
        let mut packet = Writer::new(out, C1, &[0xF7, 0x02]);
        match self {
            Self::Entered { day, zone, weather, left } => {
                packet.push(&[0, day, zone, weather as u8]).le32(milliseconds(left))
            }
            Self::OpensIn(wait) => packet.u8(1).pad(8).le32(milliseconds(wait)),
            Self::TicketMissing => packet.u8(2),
            Self::Full => packet.u8(3),
            Self::ZoneInProgress => packet.u8(4),
            Self::PartyNeeded => packet.u8(5),
        };
        packet.pad(12);
    }

    pub(super) fn decode(p: Reader) -> Result<FortressEntry, Malformed> {
        Ok(match p.u8(4)? {
            0 => {
                let weather = p.one_of(7, &Weather::ALL, |weather| weather as u8)?;
                Self::Entered { day: p.u8(5)?, zone: p.u8(6)?, weather, left: read_time(p)? }
            }
            1 => Self::OpensIn(read_time(p)?),
            2 => Self::TicketMissing,
            3 => Self::Full,
            4 => Self::ZoneInProgress,
            5 => Self::PartyNeeded,
            _ => return Err(p.malformed()),
        })
    }
}

impl FortressPhase {
    pub(super) const ALL: [FortressPhase; 3] = [Self::Loot, Self::Standby, Self::Fight];
}

pub(super) fn timer(phase: FortressPhase, left: Duration, monsters: u8, out: &mut BytesMut) {
    Writer::new(out, C1, &[0xF7, 0x04, phase as u8]).pad(8).le32(milliseconds(left)).u8(monsters).pad(16);
}

impl FortressOutcome {
    pub(super) fn encode(self, out: &mut BytesMut) {
        let (result, experience) = match self {
            Self::Failed => (0, 0),
            Self::ZoneCleared => (1, 0),
            Self::Won { experience } => (2, experience),
        };
        Writer::new(out, C1, &[0xF7, 0x06, result]).pad(8).le32(experience);
    }

    pub(super) fn decode(p: Reader) -> Result<FortressOutcome, Malformed> {
        match p.u8(4)? {
            0 => Ok(Self::Failed),
            1 => Ok(Self::ZoneCleared),
            2 => Ok(Self::Won { experience: p.le32(8)? }),
            _ => Err(p.malformed()),
        }
    }
}
