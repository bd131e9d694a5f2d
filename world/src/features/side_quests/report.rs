//! The running side quests of a stored character, for admins.

use devias_protocol::{MonsterKind, QuestStep};

use super::log::SideQuestLog;
use crate::data::GameData;
use crate::data::side_quests::SideQuest;
use crate::features::saved_state::SavedState;
use crate::ledger::{AccountRecord, Character, Owner};

/// A side quest that a character has taken and not yet handed in.
#[derive(Debug)]
pub struct RunningQuest {
    /// Its group and number.
    pub step: QuestStep,
    /// Its name in the data.
    pub name: String,
    /// Each kind of monster that it asks for, with the kills that are done and those that are wanted.
    pub kills: Vec<(MonsterKind, u16, u16)>,
}

/// Returns the running side quests of a stored character. A log that cannot be read has none.
pub fn saved_side_quests(
    data: &GameData,
    record: &AccountRecord,
    character: &Character,
) -> Vec<RunningQuest> {
    let owner = Owner::Character(character.account, character.id);
    let state = record.states.iter().find(|state| state.owner == owner && state.key == SideQuestLog::KEY);
    let log: SideQuestLog =
        state.and_then(|state| serde_json::from_str(&state.json).ok()).unwrap_or_default();
    let describe = |quest: &SideQuest| RunningQuest {
        step: quest.step,
        name: quest.name.clone(),
        kills: quest
            .kills
            .iter()
            .map(|&(monster, wanted)| (monster, log.kills(quest, monster), wanted))
            .collect(),
    };
    log.all_running(&data.side_quests).into_iter().map(describe).collect()
}
