//! A character as it is saved.

use std::time::Duration;

use devias_protocol::{ClassId, Direction, MapId, Name, SkillId, Storage, Tile, Vitals, Zen};
use serde::{Deserialize, Serialize};

use crate::data::GameData;
use crate::data::classes::Class;
use crate::data::items::{Item, PlacedItem};
use crate::data::quests::QuestLog;
use crate::kernel::{AccountId, CharacterId, ItemId, Serials};

/// All that is saved of a character, apart from its items.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Character {
    /// Never issued again, even after the character is deleted.
    pub id: CharacterId,
    /// Its owner.
    pub account: AccountId,
    /// Its place in the account's list, 0 to 4.
    pub slot: u8,
    /// Unique on the server.
    pub name: Name,
    /// A class quest changes it.
    pub class: ClassId,
    /// From 1.
    pub level: u16,
    /// The highest that it had before a reset, which still unlocks classes.
    pub best_level: u16,
    /// The total since level 1.
    pub experience: u64,
    /// Level-up points not yet spent.
    pub points: u32,
    /// In the order of [`Attribute::ALL`](devias_protocol::Attribute::ALL).
    pub attributes: [u16; 5],
    /// What it carries, apart from the vault.
    pub zen: Zen,
    /// As last saved. In play, ask the [`Player`](crate::Player).
    pub map: MapId,
    /// As last saved.
    pub tile: Tile,
    /// As last saved.
    pub facing: Direction,
    /// What is left of its life, mana, shield and AG.
    pub vitals: Vitals,
    /// The client's key bindings, which only the client reads.
    pub keys: Vec<u8>,
    /// Those that it has learnt from scrolls and orbs.
    pub skills: Vec<SkillId>,
    /// The time of play that it has yet to serve for killing players.
    pub sentence: Duration,
    /// The points that fruits have added to its attributes, and taken from them.
    pub fruit_points: [u16; 2],
    /// Its class quests.
    pub quests: QuestLog,
}

impl Character {
    /// The points as a packet can hold them. The client is sent them again as it spends its way down from more.
    pub(crate) fn shown_points(&self) -> u16 {
        self.points.try_into().unwrap_or(u16::MAX)
    }

    /// Three to ten letters and digits.
    pub fn is_valid_name(name: Name) -> bool {
        name.as_str().len() >= 3 && name.as_str().bytes().all(|byte| byte.is_ascii_alphanumeric())
    }
}

/// A character with its items, as the store holds it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CharacterRecord {
    /// All but its items.
    pub character: Character,
    /// Worn, carried, or lying in a window.
    pub items: Vec<PlacedItem>,
}

impl CharacterRecord {
    /// A new character of level 1 with its class's starting items, standing at its class's home gate.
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
        };
        let items = class.starting_items.iter().map(|(slot, view)| PlacedItem {
            storage: Storage::INVENTORY,
            slot: *slot,
            item: Item { id: ItemId(serials.issue()), state: (*view).into() },
        });
        CharacterRecord { character, items: items.collect() }
    }
}
