//! Turning one of OpenMU's characters into ours.

use std::time::Duration;

use devias_protocol::{HelperSettings, MapId, MonsterKind, Name, QuestId, QuestStep, SkillId, Storage, Tile};
use devias_world::characters::{Character, Class, experience_for_level, experience_for_master_level};
use devias_world::helper::SavedHelperSettings;
use devias_world::host::{CharacterRecord, Serials, importing};
use devias_world::items::MOST_BAG_EXTENSIONS;
use devias_world::{AccountId, GameData};
use serde_json::json;

use super::report::{Fate, Notes};
use super::{items, rows};
use crate::store::ImportedCharacter;

// The ids of OpenMU's attributes. They are the same in every database.
const LEVEL: &str = "560931ad-0901-4342-b7f4-fd2e2fcc0563";
const RESETS: &str = "89a891a7-f9f9-4ab5-af36-12056e53a5f7";
const MASTER_LEVEL: &str = "70cd8c10-391a-4c51-9aa4-a854600e3a9f";
const COMBO: &str = "0b648f95-e9c1-4afd-90a6-3dd954bf6995";
const BASE_ATTRIBUTES: [(&str, &str); 5] = [
    ("strength", "123282fe-fead-448e-ad2c-baece939b4b1"),
    ("agility", "1ae9c014-e3cd-4703-bd05-1b65f5f94ceb"),
    ("vitality", "6ca5c3a6-b109-45a5-87a7-fdcb107b4982"),
    ("energy", "01b0ef28-f7a0-46b5-97ba-2b624a54cd75"),
    ("command", "6af2c9df-3ae4-4721-8462-9a8ec7f56fe4"),
];
/// The attributes that OpenMU saves and we work out.
const DERIVED: [&str; 8] = [
    "20686ffd-7a96-4be2-9889-2a4dd9ff5a25", // life
    "b3299ee6-3815-4e48-b620-95db78f8a142", // mana
    "0e255161-8a3d-4367-bff0-efcd238c16fd", // shield
    "39eb6747-0689-4bbf-b832-8936e00c5df6", // AG
    "82044df9-f528-4ad6-9aaa-6feaa4c786e7", // standing in a safe zone
    "064543e6-2559-4033-b363-ae76214e7dee", // arrows left
    "48074bc6-ddc9-4264-8f1e-004d46d5b6ec", // points for each level
    "4a847231-171b-4fe2-a203-009cb4a26227", // having finished the quest for hero status
];

/// The group of OpenMU's quests that are our class quests.
const CLASS_QUESTS: i64 = 0;
/// Among OpenMU's hero states, 1 and 2 are heroes, this one is a commoner, and the three above it are killers.
const COMMONER: i64 = 3;
/// The server keeps no longer key bindings from a client either.
const LONGEST_KEYS: usize = 64;

impl rows::Character {
    fn attribute(&self, id: &str) -> Option<i64> {
        self.attributes.iter().find(|attribute| attribute.id == id)?.value.map(|value| value as i64)
    }
}

/// Keeps the attributes that mean nothing here, such as those of an admin's own plugins.
pub fn keep_attributes<'a>(attributes: impl Iterator<Item = &'a rows::Attribute>, notes: &mut Notes) {
    for attribute in attributes {
        let Some(value) = attribute.value.filter(|value| *value != 0.0) else { continue };
        let name = attribute.name.as_ref().unwrap_or(&attribute.id);
        notes.keep("attribute", format!("{name}: {value}"), attribute);
    }
}

fn carry_figures(data: &GameData, old: &rows::Character, new: &mut Character, notes: &mut Notes) {
    let highest = data.rules.max_level;
    new.level = notes.limit("the level", old.attribute(LEVEL).unwrap_or(0), 1, highest);
    // An admin may have given OpenMU another curve. The level is what a player would miss, so it decides.
    let least = experience_for_level(new.level);
    let most = if new.level == highest { least } else { experience_for_level(new.level + 1) - 1 };
    new.experience = notes.limit("the experience", old.experience, least, most);
    new.points = notes.limit("the number of points", old.level_up_points, 0, u32::MAX);
    for (value, (name, id)) in new.attributes.iter_mut().zip(BASE_ATTRIBUTES) {
        match old.attribute(id) {
            Some(old) => *value = notes.limit(name, old, 0, u16::MAX),
            // Only a Dark Lord has command.
            None if *value == 0 => {}
            None => {
                notes.add(Fate::Changed, "figure missing", format!("{name} is now {value}, as at level 1"))
            }
        }
    }
    new.fruit_points = [old.used_fruit_points, old.used_neg_fruit_points]
        .map(|points| notes.limit("the number of points from fruits", points, 0, u16::MAX));
}

/// The world itself moves a character off a blocked tile, and out of an event's map, when it enters.
fn carry_place(data: &GameData, old: &rows::Character, new: &mut Character, notes: &mut Notes) {
    let map = old.map.and_then(|map| data.maps.get(MapId(map.try_into().ok()?)));
    match (map, old.position_x.try_into(), old.position_y.try_into()) {
        (Some(map), Ok(x), Ok(y)) => {
            new.map = map.id;
            new.tile = Tile::new(x, y);
        }
        _ => {
            let place = old.map.map_or("on no map".into(), |map| format!("on map {map}"));
            notes.add(Fate::Changed, "place", format!("it stood {place}, and starts in its home town"));
        }
    }
}

/// OpenMU saves the stage and the time left in it. We save the time left in all stages.
fn carry_sentence(data: &GameData, old: &rows::Character, new: &mut Character, notes: &mut Notes) {
    if old.state > COMMONER {
        let stage = data.rules.pvp.sentence;
        let lower_stages = (old.state - COMMONER - 1).min(2) as u32;
        let left = Duration::from_secs(old.state_remaining_seconds.max(1) as u64).min(stage);
        new.sentence = stage.saturating_mul(lower_stages).saturating_add(left);
    }
    let is_hero = (1..COMMONER).contains(&old.state);
    if is_hero || old.player_kill_count > 0 {
        let detail =
            format!("{}players killed: {}", if is_hero { "a hero; " } else { "" }, old.player_kill_count);
        notes.keep(
            "reputation",
            detail,
            &json!({ "State": old.state, "PlayerKillCount": old.player_kill_count }),
        );
    }
}

fn carry_keys(old: &rows::Character, new: &mut Character, notes: &mut Notes) {
    let Some(keys) = &old.key_configuration else { return };
    match hex::decode(keys) {
        Ok(bytes) if bytes.len() <= LONGEST_KEYS => new.keys = bytes,
        _ => notes.keep("key bindings", format!("they are longer than {LONGEST_KEYS} bytes"), keys),
    }
}

fn carry_helper_settings(old: &rows::Character, notes: &mut Notes) -> Option<HelperSettings> {
    let digits = old.mu_helper_configuration.as_ref().filter(|digits| !digits.is_empty())?;
    let bytes = hex::decode(digits).ok().filter(|bytes| bytes.len() <= HelperSettings::BYTES);
    if bytes.is_none() {
        notes.keep(
            "MU Helper",
            format!("its settings are longer than {} bytes", HelperSettings::BYTES),
            digits,
        );
    }
    bytes.map(HelperSettings::from)
}

fn carry_skills(data: &GameData, old: &rows::Character, new: &mut Character, notes: &mut Notes) {
    for skill in old.skills.iter().filter(|skill| !skill.is_master) {
        let id = skill.number.try_into().ok().map(SkillId);
        match id.filter(|id| importing::can_use_skill(data, new.class, *id)) {
            Some(id) if new.skills.contains(&id) => {}
            Some(id) => new.skills.push(id),
            None => {
                let name = skill.name.as_deref().unwrap_or_default();
                notes.keep(
                    "skill",
                    format!("{name} ({}) is not a skill of its class here", skill.number),
                    skill,
                );
            }
        }
    }
}

/// The store moves it into the character's log. A quest that the data lacks rests there until an admin adds it.
fn carry_side_quest(data: &GameData, quest: &rows::Quest, notes: &mut Notes) {
    notes.carry_last("quests", quest);
    let Some(number) = quest.active else { return };
    let step = u16::try_from(quest.group).ok().zip(u16::try_from(number).ok());
    if step.and_then(|(group, number)| data.quest_name(QuestStep { group, number })).is_none() {
        let detail = format!("its quest {number} of the group {} is not in side-quests.csv", quest.group);
        notes.add(Fate::Check, "quests", detail);
    }
}

fn carry_quests(data: &GameData, old: &rows::Character, new: &mut Character, notes: &mut Notes) {
    let quest_id = |number: Option<i64>| Some(QuestId(number?.try_into().ok()?));
    for quest in old.quests.iter().filter(|quest| quest.finished.is_some() || quest.active.is_some()) {
        if quest.group != CLASS_QUESTS {
            carry_side_quest(data, quest, notes);
            continue;
        }
        let kills_of = |monster: MonsterKind| {
            let kills = quest.kills.iter().find(|kills| kills.monster == i64::from(monster.0));
            kills.map_or(0, |kills| kills.count.clamp(0, u16::MAX.into()) as u16)
        };
        new.quests =
            importing::quest_log(data, new.class, quest_id(quest.finished), quest_id(quest.active), kills_of);
        if let Some(active) = quest.active.filter(|_| new.quests.begun.is_none()) {
            notes.keep(
                "quests",
                format!("it had begun class quest {active}, which is not its next one here"),
                quest,
            );
        }
    }
}

fn carry_mastery(data: &GameData, old: &rows::Character, new: &mut Character, notes: &mut Notes) {
    let highest = data.master.max_level;
    let mastery = &mut new.mastery;
    mastery.level = notes.limit("the master level", old.attribute(MASTER_LEVEL).unwrap_or(0), 0, highest);
    let least = experience_for_master_level(mastery.level);
    let most =
        if mastery.level == highest { least } else { experience_for_master_level(mastery.level + 1) - 1 };
    mastery.experience = notes.limit("the master experience", old.master_experience, least, most);
    mastery.points =
        notes.limit("the number of master points", old.master_level_up_points, 0, i16::MAX as u16);
    for skill in old.skills.iter().filter(|skill| skill.is_master) {
        let level = notes.limit("the level of a master skill", skill.level, 0, u8::MAX);
        // No tree has a skill 0, so the points of a number that is out of range are given back below.
        let id = SkillId(skill.number.try_into().unwrap_or(0));
        if mastery.level_of(id) == 0 {
            mastery.skills.push((id, level));
        } else {
            mastery.points = mastery.points.saturating_add(level.into());
        }
    }
    if let points @ 1.. = mastery.fit_to_tree(data, new.class) {
        let detail = format!("its tree here has no place for {points} of its points, which are free again");
        notes.add(Fate::Changed, "master skills", detail);
    }
}

/// Keeps what belongs to parts of the game that we do not have.
fn keep_the_rest(data: &GameData, old: &rows::Character, new: &Character, notes: &mut Notes) {
    for (topic, list) in [("friends", &old.friends), ("letters", &old.letters)] {
        if !list.is_empty() {
            notes.carry_last(topic, list);
        }
    }
    let is_carried = |id: &str| {
        [LEVEL, RESETS, MASTER_LEVEL].contains(&id)
            || BASE_ATTRIBUTES.iter().any(|(_, base)| *base == id)
            || DERIVED.contains(&id)
            || id == COMBO && importing::knows_combo(data, &new.quests)
    };
    keep_attributes(old.attributes.iter().filter(|attribute| !is_carried(&attribute.id)), notes);
}

/// The name, slot and class that a character gets here.
pub struct Identity<'d> {
    pub name: Name,
    pub slot: u8,
    pub class: &'d Class,
}

/// Converts a character, which starts with full life and mana. The notes that follow are about it.
pub fn convert(
    data: &GameData,
    old: &rows::Character,
    Identity { name, slot, class }: Identity,
    serials: &mut Serials,
    notes: &mut Notes,
) -> ImportedCharacter {
    let mut character = CharacterRecord::new(data, serials, AccountId(0), slot, name, class).character;
    notes.turn_to(&old.name, Some(character.id));
    if name.as_str() != old.name {
        notes.add(Fate::Changed, "character name", name.as_str());
    }
    carry_figures(data, old, &mut character, notes);
    carry_place(data, old, &mut character, notes);
    carry_sentence(data, old, &mut character, notes);
    carry_keys(old, &mut character, notes);
    carry_skills(data, old, &mut character, notes);
    carry_mastery(data, old, &mut character, notes);
    carry_quests(data, old, &mut character, notes);
    keep_the_rest(data, old, &character, notes);
    let resets = notes.limit("the number of resets", old.attribute(RESETS).unwrap_or(0), 0, u16::MAX);
    let bag_extensions =
        notes.limit("the number of bag extensions", old.inventory_extensions, 0, MOST_BAG_EXTENSIONS);
    let contents =
        items::convert(data, old.inventory.as_ref(), Storage::INVENTORY, bag_extensions, serials, notes);
    character.zen = contents.zen;
    ImportedCharacter {
        source_id: old.id.clone(),
        record: CharacterRecord { character, items: contents.placed },
        resets,
        bag_extensions,
        without_room: contents.without_room,
        store_prices: contents.prices,
        helper_settings: SavedHelperSettings(carry_helper_settings(old, notes)),
    }
}
