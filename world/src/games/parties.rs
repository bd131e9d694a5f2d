//! Leaving a party, which also ends a player's part in the party's game.

use super::session;
use crate::actors::{Ctx, Leaving};
use crate::features::party;
use crate::kernel::PlayerId;
use crate::text;

pub(crate) fn remove_from_party(cx: &mut Ctx, id: PlayerId, index: u8) {
    let members = party::party_of(cx, id);
    match members.get(usize::from(index)) {
        Some(member) if *member == id => leave_party(cx, id, Leaving::LeftTheParty),
        Some(_) if members[0] != id => cx.tell(id, text!("core.leader_only")),
        // A leader who has staked nothing must not be able to cost a member its ticket.
        Some(member)
            if session::party_run(cx, *member).is_some_and(|run| cx.players[id].session != Some(run)) =>
        {
            cx.tell(id, text!("core.member_is_playing"));
        }
        Some(member) => leave_party(cx, *member, Leaving::Expelled),
        None => {}
    }
}

/// Takes the player out of its party, and out of the game that it is playing with that party.
pub(crate) fn leave_party(cx: &mut Ctx, id: PlayerId, why: Leaving) {
    if session::party_run(cx, id).is_some() {
        session::put_out_of_session(cx, id, why);
    }
    party::remove_member(cx, id);
}
