//! Poison, ice and lightning on monsters.

use std::time::Duration;

use devias_protocol::{BuffId, DamageKind, Direction, ServerMessage};
use rand::seq::IndexedRandom;

use crate::maps::Entity;
use crate::monsters::{Behaviour, Monster};
use crate::stats::Stat;
use crate::time::Timer;
use crate::{Chance, Moment, MonsterId, PlayerId, World};

const POISON_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ailment {
    Poison,
    /// Halves its walking speed.
    Ice,
    /// Keeps it from walking.
    Freeze,
    /// Pushes it a tile.
    Lightning,
}

impl Ailment {
    pub(super) const NAMES: [(Ailment, &str); 4] = [
        (Self::Poison, "poison"),
        (Self::Ice, "ice"),
        (Self::Freeze, "freeze"),
        (Self::Lightning, "lightning"),
    ];

    pub(super) fn shown_as(self) -> Option<BuffId> {
        match self {
            Self::Poison => Some(BuffId::POISONED),
            Self::Ice => Some(BuffId::ICED),
            Self::Freeze => Some(BuffId::FROZEN),
            Self::Lightning => None,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Ailing {
    pub(super) ailment: Ailment,
    until: Moment,
    caster: PlayerId,
    /// Poison takes a share of what is left, which without this would melt any boss.
    most_damage: u32,
}

impl Monster {
    pub(crate) fn suffers(&self, ailment: Ailment) -> bool {
        self.ailments.iter().any(|ailing| ailing.ailment == ailment)
    }
}

impl World {
    pub(super) fn afflict(
        &mut self,
        id: MonsterId,
        ailment: Ailment,
        lasts: Duration,
        caster: PlayerId,
        most_damage: u32,
    ) {
        let monster = &mut self.monsters[id];
        let resists = monster.definition.resists;
        let resistance = match ailment {
            Ailment::Poison => resists.poison,
            Ailment::Ice | Ailment::Freeze => resists.ice,
            Ailment::Lightning => resists.lightning,
        };
        let takes_hold = monster.is_alive()
            && monster.definition.behaviour == Behaviour::Monster
            && !monster.suffers(ailment)
            && Chance::new(1.0 / (f64::from(resistance) + 1.0)).happens(&mut self.rng);
        if !takes_hold {
            return;
        }
        let Some(buff) = ailment.shown_as() else {
            let beside =
                Direction::ALL.choose(&mut self.rng).and_then(|direction| monster.tile().step(*direction));
            if let Some(tile) = beside.filter(|tile| self.instances[monster.instance()].is_wild(*tile)) {
                self.put_at(Entity::Monster(id), tile);
            }
            return;
        };
        monster.ailments.push(Ailing { ailment, until: self.now + lasts, caster, most_damage });
        let (object, tile) = (monster.object(), monster.tile());
        self.show_others(Entity::Monster(id), ServerMessage::Buff { id: object, buff, on: true });
        if ailment == Ailment::Freeze {
            self.put_at(Entity::Monster(id), tile);
        }
        self.after(lasts.min(POISON_INTERVAL), Timer::Ail(id, ailment));
    }

    pub(crate) fn ail(&mut self, id: MonsterId, ailment: Ailment) {
        let Some(monster) = self.monsters.get_mut(id).filter(|monster| monster.is_alive()) else { return };
        let Some(at) = monster.ailments.iter().position(|ailing| ailing.ailment == ailment) else { return };
        let Ailing { until, caster, most_damage, .. } = monster.ailments[at];
        if until <= self.now {
            monster.ailments.remove(at);
            let object = monster.object();
            if let Some(buff) = ailment.shown_as() {
                self.show_others(Entity::Monster(id), ServerMessage::Buff { id: object, buff, on: false });
            }
            return;
        }
        // It works only while its caster looks on, and never kills.
        if ailment == Ailment::Poison && monster.can_be_hurt() && monster.body.observers.contains(&caster) {
            let share = f64::from(monster.health) * self.players[caster].sheet.get(Stat::POISON_SHARE);
            if let damage @ 1.. = (share as u32).min(most_damage).min(monster.health - 1) {
                self.hurt_monster(caster, id, (damage, DamageKind::Poison));
            }
        }
        self.after((until - self.now).min(POISON_INTERVAL), Timer::Ail(id, ailment));
    }
}
