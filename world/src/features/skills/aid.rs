//! Heals and buffs for friends.

use devias_protocol::SkillId;

use super::casting;
use super::casting::Order;
use crate::actors::{Combatant, Ctx};
use crate::data::pools::Pool;
use crate::data::skills::{Helped, Kind, Skill};
use crate::features::{buffs, party, summons};
use crate::kernel::PlayerId;

/// Casts a healing skill or a buff. Nothing happens if it has no receiver, or if the caster cannot pay.
pub(super) fn aid_with(cx: &mut Ctx, id: PlayerId, skill: &Skill, helped: Helped, order: Order) {
    let receivers = receivers_of(cx, id, skill, helped, order);
    if receivers.is_empty() || !casting::pay_for(cx, id, skill) {
        return;
    }
    let shown_on = if let [only] = receivers[..] { only } else { Combatant::Player(id) };
    casting::show_cast(cx, id, skill.id, Order { target: cx.body_of(shown_on).object, ..order }, true);
    let sheet = casting::casting_sheet(cx, id);
    let [health, shield] = [&skill.health, &skill.shield].map(|formula| formula.value(&sheet) as u32);
    for receiver in receivers {
        match receiver {
            Combatant::Player(player) => {
                let amounts = [(Pool::Health, health), (Pool::Shield, shield)];
                for (pool, amount) in amounts.into_iter().filter(|(_, amount)| *amount > 0) {
                    cx.restore(player, pool, amount);
                }
            }
            Combatant::Monster(summon) => {
                cx.heal_monster(summon, health);
                summons::show_summon_health(cx, id);
            }
        }
        if let Some(buff) = &skill.buff {
            buffs::bless(cx, receiver, buff, &sheet);
        }
    }
}

/// Returns the living receivers of a skill. A skill that helps any player also helps the caster's own summon.
fn receivers_of(cx: &Ctx, id: PlayerId, skill: &Skill, helped: Helped, order: Order) -> Vec<Combatant> {
    let is_near = |other: &Combatant| cx.players[id].body.reach_to(cx.body_of(*other).tile) <= skill.reach();
    let chosen = cx.seen_by(id, order.target).filter(is_near);
    let mut receivers = match (helped, chosen) {
        (Helped::Caster, _) => vec![Combatant::Player(id)],
        (Helped::PartyInSight, _) => {
            party::party_in_sight(cx, id).into_iter().map(Combatant::Player).collect()
        }
        (Helped::AnyPlayer, Some(friend))
            if friend.monster().is_none_or(|it| summons::summon_of(cx, id) == Some(it)) =>
        {
            vec![friend]
        }
        (Helped::Member, Some(friend @ Combatant::Player(other)))
            if party::party_of(cx, id).contains(&other) =>
        {
            vec![friend]
        }
        _ => Vec::new(),
    };
    receivers.retain(|receiver| cx.health_of(*receiver) > 0);
    if cx.must_be_alone(id) {
        receivers.retain(|receiver| *receiver == Combatant::Player(id));
    }
    receivers
}

/// Ends the buff that this skill gives, at the player's request. An enemy's ailment cannot be ended this way.
pub(crate) fn cancel_buff(cx: &mut Ctx, id: PlayerId, skill: SkillId) {
    let data = cx.data.clone();
    let helpful = data.skill(skill).filter(|skill| matches!(skill.kind, Kind::Aid(_)));
    if let Some(definition) = helpful.and_then(|skill| skill.buff.as_ref()) {
        cx.end_buffs(Combatant::Player(id), |buff| buff.is_like(definition));
    }
}
