//! What the site's rankings are made from.

use crate::feature_state::FeatureState;
use crate::saving::Checkpoint;
use std::collections::BTreeMap;

use devias_protocol::Name;

use super::Owner;
use crate::World;

/// Names a list of [`Registry::ranking`](crate::Registry::ranking). The highest score leads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranking(pub &'static str);

/// One place in a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Score {
    /// The list.
    pub ranking: Ranking,
    /// An account or a character.
    pub owner: Owner,
    /// As the site shows it.
    pub name: Name,
    /// The highest comes first.
    pub value: u64,
}

/// The scores that are not saved yet.
#[derive(Default)]
pub(crate) struct Scores(BTreeMap<(Ranking, Owner), Score>);

impl FeatureState for Scores {
    fn has_changes(&self) -> bool {
        !self.0.is_empty()
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.scores = std::mem::take(&mut self.0).into_values().collect();
    }
}

impl World {
    /// Replaces the owner's score, with the next checkpoint.
    pub fn set_score(&mut self, ranking: Ranking, owner: Owner, name: Name, value: u64) {
        self.features.get_mut::<Scores>().0.insert((ranking, owner), Score { ranking, owner, name, value });
    }
}
