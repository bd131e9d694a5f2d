//! Buffs taking hold, biting and ending.

use std::sync::Arc;

use devias_protocol::{DamageKind, Direction, ServerMessage, Tile};
use rand::seq::IndexedRandom;

use super::definitions::{BuffDefinition, Element, Harm};
use crate::combat::Combatant;
use crate::stats::{Contribution, Mode, Sheet, Stat, Term};
use crate::{Chance, Moment, World};

#[derive(Debug)]
pub(crate) struct Buff {
    definition: Arc<BuffDefinition>,
    until: Moment,
    /// Fixed at the cast, by the caster's figures.
    boosts: Vec<(Stat, Mode, f64)>,
    next_bite: Moment,
    source: Source,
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
pub(crate) struct Buffs(Vec<Buff>);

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
    fn outdoes(&self, other: &Buff) -> bool {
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

impl World {
    pub(crate) fn buffs_of(&self, bearer: Combatant) -> &Buffs {
        match bearer {
            Combatant::Player(id) => &self.players[id].buffs,
            Combatant::Monster(id) => &self.monsters[id].buffs,
        }
    }

    fn buffs_mut(&mut self, bearer: Combatant) -> &mut Vec<Buff> {
        match bearer {
            Combatant::Player(id) => &mut self.players[id].buffs.0,
            Combatant::Monster(id) => &mut self.monsters[id].buffs.0,
        }
    }

    /// A friend's buff takes the place of any like it, unless that is the same buff and stronger.
    pub(crate) fn bless(&mut self, bearer: Combatant, definition: &Arc<BuffDefinition>, caster: &Sheet) {
        self.add_buff(bearer, definition, caster, Source { attacker: bearer, damage: 0, hardest_blow: 0 });
    }

    /// An enemy's may be resisted, and is not renewed while it lasts. False if it did not take hold.
    pub(crate) fn afflict(
        &mut self,
        victim: Combatant,
        definition: &Arc<BuffDefinition>,
        caster: &Sheet,
        source: Source,
    ) -> bool {
        let resistance = definition.element.map_or(0.0, |element| self.resistance(victim, element));
        let chance =
            definition.chance.as_ref().map_or(1.0, |chance| chance.value(caster)) / (resistance + 1.0);
        let is_creature = victim.monster().is_none_or(|id| self.monsters[id].definition.behaviour.roams());
        let takes_hold = self.can_be_hurt(victim)
            && is_creature
            && !self.buffs_of(victim).has(definition)
            && Chance::new(chance).happens(&mut self.rng);
        if takes_hold {
            if definition.pushes {
                self.push(victim);
            }
            self.add_buff(victim, definition, caster, source);
        }
        takes_hold
    }

    fn resistance(&self, victim: Combatant, element: Element) -> f64 {
        match victim {
            Combatant::Player(id) => self.players[id].sheet.get(element.resistance()).max(0.0),
            Combatant::Monster(id) => {
                self.monsters[id].definition.resistances.get(element as usize).copied().unwrap_or(0).into()
            }
        }
    }

    fn push(&mut self, victim: Combatant) {
        let direction = Direction::ALL.choose(&mut self.rng).copied().unwrap_or_default();
        let body = self.body_of(victim);
        let beside = body.tile.step(direction).filter(|tile| self.instances[body.instance].is_wild(*tile));
        if let Some(tile) =
            beside.filter(|tile| victim.monster().is_none_or(|id| self.has_room_at(id, *tile)))
        {
            self.stop_at(victim, tile);
        }
    }

    fn stop_at(&mut self, victim: Combatant, tile: Tile) {
        match victim {
            Combatant::Player(_) => self.force_to(victim.into(), tile),
            Combatant::Monster(id) => self.put_monster_near(id, tile),
        }
    }

    fn add_buff(
        &mut self,
        bearer: Combatant,
        definition: &Arc<BuffDefinition>,
        caster: &Sheet,
        source: Source,
    ) {
        let on_player = bearer.player().is_some();
        let lasts = definition.duration(caster, on_player);
        if lasts.is_zero() {
            return;
        }
        let boosts =
            definition.boosts.iter().filter(|boost| boost.for_players.is_none_or(|it| it == on_player));
        let mut buff = Buff {
            definition: definition.clone(),
            until: self.now + lasts,
            boosts: boosts.map(|boost| (boost.stat, boost.mode, boost.value(caster))).collect(),
            next_bite: definition.harm.map_or(Moment::NEVER, |(harm, _)| self.now + harm.interval()),
            source,
        };
        for old in &self.buffs_of(bearer).0 {
            if old.outdoes(&buff) {
                return;
            }
            // One of equal strength from a caster whose buffs are brief must not cut the time short either.
            if old.definition.name == definition.name && !buff.outdoes(old) {
                buff.until = buff.until.max(old.until);
            }
        }
        let lasts = buff.until - self.now;
        self.end_buffs(bearer, |old| {
            old.is_like(definition) && old.definition.shown_as != definition.shown_as
        });
        self.timers.set(buff.until.min(buff.next_bite), Box::new(move |cx| cx.update_buffs(bearer)));
        let buffs = self.buffs_mut(bearer);
        buffs.retain(|old| !old.is_like(definition));
        buffs.push(buff);
        self.show_buff(bearer, definition, true);
        if let Some((id, drink)) = bearer.player().zip(definition.drink) {
            self.send(id, ServerMessage::Drank { drink, lasts });
        }
        if !self.buffs_of(bearer).can_walk() {
            self.stop_at(bearer, self.body_of(bearer).tile);
        }
        if let Some(id) = bearer.player().filter(|_| self.buffs_of(bearer).is_asleep()) {
            self.interrupt(id);
        }
        self.buffs_changed(bearer);
    }

    fn show_buff(&mut self, bearer: Combatant, definition: &BuffDefinition, on: bool) {
        if let Some(buff) = definition.shown_as {
            self.show_all(bearer.into(), ServerMessage::Buff { id: self.body_of(bearer).object, buff, on });
        }
    }

    fn buffs_changed(&mut self, bearer: Combatant) {
        if let Combatant::Player(id) = bearer {
            self.recalculate(id);
            self.send_maxima_and_vitals(id);
        }
    }

    pub(crate) fn end_buffs(&mut self, bearer: Combatant, ends: impl Fn(&Buff) -> bool) {
        if self.buffs_of(bearer).0.iter().any(&ends) {
            let ended: Vec<_> = self.buffs_mut(bearer).extract_if(.., |buff| ends(buff)).collect();
            ended.iter().for_each(|buff| self.show_buff(bearer, &buff.definition, false));
            self.buffs_changed(bearer);
        }
    }

    /// Ends those whose time is up, and lets those bite whose turn it is.
    pub(crate) fn update_buffs(&mut self, bearer: Combatant) {
        let now = self.now;
        if self.health_of(bearer) == 0 {
            return;
        }
        self.end_buffs(bearer, |buff| buff.until <= now);
        let mut bites = Vec::new();
        for buff in self.buffs_mut(bearer).iter_mut().filter(|buff| buff.next_bite <= now) {
            if let Some((harm, share)) = buff.definition.harm {
                buff.next_bite = now + harm.interval();
                bites.push((harm, share, buff.source, buff.until.min(buff.next_bite)));
            }
        }
        for (harm, share, source, next) in bites {
            self.timers.set(next, Box::new(move |cx| cx.update_buffs(bearer)));
            self.deal_lasting_damage(bearer, harm, share, source);
        }
    }

    /// It works only while the two are in sight of each other.
    fn deal_lasting_damage(&mut self, victim: Combatant, harm: Harm, share: Chance, source: Source) {
        let sees = |one: Combatant, other: Combatant| {
            one.player()
                .and_then(|id| self.players.get(id))
                .is_some_and(|one| one.view.contains(other.into()))
        };
        if !self.can_be_hurt(victim) || !(sees(source.attacker, victim) || sees(victim, source.attacker)) {
            return;
        }
        let health = self.health_of(victim);
        let part = |whole: u32| (f64::from(whole) * share.value()) as u32;
        let damage = match harm {
            Harm::Poison => part(health).min(source.hardest_blow),
            Harm::Bleeding => part(source.damage),
        };
        if let damage @ 1.. = damage.min(health - 1) {
            self.hurt(source.attacker, victim, damage, DamageKind::Poison);
        }
    }

    /// For a client that has just been shown this player or monster.
    pub(crate) fn buffs_on(&self, bearer: Combatant) -> impl Iterator<Item = ServerMessage> {
        let id = self.body_of(bearer).object;
        let shown = self.buffs_of(bearer).0.iter().filter_map(|buff| buff.definition.shown_as);
        shown.map(move |buff| ServerMessage::Buff { id, buff, on: true })
    }
}
