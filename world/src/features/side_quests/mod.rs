//! The quests of the T window, which the Elf Soldier gives. Their texts are in the client, and all figures come from here.

mod dialogue;
mod log;
mod report;
mod tasks;

pub(crate) use dialogue::{
    Conversations, handle_request, has_buff_in_dialogue, note_talk, npc_in_dialogue, open_dialogue, refuse,
    running_list,
};
pub use log::SideQuestLog;
pub(crate) use log::TakenToday;
pub use report::{RunningQuest, saved_side_quests};
pub(crate) use tasks::count_kill;
