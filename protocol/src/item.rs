//! Items and the slots that hold them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::wire::{Malformed, Reader, Writer};
use crate::{Ancient, Dialect, Harmony, NpcWindow, Sockets};

/// A kind of item: a group of 0 to 15 and a number of 0 to 511, written `14/102`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct ItemKind {
    pub group: u8,
    pub number: u16,
}

impl ItemKind {
    /// How the classic dialect shows Zen on the ground.
    pub(crate) const ZEN: ItemKind = ItemKind::new(14, 15);

    pub const fn new(group: u8, number: u16) -> ItemKind {
        ItemKind { group, number }
    }

    /// The extended dialect's two bytes.
    pub(crate) fn packed(self) -> u16 {
        u16::from(self.group) << 12 | self.number
    }
}

impl fmt::Display for ItemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.group, self.number)
    }
}

/// A place in a [`Storage`]. In a grid it is the item's top-left cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct Slot(pub u8);

impl Slot {
    pub const WEAPON: Slot = Slot(0);
    pub const OFF_HAND: Slot = Slot(1);
    /// Helm, armour, pants, gloves and boots.
    pub const ARMOR: [Slot; 5] = [Slot(2), Slot(3), Slot(4), Slot(5), Slot(6)];
    pub const WINGS: Slot = Slot(7);
    pub const PET: Slot = Slot(8);
    pub const PENDANT: Slot = Slot(9);
    /// The inventory's slots below this one are worn.
    pub const FIRST_IN_BAG: Slot = Slot(12);
    /// The personal store's slots follow those of the bag and its extensions.
    pub const FIRST_IN_STORE: Slot = Slot(204);
    pub const LAST_IN_STORE: Slot = Slot(235);

    pub fn is_worn(self) -> bool {
        self < Self::FIRST_IN_BAG
    }
}

/// A set of slots. Clients may name any number; these are the ones with a meaning here.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Storage(pub u8);

impl Storage {
    /// What is worn, and the bag.
    pub const INVENTORY: Storage = Storage(0);
    pub const TRADE: Storage = Storage(1);
    pub const VAULT: Storage = Storage(2);
    pub const CHAOS_MACHINE: Storage = Storage(3);
    pub const PERSONAL_STORE: Storage = Storage(4);
    pub const PET_TRAINER: Storage = Storage(5);
    /// Elphis refines Gemstones here.
    pub const REFINERY: Storage = Storage(6);
    /// Osbourne makes refining stones here.
    pub const STONE_MAKING: Storage = Storage(7);
    /// Jerridon removes harmony options here.
    pub const RESTORING: Storage = Storage(8);
    pub const CHERRY_BLOSSOM: Storage = Storage(10);
    pub const SEED_EXTRACTION: Storage = Storage(11);
    pub const SPHERE_FILLING: Storage = Storage(12);
    pub const SPHERE_MOUNTING: Storage = Storage(13);
    pub const SPHERE_REMOVAL: Storage = Storage(14);

    /// Returns the storage that a slot is really in. Most packets count the personal store as a part of the inventory.
    pub fn at(self, slot: Slot) -> Storage {
        let is_in_store = (Slot::FIRST_IN_STORE..=Slot::LAST_IN_STORE).contains(&slot);
        if self == Self::INVENTORY && is_in_store { Self::PERSONAL_STORE } else { self }
    }

    /// Whether it is the grid of an NPC who mixes.
    pub fn is_machine(self) -> bool {
        NpcWindow::NAMES.iter().any(|(window, _)| window.machines().contains(&self))
    }
}

/// All that a client knows of an item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct ItemView {
    pub kind: ItemKind,
    pub level: u8,
    /// Also the size of a stack.
    pub durability: u8,
    pub skill: bool,
    pub luck: bool,
    /// The level of the normal option, 0 for none.
    pub option: u8,
    /// Which of their two or three normal options wings have, 0 to 3.
    pub option_kind: u8,
    /// Excellent option n is bit n - 1. Wings keep their special options here, and a Fenrir its colour.
    pub excellent: u8,
    /// The ancient set that the item is a piece of.
    #[serde(default)]
    pub ancient: Option<Ancient>,
    /// The option that a Jewel of Harmony has added.
    #[serde(default)]
    pub harmony: Option<Harmony>,
    /// Whether it has the level-380 option, which a Jewel of Guardian adds.
    #[serde(default)]
    pub guardian: bool,
    /// Its sockets, and the spheres in them.
    #[serde(default)]
    pub sockets: Sockets,
}

const OPTION: u8 = 0x01;
const LUCK: u8 = 0x02;
const SKILL: u8 = 0x04;
const EXCELLENT: u8 = 0x08;
const ANCIENT: u8 = 0x10;
const HARMONY: u8 = 0x20;
const GUARDIAN: u8 = 0x40;
const SOCKETS: u8 = 0x80;
const CLASSIC_GUARDIAN: u8 = 0x08;
const NO_SOCKET: u8 = 0xFF;
/// The extended dialect has only the low four bits of this.
const NO_SOCKET_BONUS: u8 = 0xFF;

pub(crate) fn bit(set: bool, mask: u8) -> u8 {
    if set { mask } else { 0 }
}

impl ItemView {
    /// The Dark Horse and the Dark Raven keep their level for a window of their own.
    fn shown_level(&self) -> u8 {
        if matches!((self.kind.group, self.kind.number), (13, 4 | 5)) { 0 } else { self.level }
    }

    pub(crate) fn classic_bytes(&self) -> [u8; 12] {
        let sockets = self.sockets.as_bytes();
        let mut bytes = [NO_SOCKET; 12];
        bytes[..7].copy_from_slice(&[
            self.kind.number as u8,
            bit(self.skill, 0x80) | (self.shown_level() & 15) << 3 | bit(self.luck, 0x04) | self.option & 3,
            self.durability,
            bit(self.kind.number > 255, 0x80)
                | (self.option & 4) << 4
                | (self.option_kind << 4 | self.excellent) & 0x3F,
            self.ancient.map_or(0, |ancient| (ancient.bonus & 3) << 2 | ancient.variant & 3),
            self.kind.group << 4 | bit(self.guardian, CLASSIC_GUARDIAN),
            match sockets {
                [] => self.harmony.map_or(0, Harmony::to_byte),
                _ => self.sockets.bonus.unwrap_or(NO_SOCKET_BONUS),
            },
        ]);
        bytes[7..][..sockets.len()].copy_from_slice(sockets);
        bytes
    }

    /// Appends the item to a packet.
    pub(crate) fn write(&self, dialect: Dialect, packet: &mut Writer) {
        if dialect == Dialect::Classic {
            packet.push(&self.classic_bytes());
            return;
        }
        let flags = bit(self.option > 0, OPTION)
            | bit(self.luck, LUCK)
            | bit(self.skill, SKILL)
            | bit(self.excellent > 0, EXCELLENT)
            | bit(self.ancient.is_some(), ANCIENT)
            | bit(self.harmony.is_some(), HARMONY)
            | bit(self.guardian, GUARDIAN)
            | bit(self.sockets.count() > 0, SOCKETS);
        packet.push(&self.kind.packed().to_be_bytes()).push(&[self.shown_level(), self.durability, flags]);
        if self.option > 0 {
            packet.u8(self.option_kind << 4 | self.option & 15);
        }
        if self.excellent > 0 {
            packet.u8(self.excellent);
        }
        if let Some(ancient) = self.ancient {
            packet.u8(ancient.bonus << 4 | ancient.variant & 15);
        }
        if let Some(harmony) = self.harmony {
            packet.u8(harmony.to_byte());
        }
        if self.sockets.count() > 0 {
            packet.u8(self.sockets.bonus.unwrap_or(NO_SOCKET_BONUS) << 4 | self.sockets.count());
            packet.push(self.sockets.as_bytes());
        }
    }

    /// Returns the item and the offset after it.
    pub(crate) fn read(dialect: Dialect, packet: Reader, at: usize) -> Result<(ItemView, usize), Malformed> {
        if dialect == Dialect::Classic {
            let b: [u8; 12] = packet.array(at)?;
            let kind = ItemKind::new(b[5] >> 4, u16::from(b[0]) | u16::from(b[3] & 0x80) << 1);
            let option_kind = if kind.group == 12 { b[3] >> 4 & 3 } else { 0 };
            let sockets = Sockets::from_bytes(&b[7..], Some(b[6]).filter(|bonus| *bonus != NO_SOCKET_BONUS));
            let item = ItemView {
                kind,
                level: b[1] >> 3 & 15,
                durability: b[2],
                skill: b[1] & 0x80 != 0,
                luck: b[1] & 0x04 != 0,
                option: b[1] & 3 | (b[3] & 0x40) >> 4,
                option_kind,
                excellent: b[3] & 0x3F & !(option_kind << 4),
                ancient: (b[4] & 3 != 0).then_some(Ancient { variant: b[4] & 3, bonus: b[4] >> 2 & 3 }),
                harmony: Harmony::from_byte(b[6]).filter(|_| sockets.count() == 0),
                guardian: b[5] & CLASSIC_GUARDIAN != 0,
                sockets,
            };
            return Ok((item, at + 12));
        }
        let [high, low, level, durability, flags] = packet.array(at)?;
        let mut end = at + 5;
        let mut extra = |flag: u8| {
            if flags & flag == 0 {
                return Ok(0);
            }
            end += 1;
            packet.u8(end - 1)
        };
        let option = extra(OPTION)?;
        let excellent = extra(EXCELLENT)?;
        let ancient = extra(ANCIENT)?;
        let harmony = extra(HARMONY)?;
        let bonus_and_count = extra(SOCKETS)?;
        let bonus = Some(bonus_and_count >> 4).filter(|bonus| *bonus != NO_SOCKET_BONUS & 15);
        let sockets = (end..end + usize::from(bonus_and_count & 15)).map(|at| packet.u8(at));
        let sockets: Vec<u8> = sockets.collect::<Result<_, _>>()?;
        let item = ItemView {
            kind: ItemKind::new(high >> 4, u16::from_be_bytes([high & 15, low])),
            level,
            durability,
            skill: flags & SKILL != 0,
            luck: flags & LUCK != 0,
            option: option & 15,
            option_kind: option >> 4,
            excellent,
            ancient: (ancient & 15 != 0).then_some(Ancient { variant: ancient & 15, bonus: ancient >> 4 }),
            harmony: Harmony::from_byte(harmony),
            guardian: flags & GUARDIAN != 0,
            sockets: Sockets::from_bytes(&sockets, bonus),
        };
        Ok((item, end + sockets.len()))
    }
}
