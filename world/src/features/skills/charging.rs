//! Nova, which grows for as long as its button is held and its mana lasts.

use std::time::Duration;

use devias_protocol::{Casting, ObjectId, ServerMessage, SkillId};

use super::casting::Order;
use super::{attacks, casting};
use crate::actors::Ctx;
use crate::data::skills::Skill;
use crate::features::learning;
use crate::kernel::{Moment, PlayerId};
use crate::space::Entity;

const STAGE_TIME: Duration = Duration::from_millis(500);

/// A skill that is being charged.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Charge {
    skill: SkillId,
    stage: u8,
    next_stage: Moment,
}

/// Begins to charge a skill. The first stage costs the skill's mana and AG, and each further stage costs its mana
/// again.
pub(super) fn begin_charge(cx: &mut Ctx, id: PlayerId, skill: &Skill, shown_as: SkillId) {
    if casting::caster(cx, id).charge.is_none() && cx.is_exposed(id) && casting::pay_for(cx, id, skill) {
        casting::show_cast_on_self(cx, id, shown_as);
        reach_stage(cx, id, skill.id, 1);
    }
}

fn reach_stage(cx: &mut Ctx, id: PlayerId, skill: SkillId, stage: u8) {
    casting::caster(cx, id).charge = Some(Charge { skill, stage, next_stage: cx.now + STAGE_TIME });
    cx.after(STAGE_TIME, move |cx| grow_charge(cx, id));
    cx.show_all(Entity::Player(id), ServerMessage::Charged { skill, caster: cx.players[id].object(), stage });
}

fn grow_charge(cx: &mut Ctx, id: PlayerId) {
    let data = cx.data.clone();
    let now = cx.now;
    if cx.players.get(id).is_none() {
        return;
    }
    let charge = casting::caster(cx, id).charge.filter(|charge| charge.next_stage == now);
    let Some(Charge { skill, stage, .. }) = charge else { return };
    let growing = data.skill(skill).filter(|skill| usize::from(stage) < skill.stages.len());
    match (growing.map(|skill| skill.mana_for(&cx.players[id])), stage.checked_add(1)) {
        (Some(mana), Some(next)) if cx.is_exposed(id) && cx.players[id].spend(mana, 0) => {
            cx.send_vitals(id);
            reach_stage(cx, id, skill, next);
        }
        _ => release_charge(cx, id, ObjectId::NOBODY),
    }
}

/// Releases the player's charge, if it has one, with the extra damage of the stage that it has reached.
pub(super) fn release_charge(cx: &mut Ctx, id: PlayerId, target: ObjectId) {
    let data = cx.data.clone();
    let Some(charge) = casting::caster(cx, id).charge.take().filter(|_| cx.players[id].can_act()) else {
        return;
    };
    let Some(skill) = data.skill(charge.skill) else { return };
    let skill = &*learning::strengthened(cx, id, skill);
    casting::show_cast_on_self(cx, id, skill.id);
    let mut sheet = casting::casting_sheet(cx, id);
    let mut attack = skill.attack(&sheet);
    attack.damage =
        attack.damage.saturating_add(*skill.stages.get(usize::from(charge.stage - 1)).unwrap_or(&0));
    if let Some(caught) = attacks::caught_by(cx, id, skill, Order { target, casting: Casting::Targeted }) {
        attacks::strike_caught(cx, id, skill, attack, caught, &mut sheet);
    }
}
