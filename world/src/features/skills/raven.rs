//! The Dark Lord's raven, which attacks monsters on its orders.

use std::time::Duration;

use devias_protocol::{ObjectId, RavenOrder, ServerMessage};

use super::casting;
use crate::actors::{Combatant, Ctx};
use crate::data::skills::DamageType;
use crate::data::stats::Stat;
use crate::features::combat;
use crate::features::combat::Attack;
use crate::kernel::{MonsterId, PlayerId};
use crate::space::Entity;

const REACH: u8 = 7;

/// What a player's raven has been told to do.
#[derive(Debug, Default)]
pub(crate) struct Raven {
    order: RavenOrder,
    target: Option<MonsterId>,
    /// Whether the raven has a timer running for its next attack.
    awake: bool,
}

/// Gives the player's raven an order, and confirms it to the client.
pub(crate) fn order_raven(cx: &mut Ctx, id: PlayerId, order: RavenOrder, target: ObjectId) {
    let chosen = cx.seen_by(id, target).and_then(Combatant::monster);
    let raven = &mut casting::caster(cx, id).raven;
    raven.order = order;
    raven.target = chosen;
    let was_awake = std::mem::replace(&mut raven.awake, true);
    cx.send(id, ServerMessage::RavenOrdered { order, target });
    if !was_awake {
        plan_raven(cx, id);
    }
}

fn plan_raven(cx: &mut Ctx, id: PlayerId) {
    let speed = u64::from(cx.players[id].sheet.whole(Stat::RAVEN_SPEED));
    cx.after(Duration::from_millis(1500u64.saturating_sub(10 * speed).max(100)), move |cx| fly_raven(cx, id));
}

fn fly_raven(cx: &mut Ctx, id: PlayerId) {
    if cx.players.get(id).is_none() {
        return;
    }
    let Raven { order, target, .. } = casting::caster(cx, id).raven;
    let player = &cx.players[id];
    if order == RavenOrder::Rest || player.sheet.get(Stat::RAVEN_LEVEL) <= 0.0 {
        casting::caster(cx, id).raven = Raven::default();
        return;
    }
    let prey = match order {
        RavenOrder::AttackAnything => combat::find_prey_near(cx, id, [], REACH),
        RavenOrder::AttackWithOwner => combat::foe_of(cx, id),
        _ => target,
    };
    if let Some(prey) =
        prey.filter(|prey| !player.buffs.is_helpless() && combat::can_be_prey(cx, id, *prey, REACH))
    {
        let shown = ServerMessage::RavenAttack { owner: player.object(), target: cx.monsters[prey].object() };
        cx.show_all(Entity::Player(id), shown);
        let attack = Attack { damage_type: DamageType::Raven, ..Attack::PLAIN };
        combat::strike(cx, Combatant::Player(id), attack, Combatant::Monster(prey));
    }
    plan_raven(cx, id);
}
