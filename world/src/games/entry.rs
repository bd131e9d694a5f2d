//! Admission. One check applies a definition's `entry` to every kind of game.

use std::sync::Arc;

use devias_protocol::Zen;

use super::refusal::EntryRefusal;
use super::session::{Member, Sessions};
use super::{session, stakes, timetable};
use crate::actors::{Action, Ctx, SessionEvent};
use crate::data::games::{Entry, MiniGameDefinition};
use crate::features::map_gear::Misfit;
use crate::features::{combat, deliveries, map_gear, npcs, open_stores, party, travel};
use crate::kernel::{AccountId, PlayerId, SessionId};

/// Someone who asks to be let in.
#[derive(Clone, Copy)]
pub(super) struct Applicant {
    pub account: AccountId,
    /// The account's character, if one is in the world.
    pub player: Option<PlayerId>,
}

impl Applicant {
    fn of_account(cx: &Ctx, account: AccountId) -> Applicant {
        Applicant { account, player: cx.player_of(account) }
    }

    pub fn of_player(cx: &Ctx, id: PlayerId) -> Result<Applicant, EntryRefusal> {
        // An offline hunter stays in its party, but no game can take it along.
        let player = cx.players.get(id).filter(|player| !player.hunts_offline).ok_or(EntryRefusal::Busy)?;
        Ok(Applicant { account: player.character().account, player: Some(id) })
    }
}

pub(super) fn require(holds: bool, refusal: EntryRefusal) -> Result<(), EntryRefusal> {
    if holds { Ok(()) } else { Err(refusal) }
}

/// Whether the definition lets the applicant into the running session, or else into a new one or a solo play.
pub(super) fn check(
    cx: &Ctx,
    applicant: Applicant,
    definition: &MiniGameDefinition,
    running: Option<SessionId>,
) -> Result<(), EntryRefusal> {
    let entry = &definition.entry;
    let player = applicant.player;
    let pays_from_bag = entry.ticket.is_some() || entry.fee > Zen(0);
    if let Some(id) = player.filter(|_| pays_from_bag || definition.is_for_characters()) {
        require(cx.players[id].allows(Action::Deal), EntryRefusal::Busy)?;
        require(deliveries::check_few_deliveries_wait(cx, id).is_ok(), EntryRefusal::DeliveriesWaiting)?;
    }
    let is_in_place =
        entry.npcs.is_empty() || player.is_some_and(|id| npcs::is_beside_npc(cx, id, &entry.npcs));
    require(is_in_place, EntryRefusal::NotBesideNpc)?;
    require(entry.outlaws || !player.is_some_and(|id| cx.is_outlaw(id)), EntryRefusal::Outlaw)?;
    check_doors(cx, applicant, definition, running)?;
    check_character(cx, applicant, entry)?;
    if let Some((id, venue)) = player.zip(definition.venue.as_ref())
        && let Err(Misfit::Forbidden(item, map)) = map_gear::check_gear_for(cx, id, venue.map)
    {
        return Err(EntryRefusal::GearForbidden(item, map));
    }
    stakes::check_stake(cx, applicant, definition)
}

/// Whether the game is open to the applicant now, and has room.
fn check_doors(
    cx: &Ctx,
    applicant: Applicant,
    definition: &MiniGameDefinition,
    running: Option<SessionId>,
) -> Result<(), EntryRefusal> {
    let members = running.map_or(0, |id| session::head_count(cx, id));
    let running = running.and_then(|id| session::session(cx, id));
    match running.filter(|session| members > 0 || !session.resumes) {
        Some(session) if !definition.entry.shared => {
            let character = applicant.player.map(|id| cx.players[id].character().id);
            let is_invited = character.is_some_and(|character| session.invited.contains(&character));
            require(session.is_admitting && is_invited, EntryRefusal::PartyHasBegun)?;
        }
        // A table that was opened in time can still be filled after closing time.
        Some(session) if session.resumes => {}
        _ if timetable::is_open(cx, definition) => {}
        _ => return Err(EntryRefusal::Closed(timetable::opens_in(cx, definition))),
    }
    // A standing map has room for the whole channel, so there the highest value sets no limit.
    let has_no_limit = definition.entry.max_players == u8::MAX && definition.standing_map().is_some();
    require(has_no_limit || members < definition.entry.max_players.into(), EntryRefusal::Full)
}

/// An account that is not in the world is judged by its highest character, and one without any counts as level 1.
fn check_character(cx: &Ctx, applicant: Applicant, entry: &Entry) -> Result<(), EntryRefusal> {
    let playing = applicant.player.map(|id| cx.players[id].character());
    let character = playing.or_else(|| cx.highest_character(applicant.account));
    let level = character.map_or(1, |character| character.level);
    let class = character.and_then(|character| cx.data.classes.get(character.class));
    let has_discount = class.is_some_and(|class| class.gate_discount.value() > 0.0);
    let levels = entry.discounted_levels.as_ref().filter(|_| has_discount).unwrap_or(&entry.levels);
    require(!entry.masters_only || class.is_some_and(|class| class.master), EntryRefusal::MastersOnly)?;
    require(level >= *levels.start(), EntryRefusal::LevelTooLow(*levels.start()))?;
    require(level <= *levels.end(), EntryRefusal::LevelTooHigh(*levels.end()))?;
    let party_size = applicant.player.map_or(1, |id| party::party_of(cx, id).len());
    require(party_size >= entry.min_party.into(), EntryRefusal::PartyNeeded(entry.min_party))
}

/// See [`World::check_character`](crate::World::check_character).
pub(crate) fn check_player(cx: &Ctx, id: PlayerId, entry: &Entry) -> Result<(), EntryRefusal> {
    check_character(cx, Applicant::of_player(cx, id)?, entry)
}

/// See [`World::has_ticket`](crate::World::has_ticket).
pub(crate) fn has_ticket(cx: &Ctx, id: PlayerId, entry: &Entry) -> bool {
    let mut bag = cx.players.get(id).into_iter().flat_map(|player| player.belongings().bag());
    entry.ticket.is_none()
        || bag.any(|placed| entry.is_ticket(placed.item.state) || entry.is_pass(placed.item.state))
}

/// See [`World::party_session`](crate::World::party_session).
pub(crate) fn party_session(cx: &Ctx, id: PlayerId, kind: &str) -> Option<SessionId> {
    let party = cx.players.get(id)?.party?;
    let mut of_party =
        session::sessions(cx).filter(|(_, session)| session.party == Some(party) && !session.decided);
    of_party.find(|(_, session)| session.definition.kind == kind).map(|(id, _)| id)
}

/// The session that the player would join, if there is one, and the definition that would apply.
fn session_to_join(
    cx: &Ctx,
    id: PlayerId,
    wanted: &Arc<MiniGameDefinition>,
) -> (Option<SessionId>, Arc<MiniGameDefinition>) {
    let running = if wanted.entry.shared {
        let mut admitting = session::sessions(cx).filter(|(_, session)| session.is_admitting);
        admitting.find(|(_, session)| session.definition.id == wanted.id).map(|(id, _)| id)
    } else {
        party_session(cx, id, wanted.kind)
    };
    let definition = running.map_or(wanted, |session| &cx.features.get::<Sessions>()[session].definition);
    (running, definition.clone())
}

/// See [`World::check_entry`](crate::World::check_entry).
pub(crate) fn check_entry(
    cx: &Ctx,
    id: PlayerId,
    wanted: &Arc<MiniGameDefinition>,
) -> Result<(), EntryRefusal> {
    let applicant = Applicant::of_player(cx, id)?;
    require(wanted.is_for_characters() && !wanted.is_contest(), EntryRefusal::Closed(None))?;
    require(cx.players[id].session.is_none(), EntryRefusal::AlreadyPlaying)?;
    let (running, definition) = session_to_join(cx, id, wanted);
    check(cx, applicant, &definition, running)
}

/// See [`World::enter_mini_game`](crate::World::enter_mini_game).
pub(crate) fn enter_mini_game(
    cx: &mut Ctx,
    id: PlayerId,
    wanted: &Arc<MiniGameDefinition>,
) -> Result<SessionId, EntryRefusal> {
    check_entry(cx, id, wanted)?;
    let applicant = Applicant::of_player(cx, id)?;
    open_stores::close_store(cx, id);
    let map = wanted.venue.as_ref().and_then(|venue| cx.data.maps.get(venue.map));
    if map.is_some_and(|map| map.solitary) {
        party::remove_member(cx, id);
        combat::end_all_effects(cx, id);
    }
    let (running, definition) = session_to_join(cx, id, wanted);
    let session = running.unwrap_or_else(|| session::open_session(cx, definition.clone()));
    session::remove_leavers(cx, session);
    if running.is_none() {
        invite_party(cx, session, id);
        cx.features.get_mut::<Sessions>()[session].party =
            cx.players[id].party.filter(|_| !definition.entry.shared);
    }
    let mut member = Member::new(applicant.account, stakes::take_stake(cx, applicant, &definition, session));
    member.player = Some(id);
    member.has_arrived = definition.venue.is_none();
    session::add_member(cx, session, member);

    let instance = cx.features.get::<Sessions>()[session].instance();
    if let Some((venue, instance)) = definition.venue.as_ref().zip(instance) {
        let (_, tile) = travel::arrival_place(cx, venue.arrival_gate, Some(instance));
        travel::teleport(cx, id, instance, tile, cx.data.maps.arrival(venue.arrival_gate).facing);
    }
    cx.players[id].session = Some(session);
    cx.players[id].venue = session::venue_of(cx, session);
    cx.notify_session(session, SessionEvent::Joined(id));
    Ok(session)
}

fn invite_party(cx: &mut Ctx, session: SessionId, first: PlayerId) {
    let party = party::party_of(cx, first);
    let invited = party.into_iter().map(|member| cx.players[member].character().id).collect();
    cx.features.get_mut::<Sessions>()[session].invited = invited;
}

/// See [`World::check_admission`](crate::World::check_admission).
pub(crate) fn check_admission(
    cx: &Ctx,
    account: AccountId,
    definition: &MiniGameDefinition,
) -> Result<(), EntryRefusal> {
    check_account(cx, account, definition, None)
}

/// See [`World::admit`](crate::World::admit).
pub(crate) fn admit(
    cx: &mut Ctx,
    account: AccountId,
    definition: &MiniGameDefinition,
) -> Result<(), EntryRefusal> {
    check_admission(cx, account, definition)?;
    stakes::pay_for_one_play(cx, Applicant::of_account(cx, account), definition);
    Ok(())
}

/// See [`World::check_joining`](crate::World::check_joining).
pub(crate) fn check_joining(cx: &Ctx, id: SessionId, account: AccountId) -> Result<(), EntryRefusal> {
    let session = session::session(cx, id).filter(|session| session.admits_accounts());
    check_account(cx, account, &session.ok_or(EntryRefusal::Closed(None))?.definition, Some(id))
}

fn check_account(
    cx: &Ctx,
    account: AccountId,
    definition: &MiniGameDefinition,
    running: Option<SessionId>,
) -> Result<(), EntryRefusal> {
    require(cx.accounts.is_loaded(account), EntryRefusal::Busy)?;
    let is_playing =
        session::sessions_of(cx, account).any(|(_, session)| session.definition.kind == definition.kind);
    require(!is_playing, EntryRefusal::AlreadyPlaying)?;
    check(cx, Applicant::of_account(cx, account), definition, running)
}

/// See [`World::join_match`](crate::World::join_match).
pub(crate) fn join_match(cx: &mut Ctx, id: SessionId, account: AccountId) -> Result<(), EntryRefusal> {
    check_joining(cx, id, account)?;
    seat(cx, id, account);
    Ok(())
}

/// Makes an account that has been checked a member, and takes its stake.
pub(super) fn seat(cx: &mut Ctx, id: SessionId, account: AccountId) {
    let applicant = Applicant::of_account(cx, account);
    let definition = cx.features.get::<Sessions>()[id].definition.clone();
    if let Some(first) =
        applicant.player.filter(|_| !definition.entry.shared && session::head_count(cx, id) == 0)
    {
        invite_party(cx, id, first);
    }
    let stake = stakes::take_stake(cx, applicant, &definition, id);
    session::add_member(cx, id, Member::new(account, stake));
    cx.notify_session(id, SessionEvent::AccountJoined(account));
}
