//! Nova, which grows for as long as its button is held and its mana lasts.

use std::time::Duration;

use devias_protocol::{Casting, ObjectId, ServerMessage, SkillId};

use super::Order;
use super::definitions::Skill;
use crate::maps::Entity;
use crate::{Moment, PlayerId, World};

const STAGE_TIME: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Charge {
    skill: SkillId,
    stage: u8,
    next_stage: Moment,
}

impl World {
    /// The first stage costs the skill's mana and ability, and each further one its mana again.
    pub(super) fn begin_charge(&mut self, id: PlayerId, skill: &Skill, shown_as: SkillId) {
        if self.caster(id).charge.is_none() && self.is_exposed(id) && self.pay_for(id, skill) {
            self.show_cast_on_self(id, shown_as);
            self.reach_stage(id, skill.id, 1);
        }
    }

    fn reach_stage(&mut self, id: PlayerId, skill: SkillId, stage: u8) {
        self.caster(id).charge = Some(Charge { skill, stage, next_stage: self.now + STAGE_TIME });
        self.after(STAGE_TIME, move |cx| cx.grow_charge(id));
        self.show_all(
            Entity::Player(id),
            ServerMessage::Charged { skill, caster: self.players[id].object(), stage },
        );
    }

    pub(crate) fn grow_charge(&mut self, id: PlayerId) {
        let (data, now) = (self.data.clone(), self.now);
        if self.players.get(id).is_none() {
            return;
        }
        let charge = self.caster(id).charge.filter(|charge| charge.next_stage == now);
        let Some(Charge { skill, stage, .. }) = charge else { return };
        let growing = data.skills.all.get(&skill).filter(|skill| usize::from(stage) < skill.stages.len());
        match (growing, stage.checked_add(1)) {
            (Some(growing), Some(next)) if self.is_exposed(id) && self.players[id].spend(growing.mana, 0) => {
                self.send_vitals(id);
                self.reach_stage(id, skill, next);
            }
            _ => self.release_charge(id, ObjectId::NOBODY),
        }
    }

    pub(super) fn release_charge(&mut self, id: PlayerId, target: ObjectId) {
        let data = self.data.clone();
        let Some(charge) = self.caster(id).charge.take().filter(|_| self.players[id].can_act()) else {
            return;
        };
        let Some(skill) = data.skills.all.get(&charge.skill) else { return };
        self.show_cast_on_self(id, skill.id);
        let mut sheet = self.casting_sheet(id);
        let mut attack = skill.attack(&sheet);
        attack.damage =
            attack.damage.saturating_add(*skill.stages.get(usize::from(charge.stage - 1)).unwrap_or(&0));
        for victim in
            self.victims_of(id, skill, Order { target, casting: Casting::Targeted }).unwrap_or_default()
        {
            self.land_skill(id, skill, attack, victim, &mut sheet);
        }
    }
}
