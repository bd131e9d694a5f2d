//! The Dark Lord's raven, which attacks monsters on its orders.

use std::time::Duration;

use devias_protocol::{ObjectId, RavenOrder, ServerMessage};

use crate::combat::{Attack, Combatant, DamageType};
use crate::maps::Entity;
use crate::stats::Stat;
use crate::{MonsterId, PlayerId, World};

const REACH: u8 = 7;

#[derive(Debug, Default)]
pub(crate) struct Raven {
    order: RavenOrder,
    target: Option<MonsterId>,
    /// Whether it has a timer running.
    awake: bool,
}

impl World {
    pub(crate) fn order_raven(&mut self, id: PlayerId, order: RavenOrder, target: ObjectId) {
        let chosen = self.seen_by(id, target).and_then(Combatant::monster);
        let raven = &mut self.caster(id).raven;
        (raven.order, raven.target) = (order, chosen);
        let was_awake = std::mem::replace(&mut raven.awake, true);
        self.send(id, ServerMessage::RavenOrdered { order, target });
        if !was_awake {
            self.plan_raven(id);
        }
    }

    fn plan_raven(&mut self, id: PlayerId) {
        let speed = u64::from(self.players[id].sheet.whole(Stat::RAVEN_SPEED));
        self.after(Duration::from_millis(1500u64.saturating_sub(10 * speed).max(100)), move |cx| {
            cx.fly_raven(id)
        });
    }

    pub(crate) fn fly_raven(&mut self, id: PlayerId) {
        if self.players.get(id).is_none() {
            return;
        }
        let Raven { order, target, .. } = self.caster(id).raven;
        let player = &self.players[id];
        if order == RavenOrder::Rest || player.sheet.get(Stat::RAVEN_LEVEL) <= 0.0 {
            self.caster(id).raven = Raven::default();
            return;
        }
        let prey = match order {
            RavenOrder::AttackAnything => self.find_prey_near(id, [], REACH),
            RavenOrder::AttackWithOwner => self.foe_of(id),
            _ => target,
        };
        if let Some(prey) =
            prey.filter(|prey| !player.buffs.is_asleep() && self.can_be_prey(id, *prey, REACH))
        {
            let shown =
                ServerMessage::RavenAttack { owner: player.object(), target: self.monsters[prey].object() };
            self.show_all(Entity::Player(id), shown);
            let attack = Attack { damage_type: DamageType::Raven, ..Attack::PLAIN };
            self.strike(Combatant::Player(id), attack, Combatant::Monster(prey));
        }
        self.plan_raven(id);
    }
}
