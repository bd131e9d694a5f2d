//! Heals and buffs for friends.

use devias_protocol::SkillId;

use super::Order;
use super::definitions::{Helped, Kind, Skill};
use crate::characters::Pool;
use crate::combat::Combatant;
use crate::{PlayerId, World};

impl World {
    pub(super) fn aid_with(&mut self, id: PlayerId, skill: &Skill, helped: Helped, order: Order) {
        let receivers = self.receivers_of(id, skill, helped, order);
        if receivers.is_empty() || !self.pay_for(id, skill) {
            return;
        }
        let shown_on = if let [only] = receivers[..] { only } else { Combatant::Player(id) };
        self.show_cast(id, skill.id, Order { target: self.body_of(shown_on).object, ..order }, true);
        let sheet = self.casting_sheet(id);
        let [health, shield] = [&skill.health, &skill.shield].map(|formula| formula.value(&sheet) as u32);
        for receiver in receivers {
            match receiver {
                Combatant::Player(player) => {
                    let amounts = [(Pool::Health, health), (Pool::Shield, shield)];
                    for (pool, amount) in amounts.into_iter().filter(|(_, amount)| *amount > 0) {
                        self.restore(player, pool, amount);
                    }
                }
                Combatant::Monster(summon) => {
                    self.heal_monster(summon, health);
                    self.show_summon_health(id);
                }
            }
            if let Some(buff) = &skill.buff {
                self.bless(receiver, buff, &sheet);
            }
        }
    }

    /// What helps any player also helps the caster's own summon.
    fn receivers_of(&self, id: PlayerId, skill: &Skill, helped: Helped, order: Order) -> Vec<Combatant> {
        let is_near =
            |other: &Combatant| self.players[id].body.reach_to(self.body_of(*other).tile) <= skill.reach();
        let chosen = self.seen_by(id, order.target).filter(is_near);
        let mut receivers = match (helped, chosen) {
            (Helped::Caster, _) => vec![Combatant::Player(id)],
            (Helped::PartyInSight, _) => self.party_in_sight(id).into_iter().map(Combatant::Player).collect(),
            (Helped::AnyPlayer, Some(friend))
                if friend.monster().is_none_or(|it| self.summon_of(id) == Some(it)) =>
            {
                vec![friend]
            }
            (Helped::Member, Some(friend @ Combatant::Player(other)))
                if self.party_of(id).contains(&other) =>
            {
                vec![friend]
            }
            _ => Vec::new(),
        };
        receivers.retain(|receiver| self.health_of(*receiver) > 0);
        receivers
    }

    pub(crate) fn cancel_buff(&mut self, id: PlayerId, skill: SkillId) {
        let data = self.data.clone();
        let helpful = data.skills.all.get(&skill).filter(|skill| matches!(skill.kind, Kind::Aid(_)));
        if let Some(definition) = helpful.and_then(|skill| skill.buff.as_ref()) {
            self.end_buffs(Combatant::Player(id), |buff| buff.is_like(definition));
        }
    }
}
