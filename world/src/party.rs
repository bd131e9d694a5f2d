//! Parties.

use crate::feature_state::FeatureState;
use slotmap::SlotMap;
use std::time::Duration;

use devias_protocol::{InvitationResult, ObjectId, PartyMember, ServerMessage};

use crate::characters::ProposalKind;
use crate::maps::Entity;
use crate::{Leaving, Player, PlayerId, World, text};

slotmap::new_key_type! {
    /// It means nothing once the party has broken up.
    pub struct PartyId;
}

/// Two or more players, the leader first.
#[derive(Debug)]
pub(crate) struct Party {
    members: Vec<PlayerId>,
    /// The life bars that its members last got.
    shown_health: Vec<u8>,
}

pub(crate) type Parties = SlotMap<PartyId, Party>;

impl FeatureState for Parties {}

const HEALTH_INTERVAL: Duration = Duration::from_secs(1);

impl World {
    /// The player's party with its leader first, or just the player.
    pub fn party_of(&self, id: PlayerId) -> Vec<PlayerId> {
        match self.players.get(id).map(|player| player.party) {
            Some(Some(party)) => self.features.get::<Parties>()[party].members.clone(),
            Some(None) => vec![id],
            None => Vec::new(),
        }
    }

    /// The player, and the living members of its party whom it can see.
    pub(crate) fn party_in_sight(&self, id: PlayerId) -> Vec<PlayerId> {
        let mut members = self.party_of(id);
        let view = &self.players[id].view;
        members.retain(|member| {
            *member == id || view.contains(Entity::Player(*member)) && self.players[*member].can_act()
        });
        members
    }

    pub(crate) fn invite(&mut self, id: PlayerId, target: ObjectId) {
        let guest = self
            .accounts
            .player_of_object(target)
            .filter(|guest| self.players[id].view.contains(Entity::Player(*guest)));
        match guest.ok_or(InvitationResult::PlayerLeft).and_then(|guest| self.check_invitation(id, guest)) {
            Ok(guest) => match self.propose(ProposalKind::Party, id, guest) {
                Ok(()) => self.send(guest, ServerMessage::Invited(self.players[id].object())),
                Err(reason) => {
                    self.send(id, ServerMessage::InvitationFailed(InvitationResult::Failed));
                    self.tell(id, reason);
                }
            },
            Err(result) => {
                self.send(id, ServerMessage::InvitationFailed(result));
                if result == InvitationResult::Failed {
                    self.tell(id, text!("core.leader_only"));
                }
            }
        }
    }

    fn check_invitation(&self, host: PlayerId, guest: PlayerId) -> Result<PlayerId, InvitationResult> {
        let members = self.party_of(host);
        if members.first() != Some(&host) {
            Err(InvitationResult::Failed)
        } else if self.players[guest].party.is_some() {
            Err(InvitationResult::AlreadyInParty)
        } else if members.len() >= self.data.rules.party_size.into() {
            Err(InvitationResult::PartyFull)
        } else {
            Ok(guest)
        }
    }

    pub(crate) fn answer_invitation(&mut self, id: PlayerId, inviter: ObjectId, accepted: bool) {
        let inviter = self.accounts.player_of_object(inviter);
        let Some(host) = self.proposer(ProposalKind::Party, id).filter(|host| Some(*host) == inviter) else {
            if accepted {
                self.tell(id, text!("core.proposal_is_over"));
            }
            return;
        };
        self.end_proposal(id);
        let verdict =
            if accepted { self.check_invitation(host, id) } else { Err(InvitationResult::Declined) };
        if let Err(result) = verdict {
            let told = [Some(host), accepted.then_some(id)].into_iter().flatten();
            return self.send_to_each(told, ServerMessage::InvitationFailed(result));
        }
        let party = self.players[host].party.unwrap_or_else(|| self.found_party(host));
        self.features.get_mut::<Parties>()[party].members.push(id);
        self.players[host].party = Some(party);
        self.players[id].party = Some(party);
        self.show_party(party);
    }

    fn found_party(&mut self, leader: PlayerId) -> PartyId {
        let party = self
            .features
            .get_mut::<Parties>()
            .insert(Party { members: vec![leader], shown_health: Vec::new() });
        self.after(HEALTH_INTERVAL, move |cx| cx.show_party_health(party));
        party
    }

    pub(crate) fn show_party_health(&mut self, id: PartyId) {
        let Some(party) = self.features.get_mut::<Parties>().get_mut(id) else { return };
        let tenths = |player: &Player| {
            (u64::from(player.character().vitals.health) * 10).div_ceil(player.maximum().health.into())
        };
        let bars: Vec<u8> = party.members.iter().map(|member| tenths(&self.players[*member]) as u8).collect();
        if bars != party.shown_health {
            party.shown_health.clone_from(&bars);
            self.send_to_each(
                self.features.get::<Parties>()[id].members.clone(),
                ServerMessage::PartyHealth(bars),
            );
        }
        self.after(HEALTH_INTERVAL, move |cx| cx.show_party_health(id));
    }

    pub(crate) fn list_party(&mut self, id: PlayerId) {
        if let Some(party) = self.players[id].party {
            self.send(id, self.party_list(party));
        }
    }

    fn show_party(&mut self, party: PartyId) {
        self.features.get_mut::<Parties>()[party].shown_health.clear();
        self.send_to_each(self.features.get::<Parties>()[party].members.clone(), self.party_list(party));
    }

    fn party_list(&self, party: PartyId) -> ServerMessage {
        let members =
            self.features.get::<Parties>()[party].members.iter().map(|id| &self.players[*id]).map(|player| {
                PartyMember {
                    name: player.name(),
                    map: self.instances[player.instance()].map,
                    at: player.tile(),
                    health: player.character().vitals.health,
                    maximum_health: player.maximum().health,
                }
            });
        ServerMessage::Party(members.collect())
    }

    pub(crate) fn remove_from_party(&mut self, id: PlayerId, index: u8) {
        let members = self.party_of(id);
        match members.get(usize::from(index)) {
            Some(member) if *member == id => self.leave_party(id, Leaving::LeftTheParty),
            Some(_) if members[0] != id => self.tell(id, text!("core.leader_only")),
            // A leader who has staked nothing must not be able to cost a member its ticket.
            Some(member)
                if self.party_run(*member).is_some_and(|run| self.players[id].session != Some(run)) =>
            {
                self.tell(id, text!("core.member_is_playing"));
            }
            Some(member) => self.leave_party(*member, Leaving::Expelled),
            None => {}
        }
    }

    /// Takes the player out of its party, and out of the game that it is playing with that party.
    pub(crate) fn leave_party(&mut self, id: PlayerId, why: Leaving) {
        if self.party_run(id).is_some() {
            self.put_out_of_session(id, why);
        }
        self.remove_member(id);
    }

    /// The next member leads if the leader goes. A party of one is no party.
    pub(crate) fn remove_member(&mut self, id: PlayerId) {
        let Some(party) = self.players[id].party.take() else { return };
        self.send(id, ServerMessage::NoParty);

        let members = &mut self.features.get_mut::<Parties>()[party].members;
        members.retain(|member| *member != id);
        if let [last] = members[..] {
            self.features.get_mut::<Parties>().remove(party);
            self.players[last].party = None;
            self.send(last, ServerMessage::NoParty);
        } else {
            self.show_party(party);
        }
    }
}
