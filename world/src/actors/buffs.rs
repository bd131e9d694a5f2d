//! The buffs that a player or a monster has, and their ending.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::ServerMessage;

use super::combatant::Combatant;
use super::context::Ctx;
use crate::data::buffs::BuffDefinition;
use crate::data::stats::{Contribution, Mode, Stat, Term};
use crate::kernel::Moment;

/// A buff or an ailment that a player or a monster has now.
#[derive(Debug)]
pub(crate) struct Buff {
    pub(crate) definition: Arc<BuffDefinition>,
    pub(crate) until: Moment,
    /// What the buff does to stats. The values are fixed at the cast, from the caster's figures.
    pub(crate) boosts: Vec<(Stat, Mode, f64)>,
    /// When the buff next deals damage. It is `Moment::NEVER` for a buff that deals none.
    pub(crate) next_bite: Moment,
    pub(crate) source: Source,
    /// The time that is left of an ailment whose bearer is away. Meanwhile `until` is `Moment::NEVER`.
    pub(crate) paused_with: Option<Duration>,
}

/// Who inflicted an ailment, and by what blow.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Source {
    pub attacker: Combatant,
    pub damage: u32,
    /// The most that the attacker's blow could deal, which limits poison. Poison takes a share of the life that is
    /// left, and without a limit it would quickly kill any boss.
    pub hardest_blow: u32,
}

/// All buffs and ailments that one player or monster has.
#[derive(Debug, Default)]
pub(crate) struct Buffs(pub(crate) Vec<Buff>);

impl Buffs {
    fn boosts(&self) -> impl Iterator<Item = (Stat, Mode, f64)> {
        self.0.iter().flat_map(|buff| &buff.boosts).copied()
    }

    /// Returns what the buffs add to a player's sheet.
    pub fn contributions(&self) -> impl Iterator<Item = Contribution> {
        self.boosts().map(|(stat, mode, value)| Contribution { stat, mode, term: Term::constant(value) })
    }

    /// Returns the value `plain` after the buffs' changes to this stat. Use it for a figure that is not on a sheet.
    pub fn applied_to(&self, stat: Stat, plain: f64) -> f64 {
        let boosts = self.boosts().filter(|(boosted, ..)| *boosted == stat);
        boosts
            .fold(plain, |value, (_, mode, by)| if mode == Mode::Multiply { value * by } else { value + by })
    }

    /// Returns whether one of the buffs is this one, or one that it would replace.
    pub fn has(&self, definition: &BuffDefinition) -> bool {
        self.0.iter().any(|buff| buff.is_like(definition))
    }

    /// Returns whether the bearer is asleep or stunned.
    pub fn is_helpless(&self) -> bool {
        self.applied_to(Stat::ASLEEP, 0.0) > 0.0 || self.0.iter().any(|buff| buff.definition.stuns)
    }

    /// Returns whether the bearer is invisible to its enemies.
    pub fn is_cloaked(&self) -> bool {
        self.0.iter().any(|buff| buff.definition.cloaks())
    }

    /// Returns whether the bearer is neither helpless nor frozen.
    pub fn can_walk(&self) -> bool {
        !self.is_helpless() && self.applied_to(Stat::FROZEN, 0.0) <= 0.0
    }

    /// Returns the factor on the bearer's walking speed, from 0.1 to 10.
    pub fn pace(&self) -> f64 {
        self.applied_to(Stat::PACE, 1.0).clamp(0.1, 10.0)
    }
}

impl Buff {
    /// Returns whether this buff and a buff of that definition replace each other.
    pub fn is_like(&self, definition: &BuffDefinition) -> bool {
        self.definition.is_like(definition)
    }

    /// Returns whether this is the same buff as the other, but from a stronger caster. The first figure that differs
    /// decides.
    pub(crate) fn outdoes(&self, other: &Buff) -> bool {
        let strength = |&(_, mode, value): &(Stat, Mode, f64)| {
            if mode == Mode::Multiply { (value - 1.0).abs() } else { value.abs() }
        };
        self.definition.name == other.definition.name
            && self.boosts.iter().map(strength).gt(other.boosts.iter().map(strength))
    }

    /// Returns whether this buff is a kind of sleep.
    pub fn puts_to_sleep(&self) -> bool {
        self.boosts.iter().any(|(stat, ..)| *stat == Stat::ASLEEP)
    }
}

impl Ctx {
    /// Returns the buffs of a player or a monster, which must exist.
    pub(crate) fn buffs_of(&self, bearer: Combatant) -> &Buffs {
        match bearer {
            Combatant::Player(id) => &self.players[id].buffs,
            Combatant::Monster(id) => &self.monsters[id].buffs,
        }
    }

    /// Returns the buffs for changing. The caller must tell clients, and call `buffs_changed`.
    pub(crate) fn buffs_mut(&mut self, bearer: Combatant) -> &mut Vec<Buff> {
        match bearer {
            Combatant::Player(id) => &mut self.players[id].buffs.0,
            Combatant::Monster(id) => &mut self.monsters[id].buffs.0,
        }
    }

    /// Shows or hides a buff's picture for everyone who sees the bearer, if the buff has a picture.
    pub(crate) fn show_buff(&mut self, bearer: Combatant, definition: &BuffDefinition, on: bool) {
        if let Some(buff) = definition.shown_as {
            self.show_all(bearer.into(), ServerMessage::Buff { id: self.body_of(bearer).object, buff, on });
        }
    }

    /// Updates a player's figures and its client after a change of its buffs. A monster needs no update.
    pub(crate) fn buffs_changed(&mut self, bearer: Combatant) {
        if let Combatant::Player(id) = bearer {
            self.recalculate(id);
            self.send_maxima_and_vitals(id);
        }
    }

    /// Ends the bearer's buffs for which `ends` is true, and tells the clients.
    pub(crate) fn end_buffs(&mut self, bearer: Combatant, ends: impl Fn(&Buff) -> bool) {
        if self.buffs_of(bearer).0.iter().any(&ends) {
            let ended: Vec<_> = self.buffs_mut(bearer).extract_if(.., |buff| ends(buff)).collect();
            for buff in ended.iter() {
                self.show_buff(bearer, &buff.definition, false);
            }
            self.buffs_changed(bearer);
        }
    }

    /// Returns the messages that show the bearer's buffs to a client that has just been shown the bearer.
    pub(crate) fn buffs_on(&self, bearer: Combatant) -> impl Iterator<Item = ServerMessage> {
        let id = self.body_of(bearer).object;
        let shown = self.buffs_of(bearer).0.iter().filter_map(|buff| buff.definition.shown_as);
        shown.map(move |buff| ServerMessage::Buff { id, buff, on: true })
    }
}
