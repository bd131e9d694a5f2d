//! What a character looks like to others.

use serde::{Deserialize, Serialize};

use crate::item::bit;
use crate::wire::Writer;
use crate::{ClassId, Dialect, ItemKind, ItemView};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Appearance {
    pub class: ClassId,
    pub game_master: bool,
    /// Whether every piece of an ancient set is worn, which clients show with an aura.
    #[serde(default)]
    pub full_ancient_set: bool,
    /// By inventory slot: two hands, five pieces of armour, wings, pet.
    pub worn: [Option<Worn>; 9],
}

/// The visible part of a worn item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worn {
    pub kind: ItemKind,
    pub level: u8,
    /// As in [`ItemView`].
    pub excellent: u8,
    /// Whether it is a piece of an ancient set.
    #[serde(default)]
    pub ancient: bool,
}

impl From<ItemView> for Worn {
    fn from(item: ItemView) -> Worn {
        Worn {
            kind: item.kind,
            level: item.level,
            excellent: item.excellent,
            ancient: item.ancient.is_some(),
        }
    }
}

pub(crate) fn glow(level: u8) -> u8 {
    level.min(15).saturating_sub(1) / 2
}

const WINGS: usize = 7;
const PET: usize = 8;
const FENRIR: ItemKind = ItemKind::new(13, 37);

impl Appearance {
    pub(crate) fn write(&self, dialect: Dialect, packet: &mut Writer) {
        match dialect {
            Dialect::Classic => packet.push(&self.classic_bytes()),
            Dialect::Extended => packet.push(&self.extended_bytes()),
        };
    }

    /// For a transformed player. MuMain has the extended fields there, but reads the classic equipment from them.
    pub(crate) fn write_transformed(&self, dialect: Dialect, packet: &mut Writer) {
        if dialect == Dialect::Classic {
            return self.write(dialect, packet);
        }
        let mut bytes = self.extended_bytes();
        bytes[2..].fill(0);
        bytes[2..19].copy_from_slice(&self.classic_bytes()[1..]);
        packet.push(&bytes);
    }

    /// 0 red or no Fenrir, 1 black, 2 blue, 3 gold.
    fn fenrir_colour(&self) -> u8 {
        self.worn[PET].filter(|pet| pet.kind == FENRIR).map_or(0, |pet| pet.excellent.min(3))
    }

    fn extended_bytes(&self) -> [u8; 27] {
        let mut bytes = [0; 27];
        bytes[0] = self.class.0;
        bytes[1] = bit(self.game_master, 0x20) | bit(self.full_ancient_set, 0x10);
        let kind = |slot: usize| self.worn[slot].map_or(0xFFFF, |worn| worn.kind.packed()).to_be_bytes();
        for slot in 0..WINGS {
            let at = 2 + 3 * slot;
            bytes[at..at + 2].copy_from_slice(&kind(slot));
            bytes[at + 2] = self.worn[slot]
                .map_or(0, |worn| glow(worn.level) << 4 | bit(worn.excellent != 0, 8) | bit(worn.ancient, 4));
        }
        bytes[23..25].copy_from_slice(&kind(WINGS));
        bytes[25..].copy_from_slice(&kind(PET));
        bytes[25] |= self.fenrir_colour() << 1;
        bytes
    }

    /// Each season added its bits wherever some were free, so most values are in two or three pieces.
    fn classic_bytes(&self) -> [u8; 18] {
        let mut bytes = [0; 18];
        bytes[0] = self.class.0 << 3;
        for hand in 0..2 {
            let index = self.worn[hand]
                .map_or(0xFFF, |worn| (u16::from(worn.kind.group) << 9 | worn.kind.number) & 0xFFF);
            bytes[1 + hand] = index as u8;
            bytes[12 + hand] = ((index >> 8) as u8) << 4;
        }
        let mut set_nibble = |nibble: usize, value: u16| {
            bytes[nibble / 2] |= ((value & 15) as u8) << if nibble.is_multiple_of(2) { 4 } else { 0 };
        };
        let armour: [u16; 5] =
            std::array::from_fn(|n| self.worn[2 + n].map_or(0x1FF, |worn| worn.kind.number));
        for (piece, number) in armour.into_iter().enumerate() {
            set_nibble(6 + piece, number);
            set_nibble(27 + piece, number >> 5);
        }
        for (piece, number) in armour.into_iter().enumerate() {
            bytes[9] |= bit(number & 0x10 != 0, 0x80 >> piece);
        }
        let mut glows = 0;
        for (slot, slot_bit) in [0x04, 0x02, 0x80, 0x40, 0x20, 0x10, 0x08].into_iter().enumerate() {
            if let Some(worn) = self.worn[slot] {
                glows |= u32::from(glow(worn.level)) << (3 * slot);
                bytes[10] |= bit(worn.excellent != 0, slot_bit);
                bytes[11] |= bit(worn.ancient, slot_bit);
            }
        }
        bytes[11] |= bit(self.full_ancient_set, 0x01);
        bytes[6..9].copy_from_slice(&glows.to_be_bytes()[1..]);
        self.add_classic_wings(&mut bytes);
        self.add_classic_pet(&mut bytes);
        bytes
    }

    fn add_classic_wings(&self, bytes: &mut [u8; 18]) {
        let Some(Worn { kind, .. }) = self.worn[WINGS] else { return };
        let (tier, variety) = match (kind.group, kind.number) {
            (12, n @ 0..=2) => (1, n + 1),
            (12, 41) => (1, 4),
            (12, n @ 3..=6) => (2, n - 2),
            (13, 30) => (2, 5),
            (12, 42) => (2, 6),
            (12, 49) => (2, 7),
            (12, n @ 36..=40) => (3, n - 35),
            (12, 43) => (3, 6),
            (12, 50) => (3, 7),
            (12, n @ 130..=135) => {
                bytes[17] |= ((n - 129) as u8) << 5;
                (3, 0)
            }
            _ => (0, 0),
        };
        bytes[5] |= tier << 2;
        bytes[9] |= variety as u8;
    }

    fn add_classic_pet(&self, bytes: &mut [u8; 18]) {
        let number = self.worn[PET].filter(|worn| worn.kind.group == 13).map(|worn| worn.kind.number);
        bytes[5] |= number.map_or(3, |number| number.min(3) as u8);
        let (at, bits) = match number {
            Some(3) => (10, 0x01),
            Some(4) => (12, 0x01),
            Some(37) => (12, 0x04),
            Some(64) => (16, 1 << 5),
            Some(65) => (16, 2 << 5),
            Some(123) => (16, 3 << 5),
            Some(67) => (16, 4 << 5),
            Some(106) => (16, 5 << 5),
            Some(80) => (16, 7 << 5),
            _ => return,
        };
        bytes[at] |= bits;
        match self.fenrir_colour() {
            3 => bytes[17] |= 1,
            colour => bytes[16] |= colour,
        }
    }
}
