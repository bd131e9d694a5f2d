//! What a battle saves, so that it can go on after a restart.

use std::collections::BTreeSet;

use devias_world::jiff::Timestamp;
use devias_world::protocol::Crywolf;
use devias_world::saving::SavedState;
use serde::{Deserialize, Serialize};

use crate::scores::Scores;

/// The state of the channel's latest battle.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// When the notice went out.
    pub began: Timestamp,
    /// Whether it has been won or lost.
    pub is_decided: bool,
    pub scores: Scores,
    /// The attempts at each altar that have ended. A contract that a restart breaks is not among them.
    pub attempts_used: [u8; Crywolf::ALTARS],
    /// The posts of the dead soldiers. A tile names a post even if rows have been added to the army since.
    pub fallen: BTreeSet<(u8, u8)>,
    /// Balgass's life, once he has come.
    pub balgass_life: Option<u32>,
}

impl SavedState for Progress {
    const KEY: &str = "crywolf.progress";
    const IS_DATED: bool = true;
}
