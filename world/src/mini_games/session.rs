//! A running mini-game, from its first member to its clean-up.

use crate::feature_state::FeatureState;
use slotmap::SlotMap;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{Countdown, GateId, ServerMessage};

use super::{Leaving, MiniGame, MiniGameDefinition, SessionEvent};
use crate::monsters::Crew;
use crate::plugins::Notice;
use crate::{CharacterId, DeliveryId, GameData, InstanceId, Moment, PartyId, PlayerId, Text, World};

const SECOND: Duration = Duration::from_secs(1);

slotmap::new_key_type! {
    /// One playing of a mini-game. It means nothing once that has ended.
    pub struct SessionId;
}

impl SessionId {
    /// Tells it from all others of its channel's run, as in an address.
    pub fn number(self) -> u64 {
        slotmap::Key::data(&self).as_ffi()
    }
}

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

impl World {
    /// `None` once it has ended.
    pub fn session(&self, id: SessionId) -> Option<&Session> {
        self.features.get::<Sessions>().get(id)
    }

    /// All that are running.
    pub fn sessions(&self) -> impl Iterator<Item = (SessionId, &Session)> {
        self.features.get::<Sessions>().iter()
    }

    /// In the order in which they came in.
    pub fn members(&self, id: SessionId) -> Vec<PlayerId> {
        let members = self.session(id).into_iter().flat_map(|session| &session.members);
        members.map(|member| member.player).filter(|player| self.is_in_session(*player, id)).collect()
    }

    fn is_in_session(&self, player: PlayerId, id: SessionId) -> bool {
        self.players.get(player).is_some_and(|player| player.session == Some(id))
    }

    /// Raises [`SessionEvent::Deadline`] after this time, in place of any earlier deadline.
    pub fn set_deadline(&mut self, id: SessionId, time: Duration) {
        if let Some(session) = self.features.get_mut::<Sessions>().get_mut(id) {
            (session.deadline, session.countdown) = (self.now + time, None);
            self.after(time, move |cx| cx.session_deadline(id));
        }
    }

    /// As [`set_deadline`](Self::set_deadline), and the members' clients count its last 30 seconds. With less time
    /// than that they would count wrongly, and are not asked to.
    pub fn count_down(&mut self, id: SessionId, time: Duration, countdown: Countdown) {
        self.set_deadline(id, time);
        if let Some((session, wait)) =
            self.features.get_mut::<Sessions>().get_mut(id).zip(time.checked_sub(Countdown::LENGTH))
        {
            session.countdown = Some(countdown);
            self.after(wait, move |cx| cx.session_countdown(id));
        }
    }

    pub(crate) fn session_countdown(&mut self, id: SessionId) {
        let is_due = self.time_left(id) == Countdown::LENGTH;
        if let Some(countdown) = self
            .features
            .get_mut::<Sessions>()
            .get_mut(id)
            .and_then(|session| session.countdown.take_if(|_| is_due))
        {
            self.send_to_members(id, ServerMessage::Countdown(countdown));
        }
    }

    /// The message is encoded once for all of them.
    pub fn send_to_members(&mut self, id: SessionId, message: ServerMessage) {
        self.send_to_each(self.members(id), message);
    }

    /// A golden notice in the middle of the members' screens.
    pub fn announce_to_members(&mut self, id: SessionId, text: Text) {
        self.announce(self.members(id), text);
    }

    /// The data that a session began with, whatever has been reloaded since. Its monsters are made from that.
    pub fn data_of(&self, id: SessionId) -> &Arc<GameData> {
        self.features.get::<Sessions>().get(id).map_or(&self.data, |session| &session.data)
    }

    /// The data that an instance's monsters are made from. A session's instance keeps what it began with.
    pub(crate) fn data_in(&self, instance: InstanceId) -> &Arc<GameData> {
        self.instances.get(instance).and_then(|instance| instance.data.as_ref()).unwrap_or(&self.data)
    }

    /// The session's own instance. Without one it is an id that names nothing.
    pub fn instance_of(&self, id: SessionId) -> InstanceId {
        self.features.get::<Sessions>().get(id).and_then(Session::instance).unwrap_or_default()
    }

    /// For a session's first phase: until its doors close, or `otherwise` if its game has no times.
    pub fn lobby_time(&self, id: SessionId, otherwise: Duration) -> Duration {
        let timed = self
            .features
            .get::<Sessions>()
            .get(id)
            .map(Session::definition)
            .filter(|game| game.schedule.is_timed());
        timed.map_or(otherwise, |game| self.entry_time_left(game))
    }

    /// Until the deadline, or zero if there is none.
    pub fn time_left(&self, id: SessionId) -> Duration {
        let deadline = self
            .features
            .get::<Sessions>()
            .get(id)
            .map(|session| session.deadline)
            .filter(|deadline| *deadline != Moment::NEVER);
        deadline.map_or(Duration::ZERO, |deadline| deadline - self.now)
    }

    /// No latecomers from now on.
    pub fn close_admission(&mut self, id: SessionId) {
        if let Some(session) = self.features.get_mut::<Sessions>().get_mut(id) {
            session.is_admitting = false;
        }
    }

    /// Spends the members' tickets and fees for good. Call it in the step that hands out the prize: both are
    /// then saved together, and no crash leaves anyone with both or neither.
    pub fn settle_stakes(&mut self, id: SessionId) {
        self.remove_leavers(id);
        let members = self
            .features
            .get_mut::<Sessions>()
            .get_mut(id)
            .into_iter()
            .flat_map(|session| &mut session.members);
        for stake in members.filter_map(|member| member.stake.take()).collect::<Vec<_>>() {
            self.close_escrow(stake);
        }
    }

    /// The game is won or lost, and what remains is time to loot. The party may now part, or start another.
    pub fn decide_session(&mut self, id: SessionId) {
        self.close_admission(id);
        if let Some(session) = self.features.get_mut::<Sessions>().get_mut(id) {
            session.decided = true;
        }
    }

    /// Puts one member out, at the exit gate.
    pub fn send_out(&mut self, id: PlayerId) {
        if self.players.get(id).is_some() {
            self.put_out_of_session(id, Leaving::SentOut);
        }
    }

    /// Sends everyone out and removes the instance. Reserved drops still lying there become deliveries.
    pub fn end_session(&mut self, id: SessionId) {
        self.remove_leavers(id);
        self.members(id).into_iter().for_each(|member| self.put_out_of_session(member, Leaving::SentOut));
        if let Some(instance) =
            self.features.get_mut::<Sessions>().remove(id).and_then(|session| session.instance)
        {
            self.close_instance(instance);
        }
    }

    /// Ends a session through no fault of its members, who get back what has not been settled.
    pub fn cancel_session(&mut self, id: SessionId) {
        self.remove_leavers(id);
        let members = self
            .features
            .get_mut::<Sessions>()
            .get_mut(id)
            .into_iter()
            .flat_map(|session| &mut session.members);
        for stake in members.filter_map(|member| member.stake.take()).collect::<Vec<_>>() {
            self.release_escrow(stake);
        }
        self.return_dropped_items(self.instance_of(id));
        self.end_session(id);
    }

    pub(crate) fn cancel_all_sessions(&mut self) {
        self.features
            .get_mut::<Sessions>()
            .keys()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| self.cancel_session(id));
    }

    pub(super) fn open_session(&mut self, definition: Arc<MiniGameDefinition>, first: PlayerId) -> SessionId {
        let (venue, is_shared) = (definition.venue.clone(), definition.entry.shared);
        let invited =
            self.party_of(first).into_iter().map(|member| self.players[member].character().id).collect();
        let id = self.features.get_mut::<Sessions>().insert(Session {
            definition,
            data: self.data.clone(),
            instance: None,
            members: Vec::new(),
            party: self.players[first].party.filter(|_| !is_shared),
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
            self.features.get_mut::<Sessions>()[id].instance = self.open_instance(venue.map, id);
            self.confine(self.instance_of(id), venue.bounds);
        }
        self.after(SECOND, move |cx| cx.session_second(id));
        id
    }

    /// Takes the player out of its session, if it is in one. The session settles its stake before it next acts.
    pub(crate) fn leave_session(&mut self, id: PlayerId, why: Leaving) {
        if let Some(session) = self.players[id].session.take() {
            self.notify_session(session, SessionEvent::Left(id, why));
        }
    }

    /// Settles the stakes of those who have left. They are spent, unless the player could not see the game.
    pub(super) fn remove_leavers(&mut self, id: SessionId) {
        let staying = self.members(id);
        let Some(session) = self.features.get_mut::<Sessions>().get_mut(id) else { return };
        let leavers: Vec<_> =
            session.members.extract_if(.., |member| !staying.contains(&member.player)).collect();
        for Member { player, stake, .. } in leavers {
            match stake {
                Some(stake) if self.is_waiting_for_store(player) => self.release_escrow(stake),
                Some(stake) => self.close_escrow(stake),
                None => {}
            }
        }
    }

    /// A player whose client never got onto the map gets its stake back, since the client may have crashed.
    pub(crate) fn leave_session_by_disconnecting(&mut self, id: PlayerId) {
        let Some(session) = self.players[id].session else { return };
        let mut members = self.features.get_mut::<Sessions>()[session].members.iter_mut();
        let still_loading = members.find(|member| member.player == id && !member.has_arrived);
        if let Some(stake) = still_loading.and_then(|member| member.stake.take()) {
            self.release_escrow(stake);
        }
        self.leave_session(id, Leaving::Disconnected);
        self.remove_leavers(session);
    }

    /// The undecided session that the player is in as a member of its party, and would leave with it.
    pub(crate) fn party_run(&self, id: PlayerId) -> Option<SessionId> {
        let player = &self.players[id];
        let is_partys =
            |session: &Session| player.party.is_some() && session.party == player.party && !session.decided;
        player.session.filter(|session| is_partys(&self.features.get::<Sessions>()[*session]))
    }

    fn note_arrival(&mut self, id: SessionId, player: PlayerId) {
        let members =
            self.features.get_mut::<Sessions>().get_mut(id).into_iter().flat_map(|it| &mut it.members);
        for member in members.filter(|member| member.player == player) {
            member.has_arrived = true;
        }
    }

    pub(crate) fn put_out_of_session(&mut self, id: PlayerId, why: Leaving) {
        let Some(session) = self.players[id].session else { return };
        let venue = &self.features.get::<Sessions>()[session].definition.venue;
        let exit = venue.as_ref().map(|venue| venue.exit_gate);
        self.leave_session(id, why);
        self.remove_leavers(session);
        if let Some(exit) = exit {
            self.teleport_to_standing_map(id, exit);
        }
    }

    pub(crate) fn session_deadline(&mut self, id: SessionId) {
        if self.features.get::<Sessions>().get(id).is_none_or(|session| session.deadline != self.now) {
            return;
        }
        if self.is_stalled(id) {
            return self.postpone_deadline(id);
        }
        self.features.get_mut::<Sessions>()[id].deadline = Moment::NEVER;
        self.notify_session(id, SessionEvent::Deadline);
    }

    /// Gives the session's deadline, if it has one, another second.
    fn postpone_deadline(&mut self, id: SessionId) {
        let time = self.time_left(id) + SECOND;
        match self.features.get::<Sessions>()[id].countdown {
            _ if self.features.get::<Sessions>()[id].deadline == Moment::NEVER => {}
            Some(countdown) => self.count_down(id, time, countdown),
            None => self.set_deadline(id, time),
        }
    }

    pub(crate) fn session_second(&mut self, id: SessionId) {
        if !self.features.get_mut::<Sessions>().contains_key(id) || self.cancel_if_stalled_for_long(id) {
            return;
        }
        self.after(SECOND, move |cx| cx.session_second(id));
        if self.is_stalled(id) {
            self.postpone_deadline(id);
        } else {
            self.notify_session(id, SessionEvent::Second);
        }
    }

    pub(crate) fn notify_session(&mut self, id: SessionId, event: SessionEvent) {
        self.notices.push_back(Notice::Session(id, event));
    }

    /// Has the plugin begin the game of a session that has just got its first member.
    pub(crate) fn start_game(&mut self, id: SessionId) {
        let Some(definition) = self.session(id).map(Session::definition) else { return };
        let plugin = definition.plugin;
        if let Some(rules) = definition.session_rules().cloned() {
            let game = self.run_as(plugin, |world| rules.start(world, id));
            self.put_game_back(id, game);
        }
    }

    pub(crate) fn tell_mini_game(&mut self, id: SessionId, event: SessionEvent) {
        self.remove_leavers(id);
        if let SessionEvent::Arrived(player) = event {
            self.note_arrival(id, player);
        }
        self.with_game(id, |game, world| game.handle(world, event));
        let more_to_hear =
            || self.notices.iter().any(|notice| matches!(notice, Notice::Session(other, _) if *other == id));
        if self.features.get::<Sessions>().get(id).is_some_and(|session| session.members.is_empty())
            && !more_to_hear()
        {
            self.end_session(id);
        }
    }

    pub(crate) fn ask_mini_game_about_gate(&mut self, id: PlayerId, gate: GateId) -> Result<(), Text> {
        let player = &self.players[id];
        let session = player.session.filter(|session| {
            self.features.get_mut::<Sessions>()[*session].instance == Some(player.instance())
        });
        session
            .and_then(|session| self.with_game(session, |game, world| game.may_pass(world, id, gate)))
            .unwrap_or(Ok(()))
    }

    fn with_game<T>(
        &mut self,
        id: SessionId,
        call: impl FnOnce(&mut dyn MiniGame, &mut World) -> T,
    ) -> Option<T> {
        let session = self.features.get_mut::<Sessions>().get_mut(id)?;
        let (mut game, plugin) = (session.game.take()?, session.definition.plugin);
        let result = self.run_as(plugin, |world| call(game.as_mut(), world));
        self.put_game_back(id, game);
        Some(result)
    }

    /// The game may have ended its own session meanwhile.
    pub(super) fn put_game_back(&mut self, id: SessionId, game: Box<dyn MiniGame>) {
        if let Some(session) = self.features.get_mut::<Sessions>().get_mut(id) {
            session.game = Some(game);
        }
    }
}
