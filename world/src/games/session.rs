//! A running mini-game, from its first member to its clean-up.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{Countdown, GateId, ServerMessage};
use slotmap::SlotMap;

use super::{stalls, timetable};
use crate::actors::{Ctx, Leaving, Notice, SessionEvent};
use crate::data::GameData;
use crate::data::games::MiniGameDefinition;
use crate::features::{deliveries, ground, instances, party, travel};
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, Crew, DeliveryId, InstanceId, Moment, PartyId, PlayerId, SessionId};
use crate::ledger::FeatureState;
use crate::plugins;
use crate::plugins::{MiniGame, World};

const SECOND: Duration = Duration::from_secs(1);

pub(super) struct Member {
    pub player: PlayerId,
    /// The ticket and the fee, until they are spent for good.
    pub stake: Option<DeliveryId>,
    /// Whether its client has ever got onto the map.
    pub has_arrived: bool,
    pub is_paid: bool,
}

/// One running game. Its rules and their state are the plugin's [`MiniGame`].
pub struct Session {
    definition: Arc<MiniGameDefinition>,
    data: Arc<GameData>,
    instance: Option<InstanceId>,
    pub(super) members: Vec<Member>,
    pub(super) party: Option<PartyId>,
    pub(super) is_admitting: bool,
    /// The party as it was when the first member came in.
    pub(super) invited: Vec<CharacterId>,
    pub(super) decided: bool,
    deadline: Moment,
    /// To be shown when the deadline is near.
    countdown: Option<Countdown>,
    /// Those of its waves. `None` until they are started.
    pub(super) crews: Option<Vec<Crew>>,
    pub(super) waves_are_over: bool,
    /// `None` while it is being called.
    game: Option<Box<dyn MiniGame>>,
}

/// All sessions that are running.
pub(crate) type Sessions = SlotMap<SessionId, Session>;

impl FeatureState for Sessions {}

impl Session {
    /// The one that it began with, whatever has been reloaded since.
    pub fn definition(&self) -> &Arc<MiniGameDefinition> {
        &self.definition
    }

    /// `None` for a game without a map.
    pub fn instance(&self) -> Option<InstanceId> {
        self.instance
    }
}

/// See [`World::session`](crate::World::session).
pub(crate) fn session(cx: &Ctx, id: SessionId) -> Option<&Session> {
    cx.features.get::<Sessions>().get(id)
}

/// See [`World::sessions`](crate::World::sessions).
pub(crate) fn sessions(cx: &Ctx) -> impl Iterator<Item = (SessionId, &Session)> {
    cx.features.get::<Sessions>().iter()
}

/// See [`World::members`](crate::World::members).
pub(crate) fn members(cx: &Ctx, id: SessionId) -> Vec<PlayerId> {
    let members = self::session(cx, id).into_iter().flat_map(|session| &session.members);
    members.map(|member| member.player).filter(|player| is_in_session(cx, *player, id)).collect()
}

fn is_in_session(cx: &Ctx, player: PlayerId, id: SessionId) -> bool {
    cx.players.get(player).is_some_and(|player| player.session == Some(id))
}

/// See [`World::set_deadline`](crate::World::set_deadline).
pub(crate) fn set_deadline(cx: &mut Ctx, id: SessionId, time: Duration) {
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.deadline = cx.now + time;
        session.countdown = None;
        cx.after(time, move |cx| session_deadline(cx, id));
    }
}

/// See [`World::count_down`](crate::World::count_down).
pub(crate) fn count_down(cx: &mut Ctx, id: SessionId, time: Duration, countdown: Countdown) {
    set_deadline(cx, id, time);
    if let Some((session, wait)) =
        cx.features.get_mut::<Sessions>().get_mut(id).zip(time.checked_sub(Countdown::LENGTH))
    {
        session.countdown = Some(countdown);
        cx.after(wait, move |cx| session_countdown(cx, id));
    }
}

fn session_countdown(cx: &mut Ctx, id: SessionId) {
    let is_due = time_left(cx, id) == Countdown::LENGTH;
    if let Some(countdown) = cx
        .features
        .get_mut::<Sessions>()
        .get_mut(id)
        .and_then(|session| session.countdown.take_if(|_| is_due))
    {
        send_to_members(cx, id, ServerMessage::Countdown(countdown));
    }
}

/// See [`World::send_to_members`](crate::World::send_to_members).
pub(crate) fn send_to_members(cx: &mut Ctx, id: SessionId, message: ServerMessage) {
    cx.send_to_each(members(cx, id), message);
}

/// See [`World::announce_to_members`](crate::World::announce_to_members).
pub(crate) fn announce_to_members(cx: &mut Ctx, id: SessionId, text: Text) {
    cx.announce(members(cx, id), text);
}

/// See [`World::data_of`](crate::World::data_of).
pub(crate) fn data_of(cx: &Ctx, id: SessionId) -> &Arc<GameData> {
    cx.features.get::<Sessions>().get(id).map_or(&cx.data, |session| &session.data)
}

/// See [`World::instance_of`](crate::World::instance_of).
pub(crate) fn instance_of(cx: &Ctx, id: SessionId) -> InstanceId {
    cx.features.get::<Sessions>().get(id).and_then(Session::instance).unwrap_or_default()
}

/// See [`World::lobby_time`](crate::World::lobby_time).
pub(crate) fn lobby_time(cx: &Ctx, id: SessionId, otherwise: Duration) -> Duration {
    let timed = cx
        .features
        .get::<Sessions>()
        .get(id)
        .map(Session::definition)
        .filter(|game| game.schedule.is_timed());
    timed.map_or(otherwise, |game| timetable::entry_time_left(cx, game))
}

/// See [`World::time_left`](crate::World::time_left).
pub(crate) fn time_left(cx: &Ctx, id: SessionId) -> Duration {
    let deadline = cx
        .features
        .get::<Sessions>()
        .get(id)
        .map(|session| session.deadline)
        .filter(|deadline| *deadline != Moment::NEVER);
    deadline.map_or(Duration::ZERO, |deadline| deadline - cx.now)
}

/// See [`World::close_admission`](crate::World::close_admission).
pub(crate) fn close_admission(cx: &mut Ctx, id: SessionId) {
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.is_admitting = false;
    }
}

/// See [`World::settle_stakes`](crate::World::settle_stakes).
pub(crate) fn settle_stakes(cx: &mut Ctx, id: SessionId) {
    remove_leavers(cx, id);
    let members =
        cx.features.get_mut::<Sessions>().get_mut(id).into_iter().flat_map(|session| &mut session.members);
    for stake in members.filter_map(|member| member.stake.take()).collect::<Vec<_>>() {
        deliveries::close_escrow(cx, stake);
    }
}

/// See [`World::decide_session`](crate::World::decide_session).
pub(crate) fn decide_session(cx: &mut Ctx, id: SessionId) {
    close_admission(cx, id);
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.decided = true;
    }
}

/// See [`World::send_out`](crate::World::send_out).
pub(crate) fn send_out(cx: &mut Ctx, id: PlayerId) {
    if cx.players.get(id).is_some() {
        put_out_of_session(cx, id, Leaving::SentOut);
    }
}

/// See [`World::end_session`](crate::World::end_session).
pub(crate) fn end_session(cx: &mut Ctx, id: SessionId) {
    remove_leavers(cx, id);
    for member in members(cx, id) {
        put_out_of_session(cx, member, Leaving::SentOut);
    }
    if let Some(instance) = cx.features.get_mut::<Sessions>().remove(id).and_then(|session| session.instance)
    {
        instances::close_instance(cx, instance);
    }
}

/// See [`World::cancel_session`](crate::World::cancel_session).
pub(crate) fn cancel_session(cx: &mut Ctx, id: SessionId) {
    remove_leavers(cx, id);
    let members =
        cx.features.get_mut::<Sessions>().get_mut(id).into_iter().flat_map(|session| &mut session.members);
    for stake in members.filter_map(|member| member.stake.take()).collect::<Vec<_>>() {
        deliveries::release_escrow(cx, stake);
    }
    ground::return_dropped_items(cx, instance_of(cx, id));
    end_session(cx, id);
}

pub(crate) fn cancel_all_sessions(cx: &mut Ctx) {
    for id in cx.features.get_mut::<Sessions>().keys().collect::<Vec<_>>() {
        cancel_session(cx, id);
    }
}

pub(super) fn open_session(cx: &mut Ctx, definition: Arc<MiniGameDefinition>, first: PlayerId) -> SessionId {
    let venue = definition.venue.clone();
    let is_shared = definition.entry.shared;
    let invited =
        party::party_of(cx, first).into_iter().map(|member| cx.players[member].character().id).collect();
    let id = cx.features.get_mut::<Sessions>().insert(Session {
        definition,
        data: cx.data.clone(),
        instance: None,
        members: Vec::new(),
        party: cx.players[first].party.filter(|_| !is_shared),
        is_admitting: true,
        invited,
        decided: false,
        deadline: Moment::NEVER,
        countdown: None,
        crews: None,
        waves_are_over: false,
        game: None,
    });
    if let Some(venue) = venue {
        cx.features.get_mut::<Sessions>()[id].instance = instances::open_instance(cx, venue.map, id);
        instances::confine(cx, instance_of(cx, id), venue.bounds);
    }
    cx.after(SECOND, move |cx| session_second(cx, id));
    id
}

/// Settles the stakes of those who have left. They are spent, unless the player could not see the game.
pub(super) fn remove_leavers(cx: &mut Ctx, id: SessionId) {
    let staying = members(cx, id);
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    let leavers: Vec<_> =
        session.members.extract_if(.., |member| !staying.contains(&member.player)).collect();
    for Member { player, stake, .. } in leavers {
        match stake {
            Some(stake) if stalls::is_waiting_for_store(cx, player) => deliveries::release_escrow(cx, stake),
            Some(stake) => deliveries::close_escrow(cx, stake),
            None => {}
        }
    }
}

/// A player whose client never got onto the map gets its stake back, since the client may have crashed.
pub(crate) fn leave_session_by_disconnecting(cx: &mut Ctx, id: PlayerId) {
    let Some(session) = cx.players[id].session else { return };
    let mut members = cx.features.get_mut::<Sessions>()[session].members.iter_mut();
    let still_loading = members.find(|member| member.player == id && !member.has_arrived);
    if let Some(stake) = still_loading.and_then(|member| member.stake.take()) {
        deliveries::release_escrow(cx, stake);
    }
    cx.leave_session(id, Leaving::Disconnected);
    remove_leavers(cx, session);
}

/// The undecided session that the player is in as a member of its party, and would leave with it.
pub(super) fn party_run(cx: &Ctx, id: PlayerId) -> Option<SessionId> {
    let player = &cx.players[id];
    let is_partys =
        |session: &Session| player.party.is_some() && session.party == player.party && !session.decided;
    player.session.filter(|session| is_partys(&cx.features.get::<Sessions>()[*session]))
}

fn note_arrival(cx: &mut Ctx, id: SessionId, player: PlayerId) {
    let members = cx.features.get_mut::<Sessions>().get_mut(id).into_iter().flat_map(|it| &mut it.members);
    for member in members.filter(|member| member.player == player) {
        member.has_arrived = true;
    }
}

pub(super) fn put_out_of_session(cx: &mut Ctx, id: PlayerId, why: Leaving) {
    let Some(session) = cx.players[id].session else { return };
    let venue = &cx.features.get::<Sessions>()[session].definition.venue;
    let exit = venue.as_ref().map(|venue| venue.exit_gate);
    cx.leave_session(id, why);
    remove_leavers(cx, session);
    if let Some(exit) = exit {
        travel::teleport_to_standing_map(cx, id, exit);
    }
}

fn session_deadline(cx: &mut Ctx, id: SessionId) {
    if cx.features.get::<Sessions>().get(id).is_none_or(|session| session.deadline != cx.now) {
        return;
    }
    if stalls::is_stalled(cx, id) {
        return postpone_deadline(cx, id);
    }
    cx.features.get_mut::<Sessions>()[id].deadline = Moment::NEVER;
    cx.notify_session(id, SessionEvent::Deadline);
}

/// Gives the session's deadline, if it has one, another second.
fn postpone_deadline(cx: &mut Ctx, id: SessionId) {
    let time = time_left(cx, id) + SECOND;
    match cx.features.get::<Sessions>()[id].countdown {
        _ if cx.features.get::<Sessions>()[id].deadline == Moment::NEVER => {}
        Some(countdown) => count_down(cx, id, time, countdown),
        None => set_deadline(cx, id, time),
    }
}

fn session_second(cx: &mut Ctx, id: SessionId) {
    if !cx.features.get_mut::<Sessions>().contains_key(id) || stalls::cancel_if_stalled_for_long(cx, id) {
        return;
    }
    cx.after(SECOND, move |cx| session_second(cx, id));
    if stalls::is_stalled(cx, id) {
        postpone_deadline(cx, id);
    } else {
        cx.notify_session(id, SessionEvent::Second);
    }
}

/// Has the plugin begin the game of a session that has just got its first member.
pub(crate) fn start_game(cx: &mut Ctx, id: SessionId) {
    let Some(definition) = session(cx, id).map(Session::definition) else { return };
    let plugin = definition.plugin;
    if let Some(rules) = definition.session_rules().cloned() {
        let game = plugins::run_as(cx, plugin, |world| rules.start(world, id));
        put_game_back(cx, id, game);
    }
}

pub(crate) fn tell_mini_game(cx: &mut Ctx, id: SessionId, event: SessionEvent) {
    remove_leavers(cx, id);
    if let SessionEvent::Arrived(player) = event {
        note_arrival(cx, id, player);
    }
    with_game(cx, id, |game, world| game.handle(world, event));
    let more_to_hear =
        || cx.notices.iter().any(|notice| matches!(notice, Notice::Session(other, _) if *other == id));
    if cx.features.get::<Sessions>().get(id).is_some_and(|session| session.members.is_empty())
        && !more_to_hear()
    {
        end_session(cx, id);
    }
}

pub(crate) fn ask_mini_game_about_gate(cx: &mut Ctx, id: PlayerId, gate: GateId) -> Result<(), Text> {
    let player = &cx.players[id];
    let session = player
        .session
        .filter(|session| cx.features.get_mut::<Sessions>()[*session].instance == Some(player.instance()));
    session
        .and_then(|session| with_game(cx, session, |game, world| game.may_pass(world, id, gate)))
        .unwrap_or(Ok(()))
}

fn with_game<T>(
    cx: &mut Ctx,
    id: SessionId,
    call: impl FnOnce(&mut dyn MiniGame, &mut World) -> T,
) -> Option<T> {
    let session = cx.features.get_mut::<Sessions>().get_mut(id)?;
    let mut game = session.game.take()?;
    let plugin = session.definition.plugin;
    let result = plugins::run_as(cx, plugin, |world| call(game.as_mut(), world));
    put_game_back(cx, id, game);
    Some(result)
}

/// The game may have ended its own session meanwhile.
fn put_game_back(cx: &mut Ctx, id: SessionId, game: Box<dyn MiniGame>) {
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.game = Some(game);
    }
}
