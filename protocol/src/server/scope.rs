//! What is in view, and what happens to it.

use bytes::BytesMut;

use super::character::narrow;
use crate::appearance::glow;
use crate::item::bit;
use crate::wire::{C1, C2, Writer};
use crate::{
    Appearance, Dialect, Direction, GroundId, ItemKind, ItemView, MonsterKind, Name, ObjectId, Slot, Speeds,
    Standing, Tile, Zen,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlayerView {
    pub id: ObjectId,
    pub name: Name,
    pub appearance: Appearance,
    pub at: Tile,
    /// Where it is walking to; `at` if it stands.
    pub heading: Tile,
    pub facing: Direction,
    pub speeds: Speeds,
    pub standing: Standing,
    /// It has just arrived, as opposed to having come into view.
    pub fresh: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MonsterView {
    pub id: ObjectId,
    pub kind: MonsterKind,
    pub at: Tile,
    pub heading: Tile,
    pub facing: Direction,
    pub fresh: bool,
    /// An effect that a client must know when it creates the monster. It bars the tiles of a gate that comes without
    /// the effect of an open one, and a later message does not free them.
    pub effect: Option<crate::BuffId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DropView {
    pub id: GroundId,
    pub at: Tile,
    pub loot: Loot,
    pub fresh: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loot {
    Item(ItemView),
    Zen(Zen),
}

/// A blow's damage; 0 shows as a miss. The victim's client subtracts it by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hit {
    pub victim: ObjectId,
    pub damage: u32,
    /// What the shield took, beside that.
    pub shield_damage: u32,
    pub kind: DamageKind,
    /// Whether the blow dealt double damage, which clients show with a second figure.
    pub is_double: bool,
    /// What is left of the victim's life and shield, in 250ths, for MuMain's bars.
    pub health_left: u8,
    pub shield_left: Option<u8>,
}

/// The colour of the damage figure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DamageKind {
    Normal = 0,
    IgnoresDefense = 1,
    Excellent = 2,
    Critical = 3,
    Reflected = 4,
    Poison = 5,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    LevelUp = 16,
}

/// Counts are one byte, and C1 packets hold 255.
const LIST_LIMIT: usize = 100;

fn stance(player: &PlayerView) -> u8 {
    player.facing.number() << 4 | player.standing as u8
}

pub(super) fn transformed_appears(
    dialect: Dialect,
    player: &PlayerView,
    shape: MonsterKind,
    out: &mut BytesMut,
) {
    /// MuMain drops the packet unless it has room for this many buffs, however few it lists.
    const BUFF_PLACES: usize = 16;
    let mut packet = Writer::new(out, C2, &[0x45, 1]);
    packet.be16(player.id.flagged(player.fresh)).tile(player.at).be16(shape.0);
    packet.name(player.name).tile(player.heading).u8(stance(player));
    player.appearance.write_transformed(dialect, &mut packet);
    packet.u8(0);
    if dialect == Dialect::Extended {
        packet.push(&[0; BUFF_PLACES]);
    }
}

pub(super) fn players_appear(dialect: Dialect, players: &[PlayerView], out: &mut BytesMut) {
    if dialect == Dialect::Extended {
        for player in players {
            let mut packet = Writer::new(out, C2, &[0x12]);
            packet
                .le16(player.id.flagged(player.fresh))
                .tile(player.at)
                .tile(player.heading)
                .u8(stance(player));
            packet.pad(12).le16(player.speeds.attack).le16(player.speeds.magic).name(player.name);
            player.appearance.write(dialect, &mut packet);
            packet.u8(0);
        }
        return;
    }
    for chunk in players.chunks(LIST_LIMIT) {
        let mut packet = Writer::new(out, C2, &[0x12, chunk.len() as u8]);
        for player in chunk {
            player.appearance.write(dialect, packet.be16(player.id.flagged(player.fresh)).tile(player.at));
            packet.name(player.name).tile(player.heading).push(&[stance(player), 0]);
        }
    }
}

impl MonsterView {
    fn write(&self, packet: &mut Writer) {
        packet.be16(self.id.flagged(self.fresh)).be16(self.kind.0);
        packet.tile(self.at).tile(self.heading).u8(self.facing.number() << 4);
    }
}

pub(super) fn monsters_appear(monsters: &[MonsterView], out: &mut BytesMut) {
    for chunk in monsters.chunks(LIST_LIMIT) {
        let mut packet = Writer::new(out, C2, &[0x13, chunk.len() as u8]);
        for monster in chunk {
            monster.write(&mut packet);
            match monster.effect {
                Some(effect) => packet.push(&[1, effect.0]),
                None => packet.u8(0),
            };
        }
    }
}

pub(super) fn summon_appears(dialect: Dialect, monster: &MonsterView, owner: Name, out: &mut BytesMut) {
    /// MuMain writes past the end of the name of such a summon, and can crash. It draws a transformed player in the same
    /// way, and with the same name.
    const GATES_TO_KALIMA: std::ops::RangeInclusive<u16> = 152..=158;
    if dialect == Dialect::Extended && GATES_TO_KALIMA.contains(&monster.kind.0) {
        let MonsterView { id, kind, at, heading, facing, fresh, .. } = *monster;
        let player = PlayerView {
            id,
            name: owner,
            appearance: Appearance::default(),
            at,
            heading,
            facing,
            speeds: Speeds::default(),
            standing: Standing::default(),
            fresh,
        };
        return transformed_appears(dialect, &player, kind, out);
    }
    let mut packet = Writer::new(out, C2, &[0x1F, 1]);
    monster.write(&mut packet);
    packet.name(owner).u8(0);
}

pub(super) fn disappear<T>(header: u8, code: u8, ids: &[T], raw: fn(&T) -> u16, out: &mut BytesMut) {
    for chunk in ids.chunks(LIST_LIMIT) {
        let mut packet = Writer::new(out, header, &[code, chunk.len() as u8]);
        for id in chunk {
            packet.be16(raw(id));
        }
    }
}

pub(super) fn drops_appear(dialect: Dialect, drops: &[DropView], out: &mut BytesMut) {
    let mut listed = Vec::new();
    for drop in drops {
        match drop.loot {
            Loot::Zen(zen) if dialect == Dialect::Extended => {
                Writer::new(out, C1, &[0x2F, drop.fresh.into()]).le16(drop.id.0).tile(drop.at).le32(zen.0);
            }
            _ => listed.push(drop),
        }
    }
    for chunk in listed.chunks(LIST_LIMIT) {
        let mut packet = Writer::new(out, C2, &[0x20, chunk.len() as u8]);
        for drop in chunk {
            packet.be16(ObjectId(drop.id.0).flagged(drop.fresh)).tile(drop.at);
            match drop.loot {
                Loot::Item(item) => item.write(dialect, &mut packet),
                Loot::Zen(zen) => {
                    let [_, high, middle, low] = zen.0.min(0xFF_FFFF).to_be_bytes();
                    let ItemKind { group, number } = ItemKind::ZEN;
                    packet.push(&[number as u8, high, middle, 0, low, group << 4]).push(&[0; 6]);
                }
            }
        }
    }
}

impl Hit {
    pub(super) fn encode(&self, dialect: Dialect, out: &mut BytesMut) {
        /// A classic blow above 16 bits is shown as several, up to this many.
        const MOST_FIGURES: usize = 16;
        let kind = self.kind as u8 | bit(self.is_double, 0x40);
        if dialect == Dialect::Extended {
            Writer::new(out, C1, &[0x11, kind])
                .le16(self.victim.0)
                .push(&[self.health_left, self.shield_left.unwrap_or(0xFF)])
                .le32(self.damage)
                .le32(self.shield_damage);
            return;
        }
        let mut left = [self.damage, self.shield_damage];
        for _ in 0..MOST_FIGURES {
            let [health, shield] = left.map(narrow);
            Writer::new(out, C1, &[0x11]).id(self.victim).be16(health).u8(kind).be16(shield);
            left = left.map(|left| left.saturating_sub(u16::MAX.into()));
            if left == [0, 0] {
                break;
            }
        }
    }
}

pub(super) fn equipped(
    dialect: Dialect,
    id: ObjectId,
    slot: Slot,
    item: Option<ItemView>,
    full_ancient_set: bool,
    out: &mut BytesMut,
) {
    let mut packet = Writer::new(out, C1, &[0x25]);
    if dialect == Dialect::Classic {
        let mut bytes = item.map_or([0xFF; 12], |item| item.classic_bytes());
        bytes[1] = slot.0 << 4 | item.map_or(0, |item| glow(item.level));
        packet.id(id).push(&bytes);
        return;
    }
    packet.pad(4).le16(id.0).u8(slot.0);
    match item {
        Some(item) => packet.u8(item.kind.group).le16(item.kind.number).push(&[
            item.level,
            item.excellent,
            item.ancient.map_or(0, |ancient| ancient.variant),
        ]),
        None => packet.u8(0xFF),
    };
    packet.pad(13).u8(full_ancient_set.into());
}
