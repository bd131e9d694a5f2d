//! Heals, and buffs, which last until their time is up, a death or a logout.

use devias_protocol::{Aim, BuffId, ObjectId, ServerMessage};

use super::casting::RANGE_ALLOWANCE;
use super::definitions::{Helped, Skill};
use crate::characters::Pool;
use crate::maps::Entity;
use crate::stats::{Contribution, Term};
use crate::time::Timer;
use crate::{Moment, PlayerId, World};

#[derive(Debug, Clone)]
pub(crate) struct Buff {
    id: BuffId,
    until: Moment,
    /// Fixed at the cast, by the caster's figures.
    pub contributions: Vec<Contribution>,
}

impl World {
    pub(super) fn aid_with(
        &mut self,
        id: PlayerId,
        skill: &Skill,
        helped: Helped,
        target: ObjectId,
        aim: Option<Aim>,
    ) {
        let caster = &self.players[id];
        let is_near = |other: &PlayerId| {
            caster.view.contains(Entity::Player(*other))
                && caster.body.reach_to(self.players[*other].tile()) <= skill.range + RANGE_ALLOWANCE
        };
        let chosen = self.accounts.player_of_object(target).filter(|other| *other == id || is_near(other));
        let mut receivers = match helped {
            Helped::Caster => vec![id],
            Helped::PartyInSight => self.party_in_sight(id),
            Helped::AnyPlayer => Vec::from_iter(chosen),
            Helped::Member => Vec::from_iter(chosen.filter(|other| self.party_of(id).contains(other))),
        };
        receivers.retain(|receiver| self.players[*receiver].can_act());
        if receivers.is_empty() || !self.pay_for(id, skill) {
            return;
        }
        let sheet = self.players[id].sheet.clone();
        let contributions = skill.boosts.iter().map(|boost| Contribution {
            stat: boost.stat,
            mode: boost.mode,
            term: Term::constant(boost.formula.value(&sheet).min(boost.most)),
        });
        let (lasts, contributions): (_, Vec<_>) = (skill.duration(&sheet), contributions.collect());
        let shown_on = if let [only] = receivers[..] { only } else { id };
        self.show_cast(id, skill, self.players[shown_on].object(), aim);
        for receiver in receivers {
            for (pool, formula) in [(Pool::Health, &skill.health), (Pool::Shield, &skill.shield)] {
                if let amount @ 1.. = formula.value(&sheet) as u32 {
                    self.restore(receiver, pool, amount);
                }
            }
            if let Some(buff) = skill.buff {
                self.add_buff(
                    receiver,
                    Buff { id: buff, until: self.now + lasts, contributions: contributions.clone() },
                );
                self.after(lasts, Timer::BuffEnds(receiver));
            }
        }
    }

    fn add_buff(&mut self, id: PlayerId, buff: Buff) {
        let player = &mut self.players[id];
        let shown = ServerMessage::Buff { id: player.object(), buff: buff.id, on: true };
        player.buffs.retain(|other| other.id != buff.id);
        player.buffs.push(buff);
        self.show_all(Entity::Player(id), shown);
        self.recalculate(id);
        self.send_maxima_and_vitals(id);
    }

    /// Ends those whose time is up by then.
    pub(crate) fn end_buffs(&mut self, id: PlayerId, by: Moment) {
        if self.players.get(id).is_none_or(|player| player.buffs.iter().all(|buff| buff.until > by)) {
            return;
        }
        let ended: Vec<_> = self.players[id].buffs.extract_if(.., |buff| buff.until <= by).collect();
        for buff in ended {
            let shown = ServerMessage::Buff { id: self.players[id].object(), buff: buff.id, on: false };
            self.show_all(Entity::Player(id), shown);
        }
        self.recalculate(id);
        self.send_maxima_and_vitals(id);
    }

    /// For a client that has just been shown this player or monster.
    pub(crate) fn buffs_on(&self, entity: Entity) -> Vec<ServerMessage> {
        let (id, buffs): (_, Vec<_>) = match entity {
            Entity::Player(id) => {
                (self.players[id].object(), self.players[id].buffs.iter().map(|buff| buff.id).collect())
            }
            Entity::Monster(id) => {
                let monster = &self.monsters[id];
                (
                    monster.object(),
                    monster.ailments.iter().filter_map(|ailing| ailing.ailment.shown_as()).collect(),
                )
            }
            Entity::Drop(_) => return Vec::new(),
        };
        buffs.into_iter().map(|buff| ServerMessage::Buff { id, buff, on: true }).collect()
    }
}
