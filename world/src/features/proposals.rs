//! Questions from one player to another. A player is asked one question at a time, so that a new one cannot replace one
//! that is still on its screen.

use std::time::Duration;

use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::SideTable;
use crate::text;

/// For this long, an unanswered proposal keeps other proposals off the screen.
pub(crate) const TIME_TO_ANSWER: Duration = Duration::from_secs(30);

/// What one player proposes to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProposalKind {
    Party,
    /// An application or a treaty, which is put to a guild's master.
    Guild,
    Trade,
    /// A challenge to a contest, such as a duel.
    Challenge,
}

/// The question that a player's client is showing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Proposal {
    kind: ProposalKind,
    from: PlayerId,
    until: Moment,
}

/// The open question of each player who has one.
pub(crate) type Proposals = SideTable<PlayerId, Proposal>;

fn proposal_to(cx: &Ctx, id: PlayerId) -> Option<Proposal> {
    cx.features.get::<Proposals>().get(id).copied()
}

/// Notes a question, which the caller then sends. Fails while the player has another question to answer.
pub(crate) fn propose(cx: &mut Ctx, kind: ProposalKind, from: PlayerId, to: PlayerId) -> Result<(), Text> {
    let is_open = |earlier: Proposal| cx.now < earlier.until && cx.players.get(earlier.from).is_some();
    if proposal_to(cx, to).is_some_and(is_open) {
        return Err(text!("core.player_is_busy", name = cx.players[to].name()));
    }
    cx.features.get_mut::<Proposals>().insert(to, Proposal { kind, from, until: cx.now + TIME_TO_ANSWER });
    Ok(())
}

/// Returns who asked the player's open question, or `None` if it has no question of this kind.
pub(crate) fn proposer(cx: &Ctx, kind: ProposalKind, to: PlayerId) -> Option<PlayerId> {
    proposal_to(cx, to).filter(|proposal| proposal.kind == kind).map(|proposal| proposal.from)
}

/// Forgets the player's open question, so that it can be asked again.
pub(crate) fn end_proposal(cx: &mut Ctx, to: PlayerId) {
    cx.features.get_mut::<Proposals>().remove(to);
}
