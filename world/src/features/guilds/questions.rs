//! The questions that guild masters are asked. Each ends with an answer or, after a while, with a refusal.

use std::collections::BTreeMap;

use devias_protocol::{GuildNews, ObjectId, Treaty};

use super::send;
use crate::actors::Ctx;
use crate::features::proposals;
use crate::features::proposals::{ProposalKind, TIME_TO_ANSWER};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::FeatureState;
use crate::space::Entity;
use crate::text;

/// What a guild master is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Application,
    Treaty(Treaty),
}

struct Question {
    from: PlayerId,
    topic: Topic,
    until: Moment,
}

/// The open questions, by the master who is asked.
#[derive(Default)]
pub(crate) struct Questions(BTreeMap<PlayerId, Question>);

impl FeatureState for Questions {}

/// Returns the player that a client knows by this id, if the asking player sees it and it can answer.
pub(super) fn player_in_view(cx: &Ctx, id: PlayerId, target: ObjectId) -> Option<PlayerId> {
    cx.accounts.player_of_object(target).filter(|other| cx.players[id].view.contains(Entity::Player(*other)))
}

/// Puts a question on a master's screen. If no answer comes in time, the asker is sent `if_unanswered`. Fails while the
/// master has another question to answer, or does not see who asks.
pub(super) fn put(
    cx: &mut Ctx,
    from: PlayerId,
    to: PlayerId,
    topic: Topic,
    if_unanswered: GuildNews,
) -> Result<(), Text> {
    let name = cx.players[to].name();
    // The master's client looks the asker up among those that it sees, without a check.
    if !cx.players[to].view.contains(Entity::Player(from)) {
        return Err(text!("core.player_is_busy", name = name));
    }
    proposals::propose(cx, ProposalKind::Guild, from, to)?;
    let until = cx.now + TIME_TO_ANSWER;
    cx.features.get_mut::<Questions>().0.insert(to, Question { from, topic, until });
    let by = cx.players[from].object();
    let question = match topic {
        Topic::Application => GuildNews::Applicant(by),
        Topic::Treaty(treaty) => GuildNews::Proposed { treaty, by },
    };
    send(cx, to, question);
    cx.after(TIME_TO_ANSWER, move |cx| {
        if close_if(cx, to, |question| question.from == from && question.until == until).is_some() {
            send(cx, from, if_unanswered);
            cx.tell(from, text!("guilds.no_answer", name = name));
        }
    });
    Ok(())
}

/// Ends the master's question if this answer is meant for it, and returns who has asked. Otherwise a master who has
/// accepted is told that the question is over.
pub(super) fn take(
    cx: &mut Ctx,
    id: PlayerId,
    topic: Topic,
    asker: ObjectId,
    accepted: bool,
) -> Option<PlayerId> {
    let asker = cx.accounts.player_of_object(asker);
    let from = close_if(cx, id, |question| question.topic == topic && Some(question.from) == asker);
    if from.is_none() && accepted {
        cx.tell(id, text!("core.proposal_is_over"));
    }
    from
}

fn close_if(cx: &mut Ctx, to: PlayerId, is_meant: impl Fn(&Question) -> bool) -> Option<PlayerId> {
    let Questions(open) = cx.features.get_mut();
    let from = open.get(&to).filter(|question| is_meant(question))?.from;
    open.remove(&to);
    if proposals::proposer(cx, ProposalKind::Guild, to) == Some(from) {
        proposals::end_proposal(cx, to);
    }
    Some(from)
}
