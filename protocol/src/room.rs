//! A chat room's own connection. Its requests use the game's ciphers, and its replies are plain.

use std::fmt;
use std::ops::RangeInclusive;

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::text::{MOST_PARTS, until_zero};
use crate::wire::{C1, C2, Malformed, Reader, Writer, xor3_in_place};
use crate::{Dialect, Name, PacketFormat, PrivateText};

/// The port at which clients look for every chat room. MuMain has no setting for it.
pub const ROOM_PORT: u16 = 55980;

/// The secret that lets one client into one room. It never prints, but it does serialize.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Ticket(pub u32);

impl Ticket {
    /// These have ten digits, signed or not. MuMain leaves rubbish in the field after a shorter number.
    pub const USABLE: RangeInclusive<u32> = 1_000_000_000..=i32::MAX as u32;
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Ticket(..)")
    }
}

/// What a client sends to a room.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RoomRequest {
    Enter { room: u16, ticket: Ticket },
    Say(PrivateText),
    Leave,
    KeepAlive,
}

impl RoomRequest {
    /// Reads a plain packet. Returns `None` for one that a room has no use for.
    pub fn decode(format: impl Into<PacketFormat>, packet: &[u8]) -> Result<Option<RoomRequest>, Malformed> {
        let p = Reader(packet);
        if p.u8(0)? != C1 {
            return Err(p.malformed());
        }
        Ok(Some(match p.code()?.code {
            0x00 => {
                let mut digits = p.array::<10>(6)?;
                xor3_in_place(&mut digits);
                let number = str::from_utf8(until_zero(&digits)).ok().and_then(|digits| digits.parse().ok());
                RoomRequest::Enter { room: p.le16(4)?, ticket: Ticket(number.ok_or_else(|| p.malformed())?) }
            }
            0x01 => RoomRequest::Leave,
            // Byte 3 is the sender's place, which the server knows better.
            0x04 => {
                let mut line = p.rest(5)?.get(..usize::from(p.u8(4)?)).ok_or_else(|| p.malformed())?.to_vec();
                xor3_in_place(&mut line);
                RoomRequest::Say(PrivateText::from_field(&line, format.into().code_page, PrivateText::line))
            }
            0x05 => RoomRequest::KeepAlive,
            _ => return Ok(None),
        }))
    }
}

/// Someone in a room. Lines name their speaker by its place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoomMember {
    pub place: u8,
    pub name: Name,
}

impl RoomMember {
    /// The most that a client can list.
    pub const MAX: usize = 30;
}

/// What a room tells a client.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RoomReply {
    Members(Vec<RoomMember>),
    Joined(RoomMember),
    Left(RoomMember),
    Said { place: u8, line: PrivateText },
}

impl RoomReply {
    /// Appends the reply's packets. A line that is too long for the client takes several.
    pub fn encode(&self, format: impl Into<PacketFormat>, out: &mut BytesMut) {
        let PacketFormat { dialect, code_page } = format.into();
        match self {
            Self::Members(members) => {
                let mut packet = Writer::new(out, C2, &[0x02, 0, 0, members.len() as u8, 0]);
                for member in members {
                    packet.u8(member.place).name(member.name);
                }
            }
            Self::Joined(member) => _ = Writer::new(out, C1, &[0x01, 0, member.place]).name(member.name),
            Self::Left(member) => _ = Writer::new(out, C1, &[0x01, 1, member.place]).name(member.name),
            Self::Said { place, line } => {
                let limit = if dialect == Dialect::Classic { 99 } else { PrivateText::LONGEST_LINE };
                let mut rest = line.as_str();
                for _ in 0..MOST_PARTS {
                    let (part, after) = code_page.encode_start(rest, limit);
                    let mut part = part.into_owned();
                    xor3_in_place(&mut part);
                    Writer::new(out, C1, &[0x04, *place, part.len() as u8]).push(&part);
                    if after.is_empty() {
                        break;
                    }
                    rest = after;
                }
            }
        }
    }
}
