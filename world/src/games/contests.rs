//! Contests: games between sides that have agreed to play, such as a duel. All contestants are admitted at once.

use std::collections::BTreeSet;
use std::sync::Arc;

use devias_protocol::{Direction, GateId, Tile};

use super::entry::{self, Applicant};
use super::refusal::EntryRefusal;
use super::session::{self, Member, Sessions};
use super::stakes::{self, HeldStake};
use crate::actors::{Action, Combatant, Ctx, SessionEvent};
use crate::data::games::MiniGameDefinition;
use crate::features::outlaws::Team;
use crate::features::respawn_places::{self, RespawnPlace};
use crate::features::{combat, open_stores, summons, travel};
use crate::kernel::{InstanceId, PlayerId, SessionId};

/// See [`World::check_contestant`](crate::World::check_contestant).
pub(crate) fn check_contestant(
    cx: &Ctx,
    id: PlayerId,
    definition: &MiniGameDefinition,
) -> Result<(), EntryRefusal> {
    let applicant = Applicant::of_player(cx, id)?;
    entry::require(definition.is_contest(), EntryRefusal::Closed(None))?;
    entry::require(cx.players[id].session.is_none(), EntryRefusal::AlreadyPlaying)?;
    // Nobody keeps a store during a game, and another player's answer must not close one.
    entry::require(cx.players[id].store().is_none(), EntryRefusal::Busy)?;
    entry::check(cx, applicant, definition, None)
}

/// See [`World::open_contest`](crate::World::open_contest).
pub(crate) fn open_contest(
    cx: &mut Ctx,
    definition: &Arc<MiniGameDefinition>,
    sides: &[&[PlayerId]],
) -> Result<SessionId, EntryRefusal> {
    let everyone = sides.concat();
    for id in &everyone {
        check_contestant(cx, *id, definition)?;
    }
    let are_distinct = BTreeSet::from_iter(&everyone).len() == everyone.len();
    entry::require(are_distinct && !everyone.is_empty(), EntryRefusal::AlreadyPlaying)?;
    entry::require(everyone.len() <= definition.entry.max_players.into(), EntryRefusal::Full)?;

    let session = session::open_session(cx, definition.clone());
    for (number, side) in (0..=u8::MAX).zip(sides) {
        for id in *side {
            let applicant = Applicant::of_player(cx, *id)?;
            let stake = stakes::take_stake(cx, applicant, definition, session);
            let mut member = Member::new(applicant.account, stake);
            member.team = Some(Team(number));
            admit(cx, session, *id, member);
        }
    }
    session::close_admission(cx, session);
    Ok(session)
}

fn admit(cx: &mut Ctx, session: SessionId, id: PlayerId, mut member: Member) {
    open_stores::close_store(cx, id);
    member.player = Some(id);
    member.has_arrived = cx.features.get::<Sessions>()[session].instance().is_none();
    cx.players[id].session = Some(session);
    cx.players[id].venue = session::venue_of(cx, session);
    session::add_member(cx, session, member);
    cx.notify_session(session, SessionEvent::Joined(id));
}

/// Returns the instance and the gate at which this player would arrive as a spectator. Fails if it cannot become one.
pub(crate) fn check_spectator(
    cx: &Ctx,
    session: SessionId,
    id: PlayerId,
) -> Result<(InstanceId, GateId), EntryRefusal> {
    Applicant::of_player(cx, id)?;
    let contest = session::session(cx, session).filter(|it| it.definition.is_contest() && !it.is_called_off);
    let place = contest.and_then(|it| Some((it.instance()?, it.definition.venue.as_ref()?.arrival_gate)));
    let place = place.ok_or(EntryRefusal::Closed(None))?;
    entry::require(cx.players[id].session.is_none(), EntryRefusal::AlreadyPlaying)?;
    entry::require(cx.players[id].allows(Action::Deal), EntryRefusal::Busy)?;
    Ok(place)
}

/// See [`World::add_spectator`](crate::World::add_spectator).
pub(crate) fn add_spectator(cx: &mut Ctx, session: SessionId, id: PlayerId) -> Result<(), EntryRefusal> {
    let (instance, gate) = check_spectator(cx, session, id)?;
    let account = cx.players[id].character().account;
    session::remove_leavers(cx, session);
    // A summon would be seen, and would fight.
    summons::dismiss_summon(cx, id);
    let (_, tile) = travel::arrival_place(cx, gate, Some(instance));
    travel::teleport(cx, id, instance, tile, cx.data.maps.arrival(gate).facing);
    cx.players[id].is_spectator = true;
    let mut member = Member::new(account, HeldStake::default());
    // A stake, even an empty one, would start the game's cooldown.
    member.stake = None;
    admit(cx, session, id, member);
    Ok(())
}

/// See [`World::set_respawn_place`](crate::World::set_respawn_place).
pub(crate) fn set_respawn_place(cx: &mut Ctx, id: PlayerId, tile: Tile, facing: Direction) {
    if let Some((session, instance)) = cx.players.get(id).and_then(|player| player.session.zip(player.venue))
    {
        respawn_places::set_respawn_place(cx, id, RespawnPlace { session, instance, tile, facing });
    }
}

/// See [`World::respawn`](crate::World::respawn).
pub(crate) fn respawn(cx: &mut Ctx, id: PlayerId) {
    if cx.players.get(id).is_some() {
        combat::end_all_effects(cx, id);
        travel::revive(cx, id);
    }
}

/// Ends the ailments between a player who has left a contest and those who stay. A poison that killed afterwards
/// would count as murder.
pub(super) fn make_peace(cx: &mut Ctx, session: SessionId, leaver: PlayerId) {
    for other in session::members(cx, session) {
        for (victim, attacker) in [(leaver, other), (other, leaver)] {
            if cx.players.get(victim).is_some() {
                let attacker = Combatant::Player(attacker);
                cx.end_buffs(Combatant::Player(victim), |buff| buff.source.attacker == attacker);
            }
        }
    }
}
