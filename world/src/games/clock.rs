//! A session's deadline and its seconds.
//!
//! Players are told nothing that is not saved, so they play blind while the store is slow. The clock stands still then.

use std::time::Duration;

use devias_protocol::{Countdown, ServerMessage};

use super::session::{Session, Sessions};
use super::{absence, map_events, saved, session, timetable};
use crate::actors::{Ctx, Event, SessionEvent};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId, SessionId};
use crate::ledger::NOTICEABLE;
use crate::text;

const SECOND: Duration = Duration::from_secs(1);
/// Monsters do not wait, so after this long a stall a game that cannot resume is no longer fair.
const INTOLERABLE: Duration = Duration::from_secs(10);
/// After a restart, no deadline comes sooner than this while no member is back.
const WAIT_FOR_FIRST: Duration = Duration::from_mins(5);
/// Once the first member is back, the others have at least this long.
const WAIT_FOR_OTHERS: Duration = Duration::from_mins(1);

#[derive(Default)]
pub(super) struct Clock {
    deadline: Option<Moment>,
    /// What the game asked for. All of it is allowed anew after a restart.
    pub time_allowed: Option<Duration>,
    /// To be shown when the deadline is near.
    countdown: Option<Countdown>,
    /// How long it has stood still in all.
    stood_still: Duration,
    /// Whether the members' screens show a deadline that has been postponed since.
    was_postponed: bool,
    /// Whether the session has resumed with a short deadline, and no member has come back yet.
    awaits_members: bool,
}

fn clock_of(cx: &mut Ctx, id: SessionId) -> Option<&mut Clock> {
    cx.features.get_mut::<Sessions>().get_mut(id).map(|session| &mut session.clock)
}

/// See [`World::set_deadline`](crate::World::set_deadline).
pub(crate) fn set_deadline(cx: &mut Ctx, id: SessionId, time: Duration) {
    set_time_allowed(cx, id, time, None);
}

/// See [`World::count_down`](crate::World::count_down).
pub(crate) fn count_down(cx: &mut Ctx, id: SessionId, time: Duration, countdown: Countdown) {
    set_time_allowed(cx, id, time, Some(countdown));
}

fn set_time_allowed(cx: &mut Ctx, id: SessionId, time: Duration, countdown: Option<Countdown>) {
    let Some(clock) = clock_of(cx, id) else { return };
    clock.time_allowed = Some(time);
    clock.countdown = countdown;
    clock.awaits_members = false;
    move_deadline(cx, id, time);
    saved::note_change(cx, id);
}

fn move_deadline(cx: &mut Ctx, id: SessionId, time: Duration) {
    let deadline = cx.now + time;
    let Some(clock) = clock_of(cx, id) else { return };
    clock.deadline = Some(deadline);
    let countdown_in = clock.countdown.and(time.checked_sub(Countdown::LENGTH));
    cx.after(time, move |cx| reach_deadline(cx, id));
    if let Some(wait) = countdown_in {
        cx.after(wait, move |cx| show_countdown(cx, id));
    }
}

fn show_countdown(cx: &mut Ctx, id: SessionId) {
    let is_due = time_left(cx, id) == Countdown::LENGTH;
    if let Some(countdown) = clock_of(cx, id).and_then(|clock| clock.countdown.take_if(|_| is_due)) {
        session::send_to_members(cx, id, ServerMessage::Countdown(countdown));
    }
}

/// See [`World::deadline`](crate::World::deadline).
pub(crate) fn deadline(cx: &Ctx, id: SessionId) -> Option<Moment> {
    session::session(cx, id)?.clock.deadline
}

/// See [`World::time_left`](crate::World::time_left).
pub(crate) fn time_left(cx: &Ctx, id: SessionId) -> Duration {
    deadline(cx, id).map_or(Duration::ZERO, |deadline| deadline - cx.now)
}

/// See [`World::session_time`](crate::World::session_time).
pub(crate) fn session_time(cx: &Ctx, id: SessionId) -> Moment {
    let stood_still = session::session(cx, id).map_or(Duration::ZERO, |session| session.clock.stood_still);
    Moment(cx.now.0.saturating_sub(stood_still))
}

/// See [`World::lobby_time`](crate::World::lobby_time).
pub(crate) fn lobby_time(cx: &Ctx, id: SessionId, otherwise: Duration) -> Duration {
    let timed = session::session(cx, id).map(Session::definition).filter(|game| game.schedule.is_timed());
    timed.map_or(otherwise, |game| timetable::entry_time_left(cx, game))
}

fn reach_deadline(cx: &mut Ctx, id: SessionId) {
    if deadline(cx, id) != Some(cx.now) {
        return;
    }
    if is_stalled(cx, id) {
        return postpone_deadline(cx, id);
    }
    if let Some(clock) = clock_of(cx, id) {
        clock.deadline = None;
        clock.time_allowed = None;
        clock.awaits_members = false;
    }
    saved::note_change(cx, id);
    cx.notify_session(id, SessionEvent::Deadline);
}

/// Gives the session's deadline, if it has one, another second.
fn postpone_deadline(cx: &mut Ctx, id: SessionId) {
    if let Some(clock) = clock_of(cx, id).filter(|clock| clock.deadline.is_some()) {
        clock.was_postponed = true;
        move_deadline(cx, id, time_left(cx, id) + SECOND);
    }
}

/// Counts the seconds of a session that does not resume, from now until it ends.
pub(super) fn start_own_clock(cx: &mut Ctx, id: SessionId) {
    cx.after(SECOND, move |cx| {
        if session::session(cx, id).is_some() {
            start_own_clock(cx, id);
            pass_second(cx, id);
        }
    });
}

/// Counts the seconds of all sessions that resume. There can be thousands, so they share one timer.
pub(crate) fn start_shared_clock(cx: &mut Ctx) {
    cx.after(SECOND, |cx| {
        start_shared_clock(cx);
        let resuming = session::sessions(cx).filter(|(_, session)| session.resumes);
        for id in resuming.map(|(id, _)| id).collect::<Vec<_>>() {
            pass_second(cx, id);
        }
    });
}

fn pass_second(cx: &mut Ctx, id: SessionId) {
    let Some(session) = session::session(cx, id) else { return };
    if session.is_called_off {
        session::finish_calling_off(cx, id);
    } else if session.definition.is_world_event() {
        // Some run all day. Nobody has entered one, so it cannot stall and nobody can be overdue.
        if !map_events::is_unattended(cx, session) {
            map_events::follow_members(cx, id);
        }
        cx.notify_session(id, SessionEvent::Second);
    } else if !session.resumes && !session.decided && longest_wait(cx, session) >= INTOLERABLE {
        session::announce_to_members(
            cx,
            id,
            text!("core.event_stalled", game = Text::phrase(&session.definition.name)),
        );
        session::cut_short(cx, id);
    } else if is_stalled(cx, id) {
        cx.features.get_mut::<Sessions>()[id].clock.stood_still += SECOND;
        postpone_deadline(cx, id);
    } else {
        if std::mem::take(&mut cx.features.get_mut::<Sessions>()[id].clock.was_postponed) {
            session::redraw_for_accounts(cx, id);
        }
        absence::put_out_overdue(cx, id);
        cx.notify_session(id, SessionEvent::Second);
    }
}

/// Sets the deadline of a session that has just been restored, leaving its members time to come back.
pub(super) fn resume(cx: &mut Ctx, id: SessionId, time_allowed: Duration) {
    if let Some(clock) = clock_of(cx, id) {
        clock.time_allowed = Some(time_allowed);
        clock.awaits_members = time_allowed < WAIT_FOR_FIRST;
        move_deadline(cx, id, time_allowed.max(WAIT_FOR_FIRST));
    }
}

/// Ends the wait of resumed sessions when their first member enters the world or opens a panel.
pub(crate) fn note_return(cx: &mut Ctx, event: Event) {
    let account = match event {
        Event::Entered(id) if let Some(player) = cx.players.get(id) => player.character().account,
        Event::PanelOpened(account, _) => account,
        _ => return,
    };
    let waiting = session::sessions_of(cx, account).filter(|(_, session)| session.clock.awaits_members);
    for id in waiting.map(|(id, _)| id).collect::<Vec<_>>() {
        let clock = &mut cx.features.get_mut::<Sessions>()[id].clock;
        clock.awaits_members = false;
        let time = clock.time_allowed.unwrap_or_default().max(WAIT_FOR_OTHERS);
        move_deadline(cx, id, time);
        session::redraw_for_accounts(cx, id);
    }
}

fn time_held(cx: &Ctx, id: PlayerId) -> Duration {
    let since = match cx.players.connection_of(id) {
        Some(connection) => cx.outbox.held_since(connection),
        // A player who is away cannot log in while the store is busy.
        None => cx.players.get(id).and(cx.saving.writing).map(|(_, since)| since),
    };
    since.map_or(Duration::ZERO, |since| cx.time_since(since))
}

/// See [`World::is_waiting_for_store`](crate::World::is_waiting_for_store).
pub(crate) fn is_waiting_for_store(cx: &Ctx, id: PlayerId) -> bool {
    time_held(cx, id) >= NOTICEABLE
}

/// The longest that the store has kept any of the session's characters waiting.
fn longest_wait(cx: &Ctx, session: &Session) -> Duration {
    let players = session.members.iter().filter_map(|member| member.player);
    players.map(|player| time_held(cx, player)).max().unwrap_or_default()
}

/// Every move of a session that resumes is saved before it is shown, so any delay of the store stalls it.
fn is_stalled(cx: &Ctx, id: SessionId) -> bool {
    session::session(cx, id).is_some_and(|session| {
        longest_wait(cx, session) >= NOTICEABLE
            || session.resumes && (cx.is_store_behind() || !session.is_loaded(cx))
    })
}
