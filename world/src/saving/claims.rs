//! What only one account on the whole server can have, such as a badge for being first.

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

impl Claims {
    pub fn new(settled: Vec<Claim>) -> Claims {
        let settled = settled.into_iter().map(|claim| (claim.key.clone(), claim)).collect();
        Claims { settled, open: BTreeMap::new() }
    }

    /// Each is settled by the answer to its checkpoint, and so is sent once.
    pub fn add_changes_to(&self, checkpoint: &mut Checkpoint) {
        checkpoint.claims = self.open.values().map(|(claim, _)| claim.clone()).collect();
    }
}

impl World {
    /// Asks for `key`, which goes for good to the first account that asks on any channel. The store decides with
    /// the next checkpoint; if this account has it then, the channel's players are told `announcement`.
    pub fn claim(&mut self, key: &str, account: AccountId, announcement: Text) {
        let Some(name) = self.name_of(account).filter(|_| self.claimant(key).is_none()) else { return };
        let claim = Claim { key: key.into(), account, name };
        self.claims.open.entry(key.into()).or_insert((claim, announcement));
        self.confirm_when_saved();
    }

    /// Who has `key`. Another channel's claim shows here within a second.
    pub fn claimant(&self, key: &str) -> Option<&Claim> {
        self.claims.settled.get(key)
    }

    pub(super) fn settle_claims(&mut self, winners: Vec<Claim>) {
        for winner in winners {
            let own = self.claims.open.remove(&winner.key);
            if let Some((_, announcement)) = own.filter(|(own, _)| *own == winner) {
                self.announce_to_all(announcement);
                self.redraw_for(winner.account);
            }
            self.claims.settled.insert(winner.key.clone(), winner);
        }
    }
}
