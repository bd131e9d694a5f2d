//! One player's challenge to another, from the question until its answer or its timeout.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::actors::Ctx;
use crate::features::proposals::{self, ProposalKind};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::FeatureState;
use crate::plugins::{self, Registry, World};
use crate::text;

/// A challenge that waits for its answer.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Challenge {
    kind: &'static str,
    to: PlayerId,
    until: Moment,
}

/// The open challenges, by their challengers. Each has at most one, and its timer removes it.
#[derive(Default)]
pub(crate) struct Challenges(BTreeMap<PlayerId, Challenge>);

impl FeatureState for Challenges {}

/// See [`World::challenge`](crate::World::challenge).
pub(crate) fn challenge(
    cx: &mut Ctx,
    kind: &'static str,
    (from, to): (PlayerId, PlayerId),
    time: Duration,
    on_timeout: impl FnOnce(&mut World) + Send + 'static,
) -> Result<(), Text> {
    if from == to || cx.players.get(from).is_none() || cx.players.get(to).is_none() {
        return Err(text!("core.not_now"));
    }
    if cx.features.get::<Challenges>().0.contains_key(&from) {
        return Err(text!("core.challenge_is_open"));
    }
    proposals::propose(cx, ProposalKind::Challenge, from, to)?;
    let challenge = Challenge { kind, to, until: cx.now + time };
    cx.features.get_mut::<Challenges>().0.insert(from, challenge);

    let plugin = plugins::running_plugin(cx).unwrap_or(Registry::CORE);
    cx.after(time, move |cx| {
        if cx.features.get::<Challenges>().0.get(&from) == Some(&challenge) {
            forget(cx, from, to);
            plugins::run_as(cx, plugin, on_timeout);
        }
    });
    Ok(())
}

/// See [`World::take_challenge`](crate::World::take_challenge).
pub(crate) fn take_challenge(cx: &mut Ctx, kind: &str, to: PlayerId) -> Option<PlayerId> {
    let from = proposals::proposer(cx, ProposalKind::Challenge, to)?;
    let open = cx.features.get::<Challenges>().0.get(&from);
    open.filter(|challenge| challenge.kind == kind && challenge.to == to)?;
    forget(cx, from, to);
    cx.players.get(from).map(|_| from)
}

fn forget(cx: &mut Ctx, from: PlayerId, to: PlayerId) {
    cx.features.get_mut::<Challenges>().0.remove(&from);
    // Another question may have taken the place of this one.
    if proposals::proposer(cx, ProposalKind::Challenge, to) == Some(from) {
        proposals::end_proposal(cx, to);
    }
}
