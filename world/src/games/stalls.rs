//! What games do while the store is slow. Players are told nothing that is not saved, so they play blind meanwhile.
//! No clock runs against them then, and a stake that they lose blind comes back.

use std::time::Duration;

use super::session;
use super::session::Sessions;
use crate::actors::Ctx;
use crate::kernel::{PlayerId, SessionId};
use crate::ledger::NOTICEABLE;
use crate::text;

/// Monsters do not wait, so after this long the game is no longer fair.
const INTOLERABLE: Duration = Duration::from_secs(10);

fn time_held(cx: &Ctx, id: PlayerId) -> Duration {
    let since = cx.players.connection_of(id).and_then(|connection| cx.outbox.held_since(connection));
    since.map_or(Duration::ZERO, |since| cx.time_since(since))
}

/// See [`World::is_waiting_for_store`](crate::World::is_waiting_for_store).
pub(crate) fn is_waiting_for_store(cx: &Ctx, id: PlayerId) -> bool {
    time_held(cx, id) >= NOTICEABLE
}

/// The longest that any member has been waiting.
fn stall_of(cx: &Ctx, id: SessionId) -> Duration {
    let members = cx.features.get::<Sessions>().get(id).into_iter().flat_map(|session| &session.members);
    members.map(|member| time_held(cx, member.player)).max().unwrap_or_default()
}

pub(super) fn is_stalled(cx: &Ctx, id: SessionId) -> bool {
    stall_of(cx, id) >= NOTICEABLE
}

/// Calls the session off if it is still undecided after a long stall. Returns whether it did.
pub(super) fn cancel_if_stalled_for_long(cx: &mut Ctx, id: SessionId) -> bool {
    let Some(session) = cx.features.get::<Sessions>().get(id).filter(|session| !session.decided) else {
        return false;
    };
    let is_hopeless = stall_of(cx, id) >= INTOLERABLE;
    if is_hopeless {
        session::announce_to_members(cx, id, text!("core.event_stalled", game = session.definition().name));
        session::cancel_session(cx, id);
    }
    is_hopeless
}
