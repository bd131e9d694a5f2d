//! Logging in, and the character list.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::item::bit;
use crate::wire::{C1, Writer};
use crate::{Appearance, ClassId, Dialect, GuildRank, Name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum LoginResult {
    WrongPassword = 0,
    Accepted = 1,
    UnknownAccount = 2,
    AlreadyConnected = 3,
    ServerFull = 4,
    Banned = 5,
    WrongVersion = 6,
    ConnectionError = 7,
    TooManyAttempts = 8,
}

impl LoginResult {
    pub(super) const ALL: [LoginResult; 9] = [
        Self::WrongPassword,
        Self::Accepted,
        Self::UnknownAccount,
        Self::AlreadyConnected,
        Self::ServerFull,
        Self::Banned,
        Self::WrongVersion,
        Self::ConnectionError,
        Self::TooManyAttempts,
    ];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CreationRefusal {
    BadOrTakenName = 0,
    NoRoom = 2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeletionResult {
    Deleted = 1,
    WrongCode = 2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CharacterSummary {
    /// 0 to 4.
    pub slot: u8,
    pub name: Name,
    pub level: u16,
    pub appearance: Appearance,
    /// Clients do not offer to delete a character that is in a guild.
    pub guild_rank: Option<GuildRank>,
}

pub(super) const GAME_MASTER: u8 = 0x20;
const NO_GUILD: u8 = 0xFF;

pub(super) fn list(
    dialect: Dialect,
    characters: &[CharacterSummary],
    unlocked: u8,
    has_second_vault_page: bool,
    out: &mut BytesMut,
) {
    let mut packet = Writer::new(out, C1, &[0xF3, 0x00, unlocked, 0, characters.len() as u8]);
    packet.u8(has_second_vault_page.into());
    for character in characters {
        packet.u8(character.slot).name(character.name).u8(0).le16(character.level);
        packet.u8(bit(character.appearance.game_master, GAME_MASTER));
        character.appearance.write(dialect, &mut packet);
        packet.u8(character.guild_rank.map_or(NO_GUILD, |rank| rank as u8));
        if dialect == Dialect::Extended {
            packet.u8(0);
        }
    }
    drop(packet);
    if unlocked != 0 {
        Writer::new(out, C1, &[0xDE, 0x00, unlocked]);
    }
}

pub(super) fn created(name: Name, slot: u8, class: ClassId, out: &mut BytesMut) {
    Writer::new(out, C1, &[0xF3, 0x01, 1])
        .name(name)
        .u8(slot)
        .le16(1)
        .u8(class.0 << 3)
        .u8(0)
        .push(&[0xFF; 22]);
}
