//! Parties.

use bytes::BytesMut;

use crate::wire::{C1, Writer};
use crate::{MapId, Name, Tile};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InvitationResult {
    Failed = 0,
    Declined = 1,
    PartyFull = 2,
    PlayerLeft = 3,
    AlreadyInParty = 4,
    OtherGens = 6,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PartyMember {
    pub name: Name,
    pub map: MapId,
    pub at: Tile,
    pub health: u32,
    pub maximum_health: u32,
}

impl PartyMember {
    /// The most that a client can list.
    pub const MAX: usize = 5;
}

pub(super) fn list(members: &[PartyMember], out: &mut BytesMut) {
    let mut packet = Writer::new(out, C1, &[0x42, 0x01, members.len() as u8]);
    for (index, member) in members.iter().enumerate() {
        packet.name(member.name).push(&[index as u8, member.map.0]).tile(member.at).le16(0);
        packet.le32(member.health).le32(member.maximum_health);
    }
}

pub(super) fn health(tenths: &[u8], out: &mut BytesMut) {
    let mut packet = Writer::new(out, C1, &[0x44, tenths.len() as u8]);
    for (index, tenths) in (0u8..).zip(tenths) {
        packet.u8(index << 4 | tenths);
    }
}
