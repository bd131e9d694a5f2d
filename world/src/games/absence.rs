//! Keeping the place of a member who has lost its connection.
//!
//! The character stays a player and a member under the same id, so a game that knows nothing of this still counts it,
//! scales to it and pays it. The game's time runs on.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::session::{Member, Sessions};
use super::{clock, session};
use crate::actors::{Ctx, Leaving, SessionEvent};
use crate::features::saved_state::{self, SavedState};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId, SessionId};
use crate::ledger::Owner;
use crate::text;

/// All of a member's absences together may last this many grace times. Without a limit, it could sit out a whole game.
const GRACES_IN_ALL: u32 = 2;

/// How long one member has been away from its session.
#[derive(Clone, Default)]
pub(super) struct Absence {
    /// When the present absence began, by the session's own clock.
    since: Option<Moment>,
    /// The length of all earlier absences.
    earlier: Duration,
    /// Whether the store was slow when the connection went. That may have been the cause, so a member who stays away
    /// gets its stake back.
    pub is_servers_fault: bool,
}

impl Absence {
    /// Returns how long the present absence, or else the next one, may last.
    fn allowance(&self, grace: Duration) -> Duration {
        grace.min(grace.saturating_mul(GRACES_IN_ALL).saturating_sub(self.earlier))
    }
}

/// The name of the game that a character is away from. It is saved, so that one who comes too late can be told.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct AwayFrom(Option<String>);

impl SavedState for AwayFrom {
    const KEY: &str = "core.away_from";
}

fn member_mut(cx: &mut Ctx, id: SessionId, player: PlayerId) -> Option<&mut Member> {
    let session = cx.features.get_mut::<Sessions>().get_mut(id)?;
    session.members.iter_mut().find(|member| member.player == Some(player))
}

/// Returns how long the player's place would be kept if it lost its connection now, or `None` if it would not be kept.
///
/// A client that never got onto the map has its stake back instead, and one whose game is over and paid has nothing to
/// come back for.
pub(crate) fn grace_of(cx: &Ctx, player: PlayerId) -> Option<Duration> {
    let session = session::session(cx, cx.players[player].session?)?;
    let member = session.members.iter().find(|member| member.player == Some(player))?;
    let has_more_to_play = !session.decided || member.stake.is_some();
    let allowance = member.absence.allowance(session.definition.entry.grace);
    let is_kept = session.instance().is_some() && member.has_arrived && has_more_to_play;
    (is_kept && !allowance.is_zero()).then_some(allowance)
}

/// Starts the grace time of a member that is now away, and tells its game and the other members.
pub(crate) fn begin_absence(cx: &mut Ctx, player: PlayerId, grace: Duration) {
    let Some(id) = cx.players[player].session else { return };
    let now = clock::session_time(cx, id);
    let is_servers_fault = clock::is_waiting_for_store(cx, player);
    if let Some(member) = member_mut(cx, id, player) {
        member.absence.since = Some(now);
        member.absence.is_servers_fault = is_servers_fault;
    }
    let game = cx.features.get::<Sessions>()[id].definition.name.clone();
    note_away_from(cx, player, Some(game));
    tell_others(cx, id, player, text!("core.member_away", name = cx.players[player].name(), time = grace));
    cx.notify_session(id, SessionEvent::Away(player));
}

/// Stops the grace time of a member that is back, and tells its game and the other members.
pub(crate) fn finish_absence(cx: &mut Ctx, player: PlayerId) {
    let Some(id) = cx.players[player].session else { return };
    let now = clock::session_time(cx, id);
    if let Some(Member { absence, .. }) = member_mut(cx, id, player) {
        absence.earlier += now - absence.since.take().unwrap_or(now);
        absence.is_servers_fault = false;
    }
    note_away_from(cx, player, None);
    tell_others(cx, id, player, text!("core.member_back", name = cx.players[player].name()));
    cx.notify_session(id, SessionEvent::Returned(player));
}

/// Puts out the members of a session whose grace time is over.
pub(super) fn put_out_overdue(cx: &mut Ctx, id: SessionId) {
    let Some(session) = session::session(cx, id) else { return };
    let now = clock::session_time(cx, id);
    let grace = session.definition.entry.grace;
    let is_overdue = |member: &&Member| {
        member.absence.since.is_some_and(|since| now - since >= member.absence.allowance(grace))
    };
    let overdue: Vec<_> =
        session.members.iter().filter(is_overdue).filter_map(|member| member.player).collect();
    for player in overdue {
        tell_others(cx, id, player, text!("core.member_stays_away", name = cx.players[player].name()));
        session::put_out_of_session(cx, player, Leaving::Disconnected);
    }
}

/// Takes a player who leaves the world out of its session. One whose client never got onto the map gets its stake back,
/// since the client may have crashed.
pub(crate) fn leave_session_by_disconnecting(cx: &mut Ctx, id: PlayerId) {
    let Some(session) = cx.players[id].session else { return };
    session::give_stake_back(cx, session, |member| member.player == Some(id) && !member.has_arrived);
    cx.leave_session(id, Leaving::Disconnected);
    session::remove_leavers(cx, session);
}

/// Tells a character that enters the world, once, if it was away from a game and has not got back into it.
pub(crate) fn tell_of_missed_game(cx: &mut Ctx, player: PlayerId) {
    let owner = Owner::character(&cx.players[player]);
    if let Ok(AwayFrom(Some(game))) = saved_state::state(cx, owner) {
        cx.tell(player, text!("core.game_missed", game = Text::phrase(game)));
        note_away_from(cx, player, None);
    }
}

fn note_away_from(cx: &mut Ctx, player: PlayerId, game: Option<String>) {
    let owner = Owner::character(&cx.players[player]);
    if let Err(error) = saved_state::save_state(cx, owner, &AwayFrom(game)) {
        tracing::error!("the absence of {} was not noted: {error}", cx.players[player].name());
    }
}

fn tell_others(cx: &mut Ctx, id: SessionId, player: PlayerId, text: Text) {
    for member in session::members(cx, id).into_iter().filter(|member| *member != player) {
        cx.tell(member, text.clone());
    }
}
