//! A character as it is saved.

use std::time::Duration;

use devias_protocol::{ClassId, Direction, MapId, Name, SkillId, Storage, Tile, Vitals, Zen};
use serde::{Deserialize, Serialize};

use super::records::StateRecord;
use crate::data::GameData;
use crate::data::classes::Class;
use crate::data::experience::{MASTERS_BEGIN_AT, experience_for_level, experience_for_master_level};
use crate::data::items::{Item, PlacedItem};
use crate::data::master::Mastery;
use crate::data::quests::QuestLog;
use crate::kernel::{AccountId, CharacterId, ItemId, Serials};

/// All that is saved of a character, apart from its items.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    /// The character's id. It is never issued again, even after the character is deleted.
    pub id: CharacterId,
    /// The account that owns the character.
    pub account: AccountId,
    /// The character's place in the account's list, from 0 to 4.
    pub slot: u8,
    /// The character's name, which is unique on the server.
    pub name: Name,
    /// The character's class. A class quest changes it.
    pub class: ClassId,
    /// The character's level, which starts at 1.
    pub level: u16,
    /// The highest level that the character had before a reset. That level still unlocks classes.
    pub best_level: u16,
    /// The total experience since level 1.
    pub experience: u64,
    /// The level-up points that are not spent yet.
    pub points: u32,
    /// The values of the attributes, in the order of [`Attribute::ALL`](devias_protocol::Attribute::ALL).
    pub attributes: [u16; 5],
    /// The Zen that the character carries. Zen in the vault is not included.
    pub zen: Zen,
    /// The map that the character was on when it was last saved. During play, ask the [`Player`](crate::Player).
    pub map: MapId,
    /// The tile that the character stood on when it was last saved.
    pub tile: Tile,
    /// The direction that the character faced when it was last saved.
    pub facing: Direction,
    /// What is left of the character's life, mana, shield and AG.
    pub vitals: Vitals,
    /// The client's key bindings, which only the client reads.
    pub keys: Vec<u8>,
    /// The skills that the character has learnt from scrolls and orbs.
    pub skills: Vec<SkillId>,
    /// The playing time that the character must still serve for killing players.
    pub sentence: Duration,
    /// The points that fruits have added to the attributes, and the points that they have removed.
    pub fruit_points: [u16; 2],
    /// The character's progress in the class quests.
    pub quests: QuestLog,
    /// The character's master level and its tree. Copies that were kept before there were master levels have none.
    #[serde(default)]
    pub mastery: Mastery,
}

impl Character {
    /// The most characters that an account can have, which is as many as the client can show.
    pub const SLOTS: u8 = 5;

    /// Returns the unspent points that the character would have at another level. Points are granted for levels gained,
    /// and unspent points are taken back for levels lost.
    pub fn points_at_level(&self, data: &GameData, level: u16) -> u32 {
        let per_level = data.classes.get(self.class).map_or(0, |class| class.points_per_level);
        let earned = |level: u16| {
            i64::from(level) * i64::from(per_level) + data.quests.extra_points(&self.quests, level)
        };
        (i64::from(self.points) + earned(level) - earned(self.level)).clamp(0, u32::MAX.into()) as u32
    }

    /// Returns the level plus the master level.
    pub fn total_level(&self) -> u16 {
        self.level.saturating_add(self.mastery.level)
    }

    /// Returns whether the character is of a third class, which has a master tree.
    pub fn is_master(&self, data: &GameData) -> bool {
        data.classes.get(self.class).is_some_and(|class| class.master)
    }

    /// Returns whether the character's experience goes to its master level. That is so for a third class at level 400.
    pub fn earns_master_experience(&self, data: &GameData) -> bool {
        self.level >= MASTERS_BEGIN_AT && self.is_master(data)
    }

    /// Returns the experience between the start of the character's level and the next one. It is that of the master
    /// level if the character [earns master experience](Self::earns_master_experience).
    pub fn experience_of_level(&self, data: &GameData) -> u64 {
        let (curve, level): (fn(u16) -> u64, u16) = if self.earns_master_experience(data) {
            (experience_for_master_level, self.mastery.level)
        } else {
            (experience_for_level, self.level)
        };
        curve(level.saturating_add(1)) - curve(level)
    }

    /// Returns the unspent points, limited to what a packet can hold. A client whose character has more is sent the
    /// figure again as it spends them.
    pub(crate) fn shown_points(&self) -> u16 {
        self.points.try_into().unwrap_or(u16::MAX)
    }

    /// Returns whether a character may have this name: three to ten ASCII letters and digits.
    pub fn is_valid_name(name: Name) -> bool {
        name.as_str().len() >= 3 && name.as_str().bytes().all(|byte| byte.is_ascii_alphanumeric())
    }
}

/// A character with its items, as the store holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterRecord {
    /// Everything of the character except its items.
    pub character: Character,
    /// The items that the character wears, carries, or has put into an open window.
    pub items: Vec<PlacedItem>,
}

/// A character with all that ends when it is deleted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WholeCharacter {
    /// The character and its items.
    pub record: CharacterRecord,
    /// What plugins saved for the character.
    pub states: Vec<StateRecord>,
}

impl CharacterRecord {
    /// Creates a character of level 1 with its class's starting items, standing at its class's home gate.
    pub fn new(
        data: &GameData,
        serials: &mut Serials,
        account: AccountId,
        slot: u8,
        name: Name,
        class: &Class,
    ) -> Self {
        let home = data.maps.arrival(class.home_gate);
        let character = Character {
            id: CharacterId(serials.issue()),
            account,
            slot,
            name,
            class: class.id,
            level: 1,
            best_level: 0,
            experience: 0,
            points: 0,
            attributes: class.attributes,
            zen: Zen(0),
            map: home.map,
            tile: home.area.centre(),
            facing: home.facing,
            // Entering the world cuts these down to the maxima.
            vitals: Vitals { health: u32::MAX, mana: u32::MAX, shield: u32::MAX, ability: u32::MAX },
            keys: Vec::new(),
            skills: Vec::new(),
            sentence: Duration::ZERO,
            fruit_points: [0; 2],
            quests: QuestLog::default(),
            mastery: Mastery::default(),
        };
        let items = class.starting_items.iter().map(|(slot, view)| PlacedItem {
            storage: Storage::INVENTORY,
            slot: *slot,
            item: Item { id: ItemId(serials.issue()), state: (*view).into() },
        });
        CharacterRecord { character, items: items.collect() }
    }
}
