//! The class quests.

mod progress;
mod rewards;

pub(crate) use progress::{advance_quest, ask_about_quests, note_quest_kill, pass_quest_door, quest_list};
