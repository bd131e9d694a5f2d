//! The `AA` packets of duels, which are the same in both dialects.

use bytes::BytesMut;

use crate::wire::{C1, C3, Reader, Writer};
use crate::{BuffId, ClientMessage, Name, ObjectId, PacketCode};

const CODE: u8 = 0xAA;

/// What a client asks about duels.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DuelRequest {
    Challenge(ObjectId),
    /// The packet also has the challenger's id, but clients disagree on the order of its bytes.
    Answer {
        accepted: bool,
        challenger: Name,
    },
    Stop,
    /// A button of Titus's window. The rooms count from 0.
    Watch {
        room: u8,
    },
    StopWatching,
}

impl DuelRequest {
    /// Covers all of these requests.
    pub const CODE: PacketCode = PacketCode { code: CODE, subcode: None };

    /// Returns `None` for a packet that is too short, or is none of these.
    pub fn read(packet: &[u8]) -> Option<DuelRequest> {
        let fields = Reader(packet);
        let code = fields.code().ok().filter(|code| Self::CODE.covers(*code))?;
        Some(match code.subcode? {
            0x01 => Self::Challenge(fields.id(4).ok()?),
            0x02 => Self::Answer { accepted: fields.u8(4).ok()? != 0, challenger: fields.name(7).ok()? },
            0x03 => Self::Stop,
            0x07 => Self::Watch { room: fields.u8(4).ok()? },
            0x09 => Self::StopWatching,
            _ => return None,
        })
    }
}

impl From<DuelRequest> for ClientMessage {
    /// Makes the packet that a client sends. The fields that a server does not read are left empty.
    fn from(request: DuelRequest) -> ClientMessage {
        let mut packet = BytesMut::new();
        let mut writer = Writer::new(&mut packet, C3, &[CODE]);
        match request {
            DuelRequest::Challenge(opponent) => writer.u8(0x01).id(opponent).pad(16),
            DuelRequest::Answer { accepted, challenger } => {
                writer.push(&[0x02, accepted.into()]).pad(7).name(challenger)
            }
            DuelRequest::Stop => writer.u8(0x03),
            DuelRequest::Watch { room } => writer.push(&[0x07, room]),
            DuelRequest::StopWatching => writer.u8(0x09),
        };
        drop(writer);
        let code = PacketCode { code: CODE, subcode: packet.get(3).copied() };
        ClientMessage::Other { code, packet: packet.to_vec() }
    }
}

/// One of the two who fight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Duellist {
    pub id: ObjectId,
    pub name: Name,
}

/// What became of a challenge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DuelStart {
    /// Opens the window with the score, and lets the client strike its opponent.
    Begun = 0,
    /// MuMain shows nothing for this.
    Failed = 14,
    Declined = 15,
    NoRoom = 16,
    /// The client's words name the level 30, whatever the server needs.
    BelowLevel30 = 28,
    TooLittleZen = 30,
}

/// Why a client may not watch a room. Each shows a box.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WatchRefusal {
    NoDuel = 16,
    Full = 27,
}

/// A room with a duel, as Titus lists it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DuelRoom {
    pub names: [Name; 2],
    pub admits_spectators: bool,
}

/// What a client is told about duels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Duel {
    /// The result of a challenge, and the opponent.
    Start(DuelStart, Duellist),
    /// MuMain crashes unless it sees the challenger.
    Challenged(Duellist),
    /// Names the opponent. Nothing else closes the window with the score, or lets the client strike others again.
    Ended(Duellist),
    Score([ObjectId; 2], [u8; 2]),
    /// The spectators' bars, in percent.
    Bars {
        ids: [ObjectId; 2],
        health: [u8; 2],
        shield: [u8; 2],
    },
    Rooms([Option<DuelRoom>; Duel::ROOMS]),
    /// Tells a duellist or a spectator which room it is in, counted from 0.
    Entered {
        room: u8,
        duellists: [Duellist; 2],
    },
    WatchRefused(WatchRefusal),
    SpectatorCame(Name),
    SpectatorLeft(Name),
    Spectators(Vec<Name>),
    Won {
        winner: Name,
        loser: Name,
    },
}

impl Duel {
    /// How many rooms a client knows.
    pub const ROOMS: usize = 4;
    /// How many spectators a client can list.
    pub const MOST_SPECTATORS: u8 = 10;
    /// While its own character has this buff, a client shows the spectators' frame with its button to leave.
    pub const WATCHING: BuffId = BuffId(98);

    pub(crate) fn encode(&self, out: &mut BytesMut) {
        let mut packet = Writer::new(out, C1, &[CODE]);
        match self {
            Self::Start(result, other) => packet.push(&[0x01, *result as u8]).id(other.id).name(other.name),
            Self::Challenged(by) => packet.u8(0x02).id(by.id).name(by.name),
            Self::Ended(other) => packet.push(&[0x03, 0]).id(other.id).name(other.name),
            Self::Score([first, second], points) => packet.u8(0x04).id(*first).id(*second).push(points),
            Self::Bars { ids: [first, second], health, shield } => {
                packet.u8(0x05).id(*first).id(*second).push(health).push(shield)
            }
            Self::Rooms(rooms) => rooms.iter().fold(packet.u8(0x06), |packet, room| {
                let [first, second] = room.map(|room| room.names).unwrap_or_default();
                let is_open = room.is_some_and(|room| room.admits_spectators);
                packet.name(first).name(second).push(&[room.is_some().into(), is_open.into()])
            }),
            Self::Entered { room, duellists: [first, second] } => {
                packet.push(&[0x07, 0, *room]).name(first.name).name(second.name).id(first.id).id(second.id)
            }
            Self::WatchRefused(refusal) => packet.push(&[0x07, *refusal as u8]).pad(30),
            Self::SpectatorCame(name) => packet.u8(0x08).name(*name),
            Self::SpectatorLeft(name) => packet.u8(0x0A).name(*name),
            Self::Spectators(names) => {
                let names = &names[..names.len().min(Self::MOST_SPECTATORS.into())];
                packet.push(&[0x0B, names.len() as u8]);
                names.iter().fold(&mut packet, |packet, name| packet.name(*name)).pad(105)
            }
            Self::Won { winner, loser } => packet.u8(0x0C).name(*winner).name(*loser),
        };
    }
}
