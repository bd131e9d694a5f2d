//! The knight's combo: a weapon skill and then two different strong ones, in quick succession.

use std::time::Duration;

use devias_protocol::{Casting, ObjectId, SkillId};

use super::casting;
use super::casting::Order;
use crate::actors::Ctx;
use crate::data::skills::{STEPS, Skill};
use crate::data::stats::Stat;
use crate::kernel::{Moment, PlayerId};

/// A combo must be finished within this time of its first skill.
const TIME: Duration = Duration::from_secs(3);

/// A combo that a player has begun.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Combo {
    began: Moment,
    step: u8,
    last: SkillId,
}

/// Counts a skill towards the player's combo. Returns the extra damage, which is 0 unless the skill ends a combo.
pub(super) fn advance_combo(cx: &mut Ctx, id: PlayerId, skill: &Skill, target: ObjectId) -> u32 {
    let now = cx.now;
    let continues = |combo: &Combo| {
        now - combo.began <= TIME && combo.last != skill.id && skill.combo_steps.contains(&(combo.step + 1))
    };
    let begins = skill.combo_steps.contains(&1) && cx.players[id].sheet.get(Stat::KNOWS_COMBO) > 0.0;
    let caster = casting::caster(cx, id);
    caster.combo = match caster.combo.filter(continues) {
        Some(combo) => Some(Combo { step: combo.step + 1, last: skill.id, ..combo }),
        None => begins.then_some(Combo { began: now, step: 1, last: skill.id }),
    };
    if caster.combo.take_if(|combo| combo.step == STEPS).is_none() {
        return 0;
    }
    // Clients show nothing for a target that they do not know.
    let target = if cx.seen_by(id, target).is_some() { target } else { cx.players[id].object() };
    casting::show_cast(cx, id, SkillId::COMBO, Order { target, casting: Casting::Targeted }, true);
    cx.players[id].sheet.whole(Stat::COMBO_BONUS)
}
