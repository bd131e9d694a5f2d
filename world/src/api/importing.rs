//! Fitting what another server has saved to this server's data.

use devias_protocol::{Ancient, ClassId, Harmony, MonsterKind, QuestId, SkillId, Slot, Sockets, Storage};

use crate::data::GameData;
use crate::data::items::{
    Belongings, Item, ItemDefinition, ItemState, OptionKind, PlacedItem, is_trained_pet,
};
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
        ancient: known_ancient(definition, item),
        harmony: known_harmony(definition, item),
        guardian: item.guardian && definition.can_have_guardian_option(),
        sockets: known_sockets(data, definition, item.sockets),
        pet_experience: if is_trained_pet(item.kind) { item.pet_experience } else { 0 },
        ..item
    }
}

/// OpenMU gives two pieces of the Karis set another variant than clients do. So the only set of a kind counts for both.
fn known_ancient(definition: &ItemDefinition, item: ItemState) -> Option<Ancient> {
    let bonus = item.ancient?.bonus;
    let piece = match definition.ancient_pieces() {
        [only] => only,
        _ => definition.ancient_piece(item)?,
    };
    Some(Ancient { variant: piece.variant, bonus: bonus.min(piece.highest_bonus()) })
}

fn known_harmony(definition: &ItemDefinition, item: ItemState) -> Option<Harmony> {
    let harmony = item.harmony?;
    let levels = &definition.harmony_option(item)?.levels;
    Some(Harmony { level: harmony.level.clamp(*levels.start(), *levels.end()), ..harmony })
}

/// An item keeps more sockets than its kind drops with, since clients show up to five on every kind that has any.
fn known_sockets(data: &GameData, definition: &ItemDefinition, old: Sockets) -> Sockets {
    let mut sockets = Sockets::empty(if definition.sockets > 0 { old.count() } else { 0 });
    let fits = |number| data.items.socket_options_of(definition).any(|option| option.number == number);
    for (socket, sphere) in (0..).zip(old.iter()) {
        sockets.set(socket, sphere.filter(|sphere| fits(sphere.option)));
    }
    let is_known =
        |number: &u8| data.items.socket_bonuses_of(definition).any(|bonus| bonus.number == *number);
    sockets.bonus = old.bonus.filter(is_known);
    sockets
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
