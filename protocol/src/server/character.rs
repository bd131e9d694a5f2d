//! A player's own figures.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use super::account::GAME_MASTER;

use crate::item::bit;
use crate::wire::{C1, C3, Writer};
use crate::{Attribute, Dialect, Direction, MapId, ObjectId, Standing, Tile, Zen};

/// The four pools, current or maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Vitals {
    pub health: u32,
    pub mana: u32,
    /// SD.
    pub shield: u32,
    /// AG.
    pub ability: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Speeds {
    pub attack: u16,
    pub magic: u16,
}

#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct CharacterSheet {
    pub map: MapId,
    pub at: Tile,
    pub facing: Direction,
    pub experience: u64,
    pub next_level_at: u64,
    pub points: u16,
    /// In the order of [`Attribute::ALL`].
    pub attributes: [u16; 5],
    pub current: Vitals,
    pub maximum: Vitals,
    pub speeds: Speeds,
    pub zen: Zen,
    pub standing: Standing,
    pub fruit: FruitPoints,
    pub game_master: bool,
    /// Only the extended dialect has a field for it.
    pub resets: u16,
    /// How many extensions of the bag are open, from 0 to 4.
    pub bag_extensions: u8,
}

/// The points that fruits have added and removed, and the limit of each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct FruitPoints {
    pub added: u16,
    pub removed: u16,
    pub limit: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FruitResult {
    Added = 0,
    NothingAdded = 1,
    Removed = 3,
    NothingRemoved = 4,
}
const ATTACK_SPEED_LIMIT: u16 = 200;

/// The classic dialect shows at most 16 bits.
pub(super) fn narrow(value: u32) -> u16 {
    u16::try_from(value).unwrap_or(u16::MAX)
}

impl Vitals {
    pub(super) fn in_order(self) -> [u32; 4] {
        [self.health, self.mana, self.shield, self.ability]
    }
}

/// Little-endian figures of 16 bits in the classic dialect and 32 in the extended one.
pub(super) fn figures(dialect: Dialect, values: impl IntoIterator<Item = u32>, packet: &mut Writer) {
    for value in values {
        match dialect {
            Dialect::Classic => packet.le16(narrow(value)),
            Dialect::Extended => packet.le32(value),
        };
    }
}

impl CharacterSheet {
    pub(super) fn encode(&self, dialect: Dialect, out: &mut BytesMut) {
        let mut packet = Writer::new(out, C3, &[0xF3, 0x03]);
        packet.tile(self.at).push(&[self.map.0, self.facing.number()]);
        packet.push(&self.experience.to_be_bytes()).push(&self.next_level_at.to_be_bytes()).le16(self.points);
        let [strength, agility, vitality, energy, command] = self.attributes;
        packet.le16(strength).le16(agility).le16(vitality).le16(energy);
        let pools =
            self.current.in_order().into_iter().zip(self.maximum.in_order()).flat_map(<[u32; 2]>::from);
        let standing = [self.standing as u8, bit(self.game_master, GAME_MASTER)];
        let FruitPoints { added, removed, limit } = self.fruit;
        if dialect == Dialect::Classic {
            figures(dialect, pools, &mut packet);
            packet.pad(52).le32(self.zen.0).push(&standing).le16(added).le16(limit).le16(command);
            packet.le16(removed).le16(limit).u8(self.bag_extensions).pad(72);
        } else {
            figures(dialect, pools, packet.le16(command));
            packet.le32(self.zen.0).push(&standing).le16(added).le16(limit).le16(removed).le16(limit);
            packet.le16(self.speeds.attack).le16(self.speeds.magic).le16(ATTACK_SPEED_LIMIT);
            packet.u8(self.bag_extensions).pad(90).le16(self.resets);
        }
    }
}

/// Current values carry their speeds; maxima have none.
pub(super) fn vitals(dialect: Dialect, pools: Vitals, speeds: Option<Speeds>, out: &mut BytesMut) {
    let subcode = if speeds.is_some() { 0xFF } else { 0xFE };
    if dialect == Dialect::Classic {
        health_and_shield(dialect, subcode, pools, out);
        Writer::new(out, C1, &[0x27, subcode]).be16(narrow(pools.mana)).be16(narrow(pools.ability));
        return;
    }
    let mut packet = Writer::new(out, C1, &[0x26, subcode]);
    figures(dialect, [pools.health, pools.shield, pools.mana, pools.ability], &mut packet);
    if let Some(speeds) = speeds {
        packet.le16(speeds.attack).le16(speeds.magic);
    }
}

pub(super) fn health_and_shield(dialect: Dialect, subcode: u8, pools: Vitals, out: &mut BytesMut) {
    let mut packet = Writer::new(out, C1, &[0x26, subcode]);
    match dialect {
        Dialect::Classic => packet.be16(narrow(pools.health)).u8(0).be16(narrow(pools.shield)),
        Dialect::Extended => packet.le32(pools.health).le32(pools.shield),
    };
}

pub(super) fn experience(
    dialect: Dialect,
    gained: u32,
    victim: ObjectId,
    killer: ObjectId,
    out: &mut BytesMut,
) {
    match (dialect, u16::try_from(gained)) {
        (Dialect::Extended, _) => {
            Writer::new(out, C3, &[0x16, 1]).le32(gained).pad(12).le16(victim.0).le16(killer.0);
        }
        (Dialect::Classic, Ok(small)) => {
            Writer::new(out, C3, &[0x16]).be16(victim.flagged(true)).be16(small).pad(9);
        }
        (Dialect::Classic, Err(_)) => {
            let high = (gained >> 16) as u16;
            let low = gained as u16;
            Writer::new(out, C3, &[0x9C]).be16(victim.flagged(true)).pad(6).le16(high).le16(low).pad(12);
        }
    }
}

pub(super) fn level_up(
    dialect: Dialect,
    level: u16,
    points: u16,
    maximum: Vitals,
    fruit: FruitPoints,
    out: &mut BytesMut,
) {
    let mut packet = Writer::new(out, C1, &[0xF3, 0x05]);
    figures(dialect, maximum.in_order(), packet.le16(level).le16(points));
    packet.le16(fruit.added).le16(fruit.limit).le16(fruit.removed).le16(fruit.limit);
}

pub(super) fn ate_fruit(result: FruitResult, attribute: Attribute, points: u8, out: &mut BytesMut) {
    // Here the first four attributes are numbered backwards.
    let attribute = [3, 2, 1, 0, 4][attribute as usize];
    Writer::new(out, C1, &[0x2C, result as u8]).le16(points.into()).u8(attribute);
}

pub(super) fn point_added(
    dialect: Dialect,
    which: Attribute,
    added: bool,
    maximum: Vitals,
    out: &mut BytesMut,
) {
    let mut packet = Writer::new(out, C1, &[0xF3, 0x06]);
    if dialect == Dialect::Extended {
        figures(dialect, maximum.in_order(), packet.u8(which as u8).pad(6).le16(added.into()));
        return;
    }
    let dependent = match which {
        Attribute::Vitality => maximum.health,
        Attribute::Energy => maximum.mana,
        _ => 0,
    };
    packet.u8(if added { 0x10 | which as u8 } else { 0 }).pad(6);
    figures(dialect, [dependent, maximum.shield, maximum.ability], &mut packet);
}

/// The part of a respawn after the place.
pub(super) fn respawn_figures(
    dialect: Dialect,
    vitals: Vitals,
    experience: u64,
    zen: Zen,
    packet: &mut Writer,
) {
    figures(dialect, vitals.in_order(), packet);
    let experience =
        if dialect == Dialect::Classic { experience.to_be_bytes() } else { experience.to_le_bytes() };
    packet.push(&experience).le32(zen.0);
}
