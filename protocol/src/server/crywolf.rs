//! Crywolf's state, its altars, its gauges and its results. The gaps are the padding of the client's structs.

use std::time::Duration;

use bytes::BytesMut;

use crate::wire::{C1, Reader, Writer};
use crate::{BuffId, ClassId, ClientMessage, Dialect, Name, ObjectId, PacketCode, Tile};

/// What a client is told of Crywolf.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Crywolf {
    /// Only for players in Crywolf. A client loads other terrain and light for whatever map it is on.
    State(Occupation, CrywolfPhase),
    /// The statue's shield in per cent, and the altars.
    Altars { shield: u8, altars: [Altar; Crywolf::ALTARS] },
    /// The answer to an elf who has asked for a contract with the altar at this index.
    Contract { accepted: bool, index: u8, altar: Altar },
    /// The time that is left of the battle. It must be sent at each multiple of [`Self::CLOCK_INTERVAL`], since the
    /// client works the seconds out by counting these messages.
    Clock(Duration),
    /// Balgass's life in per cent, of which 0 hides his bar, and the Dark Elves who are alive.
    Leaders { balgass: u8, dark_elves: u8 },
    /// A player's own result. The ranks go from 0 for D to 4 for S.
    Rank { rank: u8, experience: u32 },
    /// The best players, in their order. Send it after [`CrywolfPhase::Result`], which clears the list.
    Heroes(Vec<CrywolfHero>),
    /// The per cent that the mixing window adds to the chance of the tickets' recipes.
    MixBonus(u8),
    /// A Tanker's shot. The client draws it coming from the side that `from` is on.
    Shot { from: Tile, to: Tile },
}

/// Who holds the fortress.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Occupation {
    #[default]
    Peace = 0,
    Occupied = 1,
    War = 2,
}

/// How far the event has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum CrywolfPhase {
    #[default]
    Idle = 0,
    Notice = 1,
    /// The client plays a film, during which its player cannot act.
    Approach = 2,
    Ready = 3,
    Battle = 4,
    /// The client shows a victory or a defeat, as the occupation says.
    Result = 5,
    CleanUp = 6,
}

/// One altar, as the gauge shows it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Altar {
    pub state: AltarState,
    /// At most 15.
    pub attempts_left: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum AltarState {
    #[default]
    Free = 0,
    Contracted = 1,
    Attempting = 2,
    Spent = 3,
}

/// A line of the list of the best players.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CrywolfHero {
    pub name: Name,
    pub class: ClassId,
    pub score: u32,
}

impl AltarState {
    /// Returns the effect that makes an altar look like this.
    pub fn effect(self) -> BuffId {
        BuffId(match self {
            Self::Free => 21,
            Self::Spent => 22,
            Self::Contracted => 23,
            Self::Attempting => 24,
        })
    }
}

impl Altar {
    fn byte(self) -> u8 {
        ((self.state as u8) << 4) | self.attempts_left.min(15)
    }
}

impl Crywolf {
    /// The number of altars.
    pub const ALTARS: usize = 5;
    /// The most lines in the list of the best players.
    pub const HEROES: usize = 5;
    /// The number of ranks.
    pub const RANKS: usize = 5;
    /// The time from one [`Clock`](Self::Clock) to the next.
    pub const CLOCK_INTERVAL: Duration = Duration::from_secs(20);

    /// The effect that a client puts on its own elf when an altar has accepted her. She cannot act on any target until
    /// it is taken off, or until she walks.
    pub const CONTRACTED: BuffId = BuffId(26);

    /// A client asks for the state when it has come to Crywolf.
    pub const ASK_STATE: PacketCode = PacketCode { code: 0xBD, subcode: Some(0x00) };
    /// An elf asks an altar for a contract.
    pub const ASK_CONTRACT: PacketCode = PacketCode { code: 0xBD, subcode: Some(0x03) };
    /// A client asks for the bonus whenever a mixing window opens.
    pub const ASK_MIX_BONUS: PacketCode = PacketCode { code: 0xBD, subcode: Some(0x09) };

    /// Returns the altar that a packet of [`Self::ASK_CONTRACT`] names, or `None` if the packet is too short.
    pub fn altar_in(packet: &[u8]) -> Option<ObjectId> {
        Reader(packet).id(4).ok()
    }

    /// Returns the request for a contract with an altar, as MuMain sends it.
    pub fn ask_contract(altar: ObjectId) -> ClientMessage {
        let [high, low] = altar.0.to_be_bytes();
        ClientMessage::Other { code: Self::ASK_CONTRACT, packet: vec![0xC1, 6, 0xBD, 0x03, high, low] }
    }

    pub(super) fn encode(&self, dialect: Dialect, out: &mut BytesMut) {
        /// The client takes 317 off this field, and uses the rest as an index without checking it.
        const FIRST_ALTAR: u16 = 317;
        /// The client's fields have a sign.
        const MOST: u32 = i32::MAX as u32;
        let mut packet = Writer::new(out, C1, &[0xBD]);
        match self {
            Self::State(occupation, phase) => packet.push(&[0x00, *occupation as u8, *phase as u8]),
            Self::Altars { shield, altars } => {
                packet.u8(0x02).le32(u32::from(*shield)).push(&altars.map(Altar::byte)).pad(16)
            }
            Self::Contract { accepted, index, altar } => {
                let index = u16::from(*index).min(Self::ALTARS as u16 - 1);
                packet.push(&[0x03, u8::from(*accepted), altar.byte()]).be16(FIRST_ALTAR + index)
            }
            // A new minute starts the client's seconds at 60, so 15 minutes are sent as 14.
            Self::Clock(left) => {
                let minutes = left.as_secs().saturating_sub(1) / 60;
                packet.push(&[0x04, (minutes / 60).min(255) as u8, (minutes % 60) as u8])
            }
            Self::Leaders { balgass, dark_elves } => {
                packet.u8(0x05).le32(u32::from(*balgass)).u8(*dark_elves).pad(12)
            }
            Self::Rank { rank, experience } => {
                packet.push(&[0x07, (*rank).min(Self::RANKS as u8 - 1)]).pad(8).le32((*experience).min(MOST))
            }
            Self::Heroes(heroes) => {
                let heroes = &heroes[..heroes.len().min(Self::HEROES)];
                packet.push(&[0x08, heroes.len() as u8]);
                for (place, hero) in heroes.iter().enumerate() {
                    let class = if dialect == Dialect::Classic { hero.class.0 << 3 } else { hero.class.0 };
                    packet.u8(place as u8).name(hero.name).u8(0).le32(hero.score.min(MOST));
                    packet.push(&[class, 0, 0, 0]);
                }
                &mut packet
            }
            Self::MixBonus(percent) => packet.push(&[0x09, *percent]),
            Self::Shot { from, to } => packet.u8(0x0C).pad(6).tile(*from).tile(*to),
        };
    }
}
