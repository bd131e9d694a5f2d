//! Parties: inviting, joining and leaving, and showing members each other's life.

use std::time::Duration;

use devias_protocol::{InvitationResult, ObjectId, PartyMember, ServerMessage};
use slotmap::SlotMap;

use crate::actors::{Ctx, Player};
use crate::features::proposals::ProposalKind;
use crate::features::{known_gens, proposals};
use crate::kernel::{PartyId, PlayerId, SessionId};
use crate::ledger::{FeatureState, SideTable};
use crate::space::Entity;
use crate::text;

/// Two or more players, the leader first.
#[derive(Debug)]
pub(crate) struct Party {
    /// This includes those who keep their seat while they play in a party that a game has made.
    members: Vec<PlayerId>,
    /// The life bars that its members last got.
    shown_health: Vec<u8>,
}

/// All parties of the channel.
pub(crate) type Parties = SlotMap<PartyId, Party>;

impl FeatureState for Parties {}

/// A player whose party a game has chosen.
pub(crate) struct Draftee {
    session: SessionId,
    /// The party in which it keeps its seat meanwhile.
    own_party: Option<PartyId>,
}

/// All players whose party a game has chosen.
pub(crate) type Draftees = SideTable<PlayerId, Draftee>;

const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
/// A client has room for this many members.
const MOST_SHOWN: usize = 5;

/// Returns a party's members, without those who only keep their seat.
fn present(cx: &Ctx, party: PartyId) -> Vec<PlayerId> {
    let seats = cx.features.get::<Parties>()[party].members.iter().copied();
    seats.filter(|member| cx.players[*member].party == Some(party)).collect()
}

/// Returns whether a game has chosen the player's party, so that the player cannot change it.
pub(crate) fn is_drafted(cx: &Ctx, id: PlayerId) -> bool {
    cx.features.get::<Draftees>().get(id).is_some()
}

/// Makes a party of these players for as long as they are in the session. Each keeps its seat in its own party.
pub(crate) fn draft(cx: &mut Ctx, session: SessionId, players: &[PlayerId]) {
    let players = &players[..players.len().min(MOST_SHOWN)];
    for &id in players {
        if is_drafted(cx, id) {
            remove_member(cx, id);
            continue;
        }
        let own_party = cx.players[id].party.take();
        cx.features.get_mut::<Draftees>().insert(id, Draftee { session, own_party });
        if let Some(party) = own_party {
            cx.send(id, ServerMessage::NoParty);
            show_party(cx, party);
        }
    }
    if let [leader, _, ..] = *players {
        let party = found_party(cx, leader);
        cx.features.get_mut::<Parties>()[party].members = players.to_vec();
        for id in players {
            cx.players[*id].party = Some(party);
        }
        show_party(cx, party);
    }
}

/// Takes a player out of the party of a session that it has left, and back to its seat in its own. It loses the seat if
/// it could not join that party now.
pub(crate) fn return_to_own_party(cx: &mut Ctx, id: PlayerId) {
    let Some(player) = cx.players.get(id) else { return };
    let draftee = cx.features.get::<Draftees>().get(id).filter(|it| Some(it.session) != player.session);
    let Some(own_party) = draftee.map(|draftee| draftee.own_party) else { return };
    cx.features.get_mut::<Draftees>().remove(id);
    remove_member(cx, id);
    let Some(party) = own_party.filter(|party| cx.features.get::<Parties>().contains_key(*party)) else {
        return;
    };
    let has_rival = present(cx, party).iter().any(|member| known_gens::are_rivals(cx, *member, id));
    if has_rival || known_gens::forbids_party(cx, id) {
        return free_seat(cx, party, id);
    }
    cx.players[id].party = Some(party);
    put_hunters_last(cx, party);
}

/// See [`World::party_of`](crate::World::party_of).
pub(crate) fn party_of(cx: &Ctx, id: PlayerId) -> Vec<PlayerId> {
    match cx.players.get(id).map(|player| player.party) {
        Some(Some(party)) => present(cx, party),
        Some(None) => vec![id],
        None => Vec::new(),
    }
}

/// Returns the player, and the living members of its party whom it can see.
pub(crate) fn party_in_sight(cx: &Ctx, id: PlayerId) -> Vec<PlayerId> {
    let mut members = party_of(cx, id);
    let view = &cx.players[id].view;
    members.retain(|member| {
        *member == id || view.contains(Entity::Player(*member)) && cx.players[*member].can_act()
    });
    members
}

/// Invites a player who is in view. The host is told if it is not the leader, if the party is full, or if the guest is
/// busy or in a party.
pub(crate) fn invite(cx: &mut Ctx, id: PlayerId, target: ObjectId) {
    let guest = cx
        .accounts
        .player_of_object(target)
        .filter(|guest| cx.players[id].view.contains(Entity::Player(*guest)));
    match guest.ok_or(InvitationResult::PlayerLeft).and_then(|guest| check_invitation(cx, id, guest)) {
        Ok(guest) => match proposals::propose(cx, ProposalKind::Party, id, guest) {
            Ok(()) => cx.send(guest, ServerMessage::Invited(cx.players[id].object())),
            Err(reason) => {
                cx.send(id, ServerMessage::InvitationFailed(InvitationResult::Failed));
                cx.tell(id, reason);
            }
        },
        Err(result) => {
            cx.send(id, ServerMessage::InvitationFailed(result));
            if known_gens::forbids_party(cx, id) {
                cx.tell(id, text!("gens.no_parties"));
            } else if cx.must_be_alone(id) {
                cx.tell(id, text!("core.alone_here"));
            } else if is_drafted(cx, id) {
                cx.tell(id, text!("core.party_is_fixed"));
            } else if result == InvitationResult::Failed {
                cx.tell(id, text!("core.leader_only"));
            }
        }
    }
}

fn check_invitation(cx: &Ctx, host: PlayerId, guest: PlayerId) -> Result<PlayerId, InvitationResult> {
    let members = party_of(cx, host);
    let is_barred =
        |id: PlayerId| known_gens::forbids_party(cx, id) || cx.must_be_alone(id) || is_drafted(cx, id);
    let seats = cx.players[host].party.map_or(1, |party| cx.features.get::<Parties>()[party].members.len());
    if members.first() != Some(&host) || is_barred(host) || is_barred(guest) {
        Err(InvitationResult::Failed)
    } else if cx.players[guest].party.is_some() {
        Err(InvitationResult::AlreadyInParty)
    } else if seats >= usize::from(cx.data.rules.party_size) {
        Err(InvitationResult::PartyFull)
    } else if members.iter().any(|member| known_gens::are_rivals(cx, *member, guest)) {
        Err(InvitationResult::OtherGens)
    } else {
        Ok(guest)
    }
}

/// Handles the answer to an invitation. If it is accepted and still possible, the player joins the host's party, which
/// is founded if need be.
pub(crate) fn answer_invitation(cx: &mut Ctx, id: PlayerId, inviter: ObjectId, accepted: bool) {
    let inviter = cx.accounts.player_of_object(inviter);
    let Some(host) = proposals::proposer(cx, ProposalKind::Party, id).filter(|host| Some(*host) == inviter)
    else {
        if accepted {
            cx.tell(id, text!("core.proposal_is_over"));
        }
        return;
    };
    proposals::end_proposal(cx, id);
    let verdict = if accepted { check_invitation(cx, host, id) } else { Err(InvitationResult::Declined) };
    if let Err(result) = verdict {
        let told = [Some(host), accepted.then_some(id)].into_iter().flatten();
        return cx.send_to_each(told, ServerMessage::InvitationFailed(result));
    }
    let party = cx.players[host].party.unwrap_or_else(|| found_party(cx, host));
    cx.features.get_mut::<Parties>()[party].members.push(id);
    cx.players[host].party = Some(party);
    cx.players[id].party = Some(party);
    put_hunters_last(cx, party);
}

/// Moves the offline hunters to the end of the party, and shows it. With one of them as the leader, nobody could invite
/// or expel until its hunt is over.
pub(crate) fn put_hunters_last(cx: &mut Ctx, party: PartyId) {
    let members = &mut cx.features.get_mut::<Parties>()[party].members;
    members.sort_by_key(|member| cx.players[*member].hunts_offline);
    show_party(cx, party);
}

fn found_party(cx: &mut Ctx, leader: PlayerId) -> PartyId {
    let party =
        cx.features.get_mut::<Parties>().insert(Party { members: vec![leader], shown_health: Vec::new() });
    cx.after(HEALTH_INTERVAL, move |cx| show_party_health(cx, party));
    party
}

fn show_party_health(cx: &mut Ctx, id: PartyId) {
    if !cx.features.get::<Parties>().contains_key(id) {
        return;
    }
    let members = present(cx, id);
    let tenths = |player: &Player| {
        (u64::from(player.character().vitals.health) * 10).div_ceil(player.maximum().health.into())
    };
    let bars: Vec<u8> = members.iter().map(|member| tenths(&cx.players[*member]) as u8).collect();
    let party = &mut cx.features.get_mut::<Parties>()[id];
    if bars != party.shown_health {
        party.shown_health.clone_from(&bars);
        cx.send_to_each(members, ServerMessage::PartyHealth(bars));
    }
    cx.after(HEALTH_INTERVAL, move |cx| show_party_health(cx, id));
}

/// Sends a player the list of its party, if it has one.
pub(crate) fn list_party(cx: &mut Ctx, id: PlayerId) {
    if let Some(party) = cx.players[id].party {
        cx.send(id, party_list(cx, party));
    }
}

/// Sends all members the party's list now, and its life bars within a second.
pub(crate) fn show_party(cx: &mut Ctx, party: PartyId) {
    cx.features.get_mut::<Parties>()[party].shown_health.clear();
    cx.send_to_each(present(cx, party), party_list(cx, party));
}

fn party_list(cx: &Ctx, party: PartyId) -> ServerMessage {
    let members = present(cx, party).into_iter().map(|id| &cx.players[id]).map(|player| PartyMember {
        name: player.name(),
        map: cx.instances[player.instance()].map,
        at: player.tile(),
        health: player.character().vitals.health,
        maximum_health: player.maximum().health,
    });
    ServerMessage::Party(members.collect())
}

/// Takes a player out of its party. If the leader goes, the next member leads. A party with one member left breaks up.
pub(crate) fn remove_member(cx: &mut Ctx, id: PlayerId) {
    let Some(party) = cx.players[id].party.take() else { return };
    cx.send(id, ServerMessage::NoParty);
    free_seat(cx, party, id);
}

fn free_seat(cx: &mut Ctx, party: PartyId, id: PlayerId) {
    let members = &mut cx.features.get_mut::<Parties>()[party].members;
    members.retain(|member| *member != id);
    if let [last] = members[..] {
        cx.features.get_mut::<Parties>().remove(party);
        if cx.players[last].party.take_if(|own| *own == party).is_some() {
            cx.send(last, ServerMessage::NoParty);
        }
    } else {
        show_party(cx, party);
    }
}
