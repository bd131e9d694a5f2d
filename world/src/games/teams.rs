//! A session's teams, and who of its members may strike whom.

use super::session::Sessions;
use super::{saved, session};
use crate::actors::Ctx;
use crate::features::outlaws::{self, Hostility, Side, Team};
use crate::kernel::{AccountId, SessionId};

/// See [`World::set_team`](crate::World::set_team).
pub(crate) fn set_team(cx: &mut Ctx, id: SessionId, account: AccountId, team: Option<Team>) {
    session::remove_leavers(cx, id);
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    if let Some(member) = session.members.iter_mut().find(|member| member.account == account) {
        member.team = team;
        publish_side(cx, id, account);
        saved::note_change(cx, id);
    }
}

/// See [`World::team_of`](crate::World::team_of).
pub(crate) fn team_of(cx: &Ctx, id: SessionId, account: AccountId) -> Option<Team> {
    session::session(cx, id)?.member(account)?.team
}

/// See [`World::set_hostility`](crate::World::set_hostility).
pub(crate) fn set_hostility(cx: &mut Ctx, id: SessionId, hostility: Hostility) {
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    session.hostility = Some(hostility);
    for account in session.accounts().collect::<Vec<_>>() {
        publish_side(cx, id, account);
    }
    saved::note_change(cx, id);
}

/// Tells the rules of combat, which are a lower layer, where the account now stands in this session.
pub(super) fn publish_side(cx: &mut Ctx, id: SessionId, account: AccountId) {
    let side = session::session(cx, id).and_then(|session| {
        Some(Side {
            hostility: session.hostility?,
            team: session.member(account)?.team,
            venue: session::venue_of(cx, id),
        })
    });
    outlaws::set_side(cx, account, id, side);
}
