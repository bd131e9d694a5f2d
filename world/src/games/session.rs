//! A running mini-game, from its first member to its clean-up.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use devias_protocol::ServerMessage;
use serde::{Deserialize, Serialize};

use super::absence::Absence;
use super::clock::Clock;
use super::map_events::{self, Attendance};
use super::saved::Saving;
use super::stakes::HeldStake;
use super::{calling, clock, contests, saved, stakes, teams, world_events};
use crate::actors::{Ctx, Keeper, Leaving, Notice, SessionEvent};
use crate::data::GameData;
use crate::data::games::MiniGameDefinition;
use crate::features::outlaws::{Hostility, Team};
use crate::features::{ground, instances, party, purses, travel};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId, Crew, InstanceId, PartyId, PlayerId, SessionId};
use crate::ledger::FeatureState;
use crate::plugins::MiniGame;
use crate::{screens, text};

/// An account in a session.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Member {
    pub account: AccountId,
    /// The character that came in, and with which the member goes out. `None` for an account that stays a member
    /// while it is away.
    #[serde(skip)]
    pub player: Option<PlayerId>,
    pub team: Option<Team>,
    /// `None` once it is spent or given back.
    pub stake: Option<HeldStake>,
    /// Whether its client has ever got onto the map.
    #[serde(skip)]
    pub has_arrived: bool,
    pub is_paid: bool,
    #[serde(skip)]
    pub absence: Absence,
}

impl Member {
    pub fn new(account: AccountId, stake: HeldStake) -> Member {
        let stake = Some(stake);
        let absence = Absence::default();
        Member { account, player: None, team: None, stake, has_arrived: false, is_paid: false, absence }
    }

    /// Lower layers take a character out of a session, and the session removes its member later in the step.
    fn has_left(&self, cx: &Ctx, id: SessionId) -> bool {
        self.player
            .is_some_and(|player| cx.players.get(player).is_none_or(|player| player.session != Some(id)))
    }
}

/// One running game. Its rules are the plugin's [`MiniGame`].
pub struct Session {
    pub(super) definition: Arc<MiniGameDefinition>,
    data: Arc<GameData>,
    instance: Option<InstanceId>,
    pub(super) members: Vec<Member>,
    /// Only a world event uses it.
    pub(super) attendance: Attendance,
    /// The party whose characters play it, unless it is shared.
    pub(super) party: Option<PartyId>,
    pub(super) is_admitting: bool,
    /// The party as it was when the first member came in.
    pub(super) invited: Vec<CharacterId>,
    pub(super) decided: bool,
    /// Whether it is to be cancelled as soon as its accounts are loaded and its game has been told.
    pub(super) is_called_off: bool,
    pub(super) waives_cooldown: bool,
    /// `None` leaves it to the usual rules who may strike whom.
    pub(super) hostility: Option<Hostility>,
    pub(super) clock: Clock,
    /// Whether it outlasts a restart.
    pub(super) resumes: bool,
    pub(super) saving: Saving,
    /// Those of its waves. `None` until they are started.
    pub(super) crews: Option<Vec<Crew>>,
    pub(super) waves_are_over: bool,
    /// `None` before it has started, and while it is being called.
    pub(super) game: Option<Box<dyn MiniGame>>,
}

impl Session {
    pub(super) fn new(definition: Arc<MiniGameDefinition>, data: Arc<GameData>) -> Session {
        Session {
            resumes: definition.resumes(),
            definition,
            data,
            instance: None,
            members: Vec::new(),
            attendance: Attendance::default(),
            party: None,
            is_admitting: true,
            invited: Vec::new(),
            decided: false,
            is_called_off: false,
            waives_cooldown: false,
            hostility: None,
            clock: Clock::default(),
            saving: Saving::default(),
            crews: None,
            waves_are_over: false,
            game: None,
        }
    }

    /// The definition that it began with, whatever has been reloaded since. After a restart it is the one that has the
    /// same id, or else one without rules that lets nobody in.
    pub fn definition(&self) -> &Arc<MiniGameDefinition> {
        &self.definition
    }

    /// Its own copy of a map. `None` for a game without one.
    pub fn instance(&self) -> Option<InstanceId> {
        self.instance
    }

    /// Whether it goes on after a restart. Otherwise its stakes are given back then.
    pub fn resumes(&self) -> bool {
        self.resumes
    }

    /// The accounts of its members, in the order in which they came in.
    pub fn accounts(&self) -> impl Iterator<Item = AccountId> {
        self.members.iter().map(|member| member.account)
    }

    /// Whether this member has had its [reward](crate::World::reward).
    pub fn has_paid(&self, account: AccountId) -> bool {
        self.attendance.paid.contains(&account) || self.member(account).is_some_and(|member| member.is_paid)
    }

    pub(super) fn member(&self, account: AccountId) -> Option<&Member> {
        self.members.iter().find(|member| member.account == account)
    }

    pub(super) fn admits_accounts(&self) -> bool {
        self.definition.resumes() && self.is_admitting && !self.is_called_off
    }

    /// Whether the channel has all its members' accounts, which after a restart takes a moment.
    pub(super) fn is_loaded(&self, cx: &Ctx) -> bool {
        !self.resumes || self.accounts().all(|account| cx.accounts.is_loaded(account))
    }
}

/// All sessions that are running, the oldest first.
#[derive(Default)]
pub(crate) struct Sessions(pub(super) BTreeMap<SessionId, Session>);

impl FeatureState for Sessions {}

impl Sessions {
    pub(super) fn get(&self, id: SessionId) -> Option<&Session> {
        self.0.get(&id)
    }

    pub(super) fn get_mut(&mut self, id: SessionId) -> Option<&mut Session> {
        self.0.get_mut(&id)
    }
}

impl Index<SessionId> for Sessions {
    type Output = Session;

    fn index(&self, id: SessionId) -> &Session {
        &self.0[&id]
    }
}

impl IndexMut<SessionId> for Sessions {
    fn index_mut(&mut self, id: SessionId) -> &mut Session {
        self.get_mut(id).expect("the session is running")
    }
}

/// See [`World::session`](crate::World::session).
pub(crate) fn session(cx: &Ctx, id: SessionId) -> Option<&Session> {
    cx.features.get::<Sessions>().get(id)
}

/// See [`World::sessions`](crate::World::sessions).
pub(crate) fn sessions(cx: &Ctx) -> impl Iterator<Item = (SessionId, &Session)> {
    cx.features.get::<Sessions>().0.iter().map(|(id, session)| (*id, session))
}

/// The sessions of which the account itself is a member, rather than one of its characters.
pub(super) fn sessions_of(cx: &Ctx, account: AccountId) -> impl Iterator<Item = (SessionId, &Session)> {
    cx.accounts.keepers_of(account).filter_map(|keeper| match keeper {
        Keeper::Session(id) => Some((id, session(cx, id)?)),
        Keeper::Page(_) => None,
    })
}

fn staying(cx: &Ctx, id: SessionId) -> impl Iterator<Item = &Member> {
    let members = session(cx, id).into_iter().flat_map(|session| &session.members);
    members.filter(move |member| !member.has_left(cx, id))
}

pub(super) fn head_count(cx: &Ctx, id: SessionId) -> usize {
    staying(cx, id).count()
}

/// See [`World::members`](crate::World::members).
pub(crate) fn members(cx: &Ctx, id: SessionId) -> Vec<PlayerId> {
    let admitted =
        staying(cx, id).filter_map(|member| member.player.or_else(|| cx.player_of(member.account)));
    admitted.chain(map_events::players_on_map(cx, id)).collect()
}

/// See [`World::send_to_members`](crate::World::send_to_members).
pub(crate) fn send_to_members(cx: &mut Ctx, id: SessionId, message: ServerMessage) {
    cx.send_to_each(members(cx, id), message);
}

/// See [`World::announce_to_members`](crate::World::announce_to_members).
pub(crate) fn announce_to_members(cx: &mut Ctx, id: SessionId, text: Text) {
    let in_browsers =
        staying(cx, id).filter(|member| member.player.or(cx.player_of(member.account)).is_none());
    for account in in_browsers.map(|member| member.account).collect::<Vec<_>>() {
        screens::tell_account(cx, account, text.clone());
    }
    cx.announce(members(cx, id), text);
}

/// Draws the screens of the members that are accounts again.
pub(super) fn redraw_for_accounts(cx: &mut Ctx, id: SessionId) {
    let accounts = staying(cx, id).filter(|member| member.player.is_none()).map(|member| member.account);
    for account in accounts.collect::<Vec<_>>() {
        screens::redraw_for(cx, account);
    }
}

/// See [`World::data_of`](crate::World::data_of).
pub(crate) fn data_of(cx: &Ctx, id: SessionId) -> &Arc<GameData> {
    session(cx, id).map_or(&cx.data, |session| &session.data)
}

/// See [`World::instance_of`](crate::World::instance_of).
pub(crate) fn instance_of(cx: &Ctx, id: SessionId) -> InstanceId {
    session(cx, id).and_then(Session::instance).unwrap_or_default()
}

/// See [`World::venue_of`](crate::World::venue_of).
pub(crate) fn venue_of(cx: &Ctx, id: SessionId) -> Option<InstanceId> {
    let session = session(cx, id)?;
    session.instance.or_else(|| cx.standing_instance(session.definition.standing_map()?))
}

/// Opens a session without members. Its game starts at the end of the step.
pub(super) fn open_session(cx: &mut Ctx, definition: Arc<MiniGameDefinition>) -> SessionId {
    let id = SessionId(cx.serials.issue());
    let mut session = Session::new(definition.clone(), cx.data.clone());
    if let Some(venue) = &definition.venue {
        session.instance = instances::open_instance(cx, venue.map, id);
        instances::confine(cx, session.instance.unwrap_or_default(), venue.bounds.clone());
    }
    if !session.resumes {
        clock::start_own_clock(cx, id);
    }
    cx.features.get_mut::<Sessions>().0.insert(id, session);
    cx.notices.push_back(Notice::SessionOpened(id));
    id
}

pub(super) fn add_member(cx: &mut Ctx, id: SessionId, member: Member) {
    insert_member(cx, id, member);
    saved::note_change(cx, id);
}

/// As [`add_member`], for a member that the store has already.
pub(super) fn insert_member(cx: &mut Ctx, id: SessionId, member: Member) {
    let account = member.account;
    if member.player.is_none() {
        cx.keep_account(account, Keeper::Session(id));
    }
    cx.features.get_mut::<Sessions>()[id].members.push(member);
    super::watching::note_member(cx, id, account);
    teams::publish_side(cx, id, account);
}

/// What becomes of the stake of a member who goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parting {
    Spend,
    GiveBack,
}

fn remove_member(cx: &mut Ctx, id: SessionId, place: usize, parting: Parting) {
    let Member { account, player, stake, .. } = cx.features.get_mut::<Sessions>()[id].members.remove(place);
    match (stake, parting) {
        (Some(stake), Parting::Spend) => stakes::spend(cx, id, account, stake),
        (Some(stake), Parting::GiveBack) => stakes::give_back(cx, id, account, stake),
        (None, _) => saved::note_change(cx, id),
    }
    teams::publish_side(cx, id, account);
    if let Some(player) = player {
        party::return_to_own_party(cx, player);
    }
    if let Some(player) = player.filter(|_| cx.features.get::<Sessions>()[id].definition.is_contest()) {
        contests::make_peace(cx, id, player);
    }
    if player.is_none() {
        screens::redraw_for(cx, account);
        cx.stop_keeping(account, Keeper::Session(id));
        cx.notify_session(id, SessionEvent::AccountLeft(account));
    }
}

/// Removes the members whose characters have left. Their stakes are spent, unless they could not see the game.
pub(super) fn remove_leavers(cx: &mut Ctx, id: SessionId) {
    while let Some(session) = session(cx, id)
        && let Some(place) = session.members.iter().position(|member| member.has_left(cx, id))
    {
        let member = &session.members[place];
        let was_blind = member.absence.is_servers_fault
            || member.player.is_some_and(|player| clock::is_waiting_for_store(cx, player));
        remove_member(cx, id, place, if was_blind { Parting::GiveBack } else { Parting::Spend });
    }
}

/// See [`World::leave_match`](crate::World::leave_match).
pub(crate) fn leave_match(cx: &mut Ctx, id: SessionId, account: AccountId) {
    remove_leavers(cx, id);
    let Some(session) = session(cx, id) else { return };
    let Some(place) = session.accounts().position(|member| member == account) else { return };
    match session.members[place].player {
        Some(player) => put_out_of_session(cx, player, Leaving::SentOut),
        None => remove_member(cx, id, place, Parting::Spend),
    }
}

/// See [`World::withdraw`](crate::World::withdraw).
pub(crate) fn withdraw(cx: &mut Ctx, id: SessionId, account: AccountId) {
    remove_leavers(cx, id);
    give_stake_back(cx, id, |member| member.account == account);
    leave_match(cx, id, account);
}

pub(super) fn give_stake_back(cx: &mut Ctx, id: SessionId, is_meant: impl Fn(&Member) -> bool) {
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    let Some(member) = session.members.iter_mut().find(|member| is_meant(member)) else { return };
    let account = member.account;
    if let Some(stake) = member.stake.take() {
        stakes::give_back(cx, id, account, stake);
    }
}

/// Gives its stake back to a player whom the server is about to take out of its game.
pub(crate) fn give_stake_back_to(cx: &mut Ctx, player: PlayerId) {
    if let Some(id) = cx.players[player].session {
        give_stake_back(cx, id, |member| member.player == Some(player));
    }
}

/// See [`World::send_out`](crate::World::send_out).
pub(crate) fn send_out(cx: &mut Ctx, id: PlayerId) {
    if cx.players.get(id).is_some() {
        put_out_of_session(cx, id, Leaving::SentOut);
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

/// The undecided session that the player is in as a member of its party, and would leave with it.
pub(super) fn party_run(cx: &Ctx, id: PlayerId) -> Option<SessionId> {
    let player = &cx.players[id];
    let is_partys =
        |session: &Session| player.party.is_some() && session.party == player.party && !session.decided;
    player.session.filter(|session| is_partys(&cx.features.get::<Sessions>()[*session]))
}

/// See [`World::close_admission`](crate::World::close_admission).
pub(crate) fn close_admission(cx: &mut Ctx, id: SessionId) {
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.is_admitting = false;
        saved::note_change(cx, id);
    }
}

/// See [`World::decide_session`](crate::World::decide_session).
pub(crate) fn decide_session(cx: &mut Ctx, id: SessionId) {
    close_admission(cx, id);
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.decided = true;
    }
}

/// See [`World::end_session`](crate::World::end_session).
pub(crate) fn end_session(cx: &mut Ctx, id: SessionId) {
    let Some(ending) = session(cx, id) else { return };
    for account in ending.accounts().collect::<Vec<_>>() {
        leave_match(cx, id, account);
    }
    super::lending::clear_lent_items(cx, id);
    world_events::note_end(cx, id);
    purses::sweep_session_purses(cx, id);
    saved::delete_record(cx, id);
    if let Some(instance) =
        cx.features.get_mut::<Sessions>().0.remove(&id).and_then(|session| session.instance)
    {
        instances::close_instance(cx, instance);
    }
}

/// See [`World::cancel_session`](crate::World::cancel_session).
pub(crate) fn cancel_session(cx: &mut Ctx, id: SessionId) {
    if session(cx, id).is_some_and(|session| !session.is_loaded(cx)) {
        cx.features.get_mut::<Sessions>()[id].is_called_off = true;
        return;
    }
    for (account, stake) in stakes::take_all(cx, id) {
        stakes::give_back(cx, id, account, stake);
    }
    if let Some(instance) = session(cx, id).and_then(Session::instance) {
        ground::return_dropped_items(cx, instance);
    }
    end_session(cx, id);
}

/// Cancels a session that the server cannot go on with. It must not be called from a plugin's code.
///
/// A contest hears of it first, since its clients stay in a mode of their own until they are told of the end.
pub(crate) fn cut_short(cx: &mut Ctx, id: SessionId) {
    match cx.features.get_mut::<Sessions>().get_mut(id) {
        Some(session) if session.definition.is_contest() => {
            session.is_called_off = true;
            calling::tell_mini_game(cx, id, SessionEvent::CalledOff, true);
        }
        _ => cancel_session(cx, id),
    }
}

/// Cancels a session on an admin's order, after its game has had the chance to pay out what it holds.
pub(super) fn call_off_session(cx: &mut Ctx, id: SessionId, name: &str) {
    remove_leavers(cx, id);
    let news = if cx.features.get::<Sessions>()[id].definition.is_world_event() {
        text!("core.event_stopped", game = Text::phrase(name))
    } else {
        text!("core.event_called_off", game = Text::phrase(name))
    };
    announce_to_members(cx, id, news);
    cx.features.get_mut::<Sessions>()[id].is_called_off = true;
    finish_calling_off(cx, id);
}

/// Does nothing until the members' accounts are loaded. The session's clock tries again each second.
pub(super) fn finish_calling_off(cx: &mut Ctx, id: SessionId) {
    if session(cx, id).is_some_and(|session| session.is_loaded(cx)) {
        cx.notify_session(id, SessionEvent::CalledOff);
    }
}
