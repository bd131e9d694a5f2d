//! The Gens: two rival families that fight for contribution in battle zones.
//!
//! A membership is a saved state of its character, and its contribution is also a score. So a character that is deleted,
//! restored or renamed needs nothing here, and the store can rank all members for every channel.

mod contribution;
mod marks;
mod membership;
mod orders;
mod rewards;
mod steward;
mod talking;

pub(crate) use contribution::KillsToday;
use devias_protocol::{GensNews, ServerMessage};
pub(crate) use marks::{show_everyone_again, show_marks};
pub(crate) use membership::{check_alliance, check_guild_applicant};
pub(crate) use orders::obey_order;
pub use orders::{GensOrder, saved_gens};
pub(crate) use rewards::LastReward;
pub(crate) use steward::{handle_request, open_dialogue};
pub(crate) use talking::{Speakers, hear, say};

use crate::actors::{Ctx, Event, Killer};
use crate::features::{known_gens, party};
use crate::kernel::PlayerId;
use crate::ledger::GensCensus;
use crate::text;

fn send(cx: &mut Ctx, id: PlayerId, news: GensNews) {
    cx.send(id, ServerMessage::Gens(news));
}

/// Counts kills between rivals, and greets players on their new maps.
pub(crate) fn note_event(cx: &mut Ctx, event: Event) {
    match event {
        Event::Arrived(id) if cx.players.get(id).is_some() => note_arrival(cx, id),
        Event::PlayerDied { player, killer: Some(Killer::Player(killer)), session: None } => {
            contribution::count_kill(cx, killer, player)
        }
        _ => {}
    }
}

fn note_arrival(cx: &mut Ctx, id: PlayerId) {
    if known_gens::family_of(cx, id).is_some() {
        marks::show_own_standing(cx, id);
    }
    if known_gens::forbids_party(cx, id) && leave_party(cx, id) {
        cx.tell(id, text!("gens.no_parties"));
    }
}

/// Returns whether the player has left a party. One who is playing a mini-game stays, since that may be the party's.
fn leave_party(cx: &mut Ctx, id: PlayerId) -> bool {
    let leaves = cx.players[id].party.is_some() && cx.players[id].session.is_none();
    if leaves {
        party::remove_member(cx, id);
    }
    leaves
}

/// Takes the store's new census, and shows the places and ranks that it changes.
pub(crate) fn receive_census(cx: &mut Ctx, census: GensCensus) {
    // The old census is how a month ended. The new one serves if this channel has just started.
    rewards::close_month(cx);
    let members = cx.players.iter().filter_map(|(id, _)| Some((id, known_gens::standing_of(cx, id)?)));
    let before: Vec<_> = members.collect();
    known_gens::set_census(cx, census);
    rewards::close_month(cx);
    for (id, standing) in before {
        marks::show_change(cx, id, Some(standing));
    }
}
