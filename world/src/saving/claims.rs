//! What only one account on the whole server can have, such as a badge for being first.

use crate::feature_state::FeatureState;
use crate::plugins::Notice;
use crate::saving::Run;
use std::collections::BTreeMap;

use devias_protocol::Name;
use serde::{Deserialize, Serialize};

use super::Checkpoint;
use crate::{AccountId, Text, World};

/// Something that one account on the whole server can have.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// What is claimed.
    pub key: String,
    /// Who has it.
    pub account: AccountId,
    /// What the account went by at the time.
    pub name: Name,
}

#[derive(Default)]
pub(crate) struct Claims {
    settled: BTreeMap<String, Claim>,
    /// This channel's, each with what to announce if it is the first.
    open: BTreeMap<String, (Claim, Text)>,
}

impl FeatureState for Claims {
    fn adopt_run(&mut self, run: &mut Run) {
        self.settled = run.claims.drain(..).map(|claim| (claim.key.clone(), claim)).collect();
    }

    /// Each is settled by the answer to its checkpoint, and so is sent once.
    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.claims = self.open.values().map(|(claim, _)| claim.clone()).collect();
    }
}

impl World {
    /// Asks for `key`, which goes for good to the first account that asks on any channel. The store decides with
    /// the next checkpoint; if this account has it then, the channel's players are told `announcement`.
    pub fn claim(&mut self, key: &str, account: AccountId, announcement: Text) {
        let Some(name) = self.name_of(account).filter(|_| self.claimant(key).is_none()) else { return };
        let claim = Claim { key: key.into(), account, name };
        self.features.get_mut::<Claims>().open.entry(key.into()).or_insert((claim, announcement));
        self.confirm_when_saved();
    }

    /// Who has `key`. Another channel's claim shows here within a second.
    pub fn claimant(&self, key: &str) -> Option<&Claim> {
        self.features.get::<Claims>().settled.get(key)
    }

    /// Notes who has each key. Returns the announcements of those that this channel asked for and got.
    pub(super) fn settle_claims(&mut self, winners: Vec<Claim>) -> Vec<Text> {
        let mut announcements = Vec::new();
        for winner in winners {
            let own = self.features.get_mut::<Claims>().open.remove(&winner.key);
            if let Some((_, announcement)) = own.filter(|(own, _)| *own == winner) {
                announcements.push(announcement);
                self.notices.push_back(Notice::AccountChanged(winner.account));
            }
            self.features.get_mut::<Claims>().settled.insert(winner.key.clone(), winner);
        }
        announcements
    }
}
