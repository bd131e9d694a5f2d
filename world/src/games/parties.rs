//! Parties that a game makes, and leaving a party, which also ends a player's part in the party's game.

use super::session;
use crate::actors::{Ctx, Leaving};
use crate::features::party;
use crate::kernel::{PlayerId, SessionId};
use crate::text;

/// See [`World::form_party`](crate::World::form_party).
pub(crate) fn form_party(cx: &mut Ctx, id: SessionId, players: &[PlayerId]) {
    let mut members = Vec::new();
    for player in players {
        party::return_to_own_party(cx, *player);
        if cx.players.get(*player).is_some_and(|it| it.session == Some(id)) && !members.contains(player) {
            members.push(*player);
        }
    }
    party::draft(cx, id, &members);
}

pub(crate) fn remove_from_party(cx: &mut Ctx, id: PlayerId, index: u8) {
    if party::is_drafted(cx, id) {
        return cx.tell(id, text!("core.party_is_fixed"));
    }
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
    party::return_to_own_party(cx, id);
    party::remove_member(cx, id);
}
