//! Questions from one player to another. A player is asked one at a time, so that none wipes out the one before.

use crate::feature_state::SideTable;
use std::time::Duration;

use crate::{Moment, PlayerId, Text, World, text};

/// For this long an unanswered proposal keeps others off the screen.
const TIME_TO_ANSWER: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProposalKind {
    Party,
    Trade,
}

/// The question that a player's client is showing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Proposal {
    kind: ProposalKind,
    from: PlayerId,
    until: Moment,
}

pub(crate) type Proposals = SideTable<PlayerId, Proposal>;

impl World {
    fn proposal_to(&self, id: PlayerId) -> Option<Proposal> {
        self.features.get::<Proposals>().get(id).copied()
    }

    /// Notes the question, which the caller sends. Fails while the player has another to answer.
    pub(crate) fn propose(&mut self, kind: ProposalKind, from: PlayerId, to: PlayerId) -> Result<(), Text> {
        let is_open =
            |earlier: Proposal| self.now < earlier.until && self.players.get(earlier.from).is_some();
        if self.proposal_to(to).is_some_and(is_open) {
            return Err(text!("core.player_is_busy", name = self.players[to].name()));
        }
        self.features
            .get_mut::<Proposals>()
            .insert(to, Proposal { kind, from, until: self.now + TIME_TO_ANSWER });
        Ok(())
    }

    /// Who asked the player's open question, if it is of this kind.
    pub(crate) fn proposer(&self, kind: ProposalKind, to: PlayerId) -> Option<PlayerId> {
        self.proposal_to(to).filter(|proposal| proposal.kind == kind).map(|proposal| proposal.from)
    }

    /// The player has answered, and can be asked again.
    pub(crate) fn end_proposal(&mut self, to: PlayerId) {
        self.features.get_mut::<Proposals>().remove(to);
    }
}
