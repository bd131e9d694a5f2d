//! The game's own numbers, each as a type of its own.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Storage;

/// A player, monster or NPC as clients know it: 15 bits, with 0 for nobody.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct ObjectId(pub u16);

impl ObjectId {
    pub const NOBODY: ObjectId = ObjectId(0);
    /// Bit 15 is a flag whose meaning depends on the packet.
    pub(crate) const FLAG: u16 = 0x8000;

    pub(crate) fn flagged(self, flag: bool) -> u16 {
        if flag { self.0 | Self::FLAG } else { self.0 }
    }

    pub(crate) fn unflagged(raw: u16) -> ObjectId {
        ObjectId(raw & !Self::FLAG)
    }
}

/// Something lying on the ground.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct GroundId(pub u16);

impl GroundId {
    /// Clients index an array of this size with the id.
    pub const COUNT: u16 = 1000;
}

/// The number of a kind of monster or NPC. The client picks the model by it.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, serde::Serialize, serde::Deserialize,
)]
pub struct MonsterKind(pub u16);

/// A character class: 0 Dark Wizard, 4 Dark Knight, 8 Fairy Elf and so on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct ClassId(pub u8);

/// A class quest. The client has the same table, with the dialogues.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct QuestId(pub u8);

impl QuestId {
    pub const LAST: QuestId = QuestId(6);
}

/// How a player has treated others. Clients colour its name by it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum Standing {
    #[default]
    Commoner = 3,
    Warned = 4,
    Outlaw = 5,
    Murderer = 6,
}

/// An amount of the game's money.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct Zen(pub u32);

impl Zen {
    /// The most that a client shows correctly.
    pub const MAX: Zen = Zen(i32::MAX as u32);

    /// `None` above [`Zen::MAX`].
    pub fn checked_add(self, other: Zen) -> Option<Zen> {
        self.0.checked_add(other.0).map(Zen).filter(|sum| *sum <= Zen::MAX)
    }

    pub fn checked_sub(self, other: Zen) -> Option<Zen> {
        self.0.checked_sub(other.0).map(Zen)
    }
}

impl fmt::Display for Zen {
    /// Writes `1,000,000`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 / 1000 {
            0 => write!(f, "{}", self.0),
            thousands => write!(f, "{},{:03}", Zen(thousands), self.0 % 1000),
        }
    }
}

/// What a character spends level-up points on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub enum Attribute {
    #[default]
    Strength,
    Agility,
    Vitality,
    Energy,
    Command,
}

impl Attribute {
    /// In the order of their wire values.
    pub const ALL: [Attribute; 5] =
        [Self::Strength, Self::Agility, Self::Vitality, Self::Energy, Self::Command];
}

/// A window of the client that talking to an NPC can open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub enum NpcWindow {
    #[default]
    Merchant = 0,
    Vault = 2,
    ChaosMachine = 3,
    DevilSquare = 4,
    BloodCastle = 6,
    PetTrainer = 7,
    Lahap = 9,
    CastleSenior = 12,
    CastleGuardsman = 13,
    ElphisRefinery = 17,
    RefineStoneMaking = 18,
    RemoveHarmonyOption = 19,
    IllusionTemple = 20,
    ChaosCardCombination = 21,
    CherryBlossomAssembly = 22,
    SeedMaster = 23,
    SeedResearcher = 24,
    DuelWatch = 33,
    LugardDoppelgangerEntry = 35,
    JerintGaionEventEntry = 36,
    MarketWarp = 37,
}

impl NpcWindow {
    /// Every window with its name in seed data.
    pub const NAMES: [(NpcWindow, &str); 21] = [
        (Self::Merchant, "merchant"),
        (Self::Vault, "vault"),
        (Self::ChaosMachine, "chaos_machine"),
        (Self::DevilSquare, "devil_square"),
        (Self::BloodCastle, "blood_castle"),
        (Self::PetTrainer, "pet_trainer"),
        (Self::Lahap, "lahap"),
        (Self::CastleSenior, "castle_senior"),
        (Self::CastleGuardsman, "castle_guardsman"),
        (Self::ElphisRefinery, "elphis_refinery"),
        (Self::RefineStoneMaking, "refine_stone_making"),
        (Self::RemoveHarmonyOption, "remove_harmony_option"),
        (Self::IllusionTemple, "illusion_temple"),
        (Self::ChaosCardCombination, "chaos_card_combination"),
        (Self::CherryBlossomAssembly, "cherry_blossom_assembly"),
        (Self::SeedMaster, "seed_master"),
        (Self::SeedResearcher, "seed_researcher"),
        (Self::DuelWatch, "duel_watch"),
        (Self::LugardDoppelgangerEntry, "lugard_doppelganger_entry"),
        (Self::JerintGaionEventEntry, "jerint_gaion_event_entry"),
        (Self::MarketWarp, "market_warp"),
    ];

    /// As seed data writes it.
    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(window, _)| *window == self).map_or("", |(_, name)| name)
    }

    /// The grids that it mixes in. Where there are two, the player chooses one in a menu, of which the server hears nothing.
    pub fn machines(self) -> &'static [Storage] {
        match self {
            Self::ChaosMachine | Self::CastleSenior => &[Storage::CHAOS_MACHINE],
            Self::PetTrainer => &[Storage::PET_TRAINER],
            Self::ElphisRefinery => &[Storage::REFINERY],
            Self::RefineStoneMaking => &[Storage::STONE_MAKING],
            Self::RemoveHarmonyOption => &[Storage::RESTORING],
            Self::CherryBlossomAssembly => &[Storage::CHERRY_BLOSSOM],
            Self::SeedMaster => &[Storage::SEED_EXTRACTION, Storage::SPHERE_FILLING],
            Self::SeedResearcher => &[Storage::SPHERE_MOUNTING, Storage::SPHERE_REMOVAL],
            _ => &[],
        }
    }

    /// The first grid that it mixes in.
    pub fn machine(self) -> Option<Storage> {
        self.machines().first().copied()
    }

    /// The parameter that opens this window with its button disabled, if the window has such a state.
    pub fn disabling_parameter(self) -> Option<u8> {
        // Lugard's is the minutes to wait.
        (self == Self::LugardDoppelgangerEntry).then_some(u8::MAX)
    }
}
