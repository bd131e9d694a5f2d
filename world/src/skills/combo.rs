//! The knight's combo: a weapon skill and then two different strong ones, in quick succession.

use std::time::Duration;

use devias_protocol::{Casting, ObjectId, SkillId};

use super::Order;
use super::definitions::Skill;
use crate::stats::Stat;
use crate::{Moment, PlayerId, World};

pub(super) const STEPS: u8 = 3;
const TIME: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Combo {
    began: Moment,
    step: u8,
    last: SkillId,
}

impl World {
    /// Returns the extra damage, if this skill finishes one.
    pub(super) fn advance_combo(&mut self, id: PlayerId, skill: &Skill, target: ObjectId) -> u32 {
        let now = self.now;
        let continues = |combo: &Combo| {
            now - combo.began <= TIME
                && combo.last != skill.id
                && skill.combo_steps.contains(&(combo.step + 1))
        };
        let begins = skill.combo_steps.contains(&1) && self.players[id].sheet.get(Stat::KNOWS_COMBO) > 0.0;
        let caster = self.caster(id);
        caster.combo = match caster.combo.filter(continues) {
            Some(combo) => Some(Combo { step: combo.step + 1, last: skill.id, ..combo }),
            None => begins.then_some(Combo { began: now, step: 1, last: skill.id }),
        };
        if caster.combo.take_if(|combo| combo.step == STEPS).is_none() {
            return 0;
        }
        // Clients show nothing for a target that they do not know.
        let target = if self.seen_by(id, target).is_some() { target } else { self.players[id].object() };
        self.show_cast(id, SkillId::COMBO, Order { target, casting: Casting::Targeted }, true);
        self.players[id].sheet.whole(Stat::COMBO_BONUS)
    }
}
