//! Guilds: what players ask of them, and what their clients are shown.
//!
//! A request goes to the store with the next checkpoint, and the player is answered when the store has decided it. All
//! that others see of a change comes from the update of the channel's copy, so it is the same on every channel.

mod asking;
mod badges;
mod following;
mod founding;
mod joining;
mod members;
mod questions;
mod talking;
mod treaties;

use devias_protocol::{GuildAction, GuildNews, ServerMessage};

use crate::actors::{Ctx, Event};
use crate::kernel::PlayerId;
pub(crate) use asking::{GuildRequests, add_score, receive_answers};
pub(crate) use badges::{Described, show_badges};
pub(crate) use following::follow_update;
pub(crate) use founding::offer_founding;
pub(crate) use members::hand_over;
pub(crate) use questions::Questions;
pub(crate) use talking::{bytes_that_choose_audience, hear, say, set_notice, tell_guild};
pub(crate) use treaties::make_peace;

fn send(cx: &mut Ctx, id: PlayerId, news: GuildNews) {
    cx.send(id, ServerMessage::Guild(news));
}

/// Passes a client's request to the rule that answers it.
pub(crate) fn handle_action(cx: &mut Ctx, id: PlayerId, action: GuildAction) {
    use GuildAction::*;
    match action {
        AnswerGuildMaster { goes_on: true } => send(cx, id, GuildNews::EmblemAsked),
        AnswerGuildMaster { goes_on: false } | CancelFounding => {}
        Found { name, emblem } => founding::found(cx, id, name, emblem),
        Describe(guild) => badges::describe(cx, id, guild),
        Apply(master) => joining::apply(cx, id, master),
        AnswerApplicant { applicant, accepted } => joining::answer_applicant(cx, id, applicant, accepted),
        ListMembers => members::list_members(cx, id),
        Remove { name, code } => members::remove(cx, id, name, &code),
        SetRank { appointment, rank, name } => members::set_rank(cx, id, appointment, rank, name),
        Propose { treaty, to } => treaties::propose(cx, id, treaty, to),
        AnswerTreaty { treaty, proposer, accepted } => treaties::answer(cx, id, treaty, proposer, accepted),
        ListAlliance => treaties::list_alliance(cx, id),
        ExpelAlly(name) => treaties::expel_ally(cx, id, name),
    }
}

/// Shows a player its own guild when it enters the world or a map. Clients never ask for that.
pub(crate) fn note_event(cx: &mut Ctx, event: Event) {
    match event {
        Event::Arrived(id) => show_badges(cx, &[id], &[id]),
        Event::Entered(id) => {
            badges::forget_descriptions(cx, id);
            talking::show_notice(cx, id);
        }
        _ => {}
    }
}
