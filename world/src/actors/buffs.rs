//! The buffs that a player or a monster has, and their ending.

use std::sync::Arc;

use devias_protocol::ServerMessage;

use super::combatant::Combatant;
use super::context::Ctx;
use crate::data::buffs::BuffDefinition;
use crate::data::stats::{Contribution, Mode, Stat, Term};
use crate::kernel::Moment;

#[derive(Debug)]
pub(crate) struct Buff {
    pub(crate) definition: Arc<BuffDefinition>,
    pub(crate) until: Moment,
    /// Fixed at the cast, by the caster's figures.
    pub(crate) boosts: Vec<(Stat, Mode, f64)>,
    pub(crate) next_bite: Moment,
    pub(crate) source: Source,
}

/// Who inflicted an ailment, and by what blow.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Source {
    pub attacker: Combatant,
    pub damage: u32,
    /// Poison takes a share of what is left, which without this limit would melt any boss.
    pub hardest_blow: u32,
}

/// All that one player or monster has.
#[derive(Debug, Default)]
pub(crate) struct Buffs(pub(crate) Vec<Buff>);

impl Buffs {
    fn boosts(&self) -> impl Iterator<Item = (Stat, Mode, f64)> {
        self.0.iter().flat_map(|buff| &buff.boosts).copied()
    }

    pub fn contributions(&self) -> impl Iterator<Item = Contribution> {
        self.boosts().map(|(stat, mode, value)| Contribution { stat, mode, term: Term::constant(value) })
    }

    /// What they make of a figure that is not on a sheet.
    pub fn applied_to(&self, stat: Stat, plain: f64) -> f64 {
        let boosts = self.boosts().filter(|(boosted, ..)| *boosted == stat);
        boosts
            .fold(plain, |value, (_, mode, by)| if mode == Mode::Multiply { value * by } else { value + by })
    }

    pub fn has(&self, definition: &BuffDefinition) -> bool {
        self.0.iter().any(|buff| buff.is_like(definition))
    }

    pub fn is_asleep(&self) -> bool {
        self.applied_to(Stat::ASLEEP, 0.0) > 0.0
    }

    pub fn can_walk(&self) -> bool {
        !self.is_asleep() && self.applied_to(Stat::FROZEN, 0.0) <= 0.0
    }

    /// The share of its speed that it walks at.
    pub fn pace(&self) -> f64 {
        self.applied_to(Stat::PACE, 1.0).clamp(0.1, 10.0)
    }
}

impl Buff {
    pub fn is_like(&self, definition: &BuffDefinition) -> bool {
        self.definition.is_like(definition)
    }

    /// Whether it is the same buff as the other, from a stronger caster. The first figure that differs decides.
    pub(crate) fn outdoes(&self, other: &Buff) -> bool {
        let strength = |&(_, mode, value): &(Stat, Mode, f64)| {
            if mode == Mode::Multiply { (value - 1.0).abs() } else { value.abs() }
        };
        self.definition.name == other.definition.name
            && self.boosts.iter().map(strength).gt(other.boosts.iter().map(strength))
    }

    pub fn puts_to_sleep(&self) -> bool {
        self.boosts.iter().any(|(stat, ..)| *stat == Stat::ASLEEP)
    }
}

impl Ctx {
    pub(crate) fn buffs_of(&self, bearer: Combatant) -> &Buffs {
        match bearer {
            Combatant::Player(id) => &self.players[id].buffs,
            Combatant::Monster(id) => &self.monsters[id].buffs,
        }
    }

    pub(crate) fn buffs_mut(&mut self, bearer: Combatant) -> &mut Vec<Buff> {
        match bearer {
            Combatant::Player(id) => &mut self.players[id].buffs.0,
            Combatant::Monster(id) => &mut self.monsters[id].buffs.0,
        }
    }

    pub(crate) fn show_buff(&mut self, bearer: Combatant, definition: &BuffDefinition, on: bool) {
        if let Some(buff) = definition.shown_as {
            self.show_all(bearer.into(), ServerMessage::Buff { id: self.body_of(bearer).object, buff, on });
        }
    }

    pub(crate) fn buffs_changed(&mut self, bearer: Combatant) {
        if let Combatant::Player(id) = bearer {
            self.recalculate(id);
            self.send_maxima_and_vitals(id);
        }
    }

    pub(crate) fn end_buffs(&mut self, bearer: Combatant, ends: impl Fn(&Buff) -> bool) {
        if self.buffs_of(bearer).0.iter().any(&ends) {
            let ended: Vec<_> = self.buffs_mut(bearer).extract_if(.., |buff| ends(buff)).collect();
            for buff in ended.iter() {
                self.show_buff(bearer, &buff.definition, false);
            }
            self.buffs_changed(bearer);
        }
    }

    /// For a client that has just been shown this player or monster.
    pub(crate) fn buffs_on(&self, bearer: Combatant) -> impl Iterator<Item = ServerMessage> {
        let id = self.body_of(bearer).object;
        let shown = self.buffs_of(bearer).0.iter().filter_map(|buff| buff.definition.shown_as);
        shown.map(move |buff| ServerMessage::Buff { id, buff, on: true })
    }
}
