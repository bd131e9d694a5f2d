//! The class quests, which are done in order and one at a time.

mod definitions;
mod progress;
mod rewards;

use devias_protocol::QuestId;
use serde::{Deserialize, Serialize};

pub(crate) use definitions::Quests;

/// How far a character has come.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct QuestLog {
    /// In the order in which they were handed in.
    pub done: Vec<QuestId>,
    /// Taken, and not yet handed in.
    pub begun: Option<QuestId>,
    /// For each kind of monster that the begun one asks for.
    pub kills: Vec<u16>,
}
