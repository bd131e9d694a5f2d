//! Packets as bytes: framing, ciphers, and reading and writing fields.

mod codec;
mod fields;
mod modulus;
mod xor;

use std::fmt;

pub use codec::{Codec, WireError};
pub use fields::Malformed;
pub(crate) use fields::{Reader, Writer};
pub(crate) use xor::{xor3, xor3_in_place};

pub(crate) const C1: u8 = 0xC1;
pub(crate) const C2: u8 = 0xC2;
pub(crate) const C3: u8 = 0xC3;
pub(crate) const C4: u8 = 0xC4;

use serde::{Deserialize, Serialize};

/// The first byte and the length field, which are never encrypted.
fn head_size(first: u8) -> usize {
    if first & 1 == 1 { 2 } else { 3 }
}

/// `None` until the whole head is there.
fn declared_length(bytes: &[u8]) -> Option<usize> {
    let field = bytes.get(1..head_size(*bytes.first()?))?;
    Some(field.iter().fold(0, |length, byte| length << 8 | usize::from(*byte)))
}

fn set_length(packet: &mut [u8]) {
    let [high, low] = (packet.len() as u16).to_be_bytes();
    match head_size(packet[0]) {
        2 => packet[1] = low,
        _ => packet[1..3].copy_from_slice(&[high, low]),
    }
}

/// Splits plain packets that lie end to end, as encoding a message leaves them.
pub fn packets(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = declared_length(bytes).filter(|length| *length > head_size(bytes[0]))?;
        let (packet, rest) = bytes.split_at_checked(length)?;
        bytes = rest;
        Some(packet)
    })
}

/// What a packet is: its code, and its subcode if that code has them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PacketCode {
    pub code: u8,
    pub subcode: Option<u8>,
}

impl PacketCode {
    /// The Enter button of Jerint's window.
    pub const ENTER_FORTRESS: PacketCode = PacketCode { code: 0xF7, subcode: Some(0x01) };
    /// The Enter button of Lugard's window.
    pub const ENTER_DOPPELGANGER: PacketCode = PacketCode { code: 0xBF, subcode: Some(0x0E) };
    /// The Gateway Machine's open window, which asks for news every two seconds.
    pub const ASK_ABOUT_KANTURU: PacketCode = PacketCode { code: 0xD1, subcode: Some(0x00) };
    /// The Enter button of that window.
    pub const ENTER_KANTURU: PacketCode = PacketCode { code: 0xD1, subcode: Some(0x01) };
    /// Using an Armor of Guardsman.
    pub const ASK_ABOUT_CHAOS_CASTLE: PacketCode = PacketCode { code: 0x91, subcode: Some(4) };
    /// The OK button of the box that answers it.
    pub const ENTER_CHAOS_CASTLE: PacketCode = PacketCode { code: 0xAF, subcode: Some(0x01) };

    /// The code of a plain packet, with the byte after it whether or not that is a subcode.
    pub fn of(packet: &[u8]) -> Option<PacketCode> {
        let at = head_size(*packet.first()?);
        Some(PacketCode { code: *packet.get(at)?, subcode: packet.get(at + 1).copied() })
    }

    /// Whether a packet is of this kind. Without a subcode, the code alone decides.
    pub fn covers(self, other: PacketCode) -> bool {
        self.code == other.code && (self.subcode.is_none() || self.subcode == other.subcode)
    }
}

impl fmt::Display for PacketCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:02X}", self.code)?;
        self.subcode.map_or(Ok(()), |subcode| write!(f, " {subcode:02X}"))
    }
}
