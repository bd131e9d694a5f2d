//! Fitting what another server has saved to this server's data.

use devias_protocol::{ClassId, MonsterKind, QuestId, SkillId, Slot, Storage};

use crate::data::GameData;
use crate::data::items::{Belongings, Item, ItemDefinition, ItemState, OptionKind, PlacedItem};
use crate::data::quests::QuestLog;
use crate::features::extensions::Granted;
use crate::features::resets::ResetCount;
use crate::features::saved_state::SavedState;
use crate::ledger::{Owner, StateRecord};

/// The highest level that a packet can hold. Only trained pets have more.
const HIGHEST_SHOWN_LEVEL: u8 = 15;

/// Returns the item without the options that the data does not give its kind. A level or an option that is too high is
/// lowered.
pub fn without_unknown_options(data: &GameData, definition: &ItemDefinition, item: ItemState) -> ItemState {
    let numbers = |kind| data.items.option_numbers(definition, kind);
    let bits = |kind| numbers(kind).iter().fold(0u8, |bits, number| bits | 1 << (number - 1));

    let has_variant = data.items.option_variants(definition).contains(&item.option_kind);
    let normal = numbers(OptionKind::Normal).into_iter().rfind(|level| has_variant && *level <= item.option);
    ItemState {
        level: item.level.min(definition.max_level.max(HIGHEST_SHOWN_LEVEL)),
        skill: item.skill && definition.skill.is_some(),
        luck: item.luck && !numbers(OptionKind::Luck).is_empty(),
        option: normal.unwrap_or(item.option & bits(OptionKind::Combined)),
        option_kind: if normal.is_some() { item.option_kind } else { 0 },
        excellent: item.excellent & (bits(OptionKind::Excellent) | bits(OptionKind::Special)),
        ..item
    }
}

/// Items that have been laid into an inventory or a vault.
pub struct Arrangement {
    /// All items that found a place.
    pub placed: Vec<PlacedItem>,
    /// Those of them that are not in the slot that they had.
    pub moved: Vec<Item>,
    /// The items that found no place.
    pub without_room: Vec<Item>,
}

/// Puts each item into its slot. One that has no slot, or does not fit there, takes the first free one afterwards. The
/// storage has this many extensions, or those that the data gives everyone.
pub fn arrange(
    data: &GameData,
    storage: Storage,
    extensions: u8,
    items: Vec<(Option<Slot>, Item)>,
) -> Arrangement {
    let mut belongings = Belongings::default();
    belongings.open_extensions(storage, extensions.max(data.vault.extensions_for_all(storage)));
    let mut misfits = Vec::new();
    for (slot, item) in items {
        match slot.filter(|slot| belongings.fits(storage, *slot, item.state.kind, &data.items)) {
            Some(slot) => belongings.put(storage, slot, item),
            None => misfits.push(item),
        }
    }
    let mut moved = Vec::new();
    let mut without_room = Vec::new();
    for item in misfits {
        match belongings.free_slot(storage, item.state.kind, &data.items) {
            Some(slot) => {
                belongings.put(storage, slot, item);
                moved.push(item);
            }
            None => without_room.push(item),
        }
    }
    Arrangement { placed: belongings.all().to_vec(), moved, without_room }
}

/// Returns whether the data has this skill, and lets this class use it.
pub fn can_use_skill(data: &GameData, class: ClassId, skill: SkillId) -> bool {
    data.skills.all.get(&skill).is_some_and(|skill| skill.classes.contains(&class))
}

/// Returns whether these finished quests let a character do combos.
pub fn knows_combo(data: &GameData, quests: &QuestLog) -> bool {
    data.quests.contributions(quests).is_some()
}

/// Returns the log of a character that has finished its class's quests up to `last_done`. The quest `begun` is left out
/// unless it is the character's next one.
pub fn quest_log(
    data: &GameData,
    class: ClassId,
    last_done: Option<QuestId>,
    begun: Option<QuestId>,
    kills_of: impl Fn(MonsterKind) -> u16,
) -> QuestLog {
    let mut log = QuestLog::default();
    for quest in data.quests.all.iter().filter(|quest| quest.classes.contains(&class)) {
        if last_done.is_some_and(|last| quest.id <= last) {
            log.done.push(quest.id);
            continue;
        }
        if begun == Some(quest.id) {
            log.begun = begun;
            log.kills = quest.kills.iter().map(|(monster, wanted)| kills_of(*monster).min(*wanted)).collect();
        }
        break;
    }
    log
}

/// Returns the saved state of a character that has this many resets.
pub fn saved_resets(owner: Owner, resets: u16) -> StateRecord {
    // `ResetCount` is saved as its bare number.
    StateRecord { owner, key: ResetCount::KEY.into(), version: ResetCount::VERSION, json: resets.to_string() }
}

/// Returns the saved state of a character with this many extensions of its bag, or of an account with this many further
/// pages of its vault.
pub fn saved_extensions(owner: Owner, count: u8) -> StateRecord {
    // `Granted` is saved as its bare number.
    StateRecord { owner, key: Granted::KEY.into(), version: Granted::VERSION, json: count.to_string() }
}
