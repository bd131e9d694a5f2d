//! What the site's rankings are made from.

use std::collections::BTreeMap;

use devias_protocol::Name;

use crate::actors::Ctx;
use crate::ledger::{Checkpoint, FeatureState, Owner, Ranking, Score};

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

/// See [`World::set_score`](crate::World::set_score).
pub(crate) fn set_score(cx: &mut Ctx, ranking: Ranking, owner: Owner, name: Name, value: u64) {
    cx.features.get_mut::<Scores>().0.insert((ranking, owner), Score { ranking, owner, name, value });
}
