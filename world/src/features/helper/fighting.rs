//! Which monster an offline hunter attacks, and with what.

use std::time::Duration;

use devias_protocol::{Aim, Casting, ClientMessage, Crowd, Storage};

use super::support::has_life_at_most;
use super::turn::Turn;
use crate::actors::{Combatant, Monster};
use crate::data::skills::{Kind, Skill};
use crate::features::combat;
use crate::kernel::MonsterId;
use crate::space::{Entity, RANGE};

/// How near a client goes for an ordinary blow, and for an ordinary shot.
const BLOW_RANGE: u8 = 1;
const SHOT_RANGE: u8 = 6;
/// The number by which clients show an ordinary blow.
const BLOW_ANIMATION: u8 = 120;

/// Why a skill was chosen, which decides what its cast changes in the hunter's memory.
#[derive(Clone, Copy)]
enum Occasion {
    Any,
    Extra(usize),
    Combo,
}

fn is_attack(skill: &Skill) -> bool {
    matches!(skill.kind, Kind::Targeted | Kind::Area | Kind::Charged)
}

impl<'t> Turn<'t> {
    /// Attacks a monster, or walks towards one. A hunter never chooses a player.
    pub fn fight(&mut self) {
        self.memory.prey = self.choose_prey();
        let Some(prey) = self.memory.prey else { return };
        let mut choice = self.choose_skill();
        if choice.is_some_and(|(skill, _)| !self.gather_strength_for(skill)) {
            if !self.plan.falls_back_to_blows {
                return;
            }
            choice = None;
        }
        let range = self.range_of(choice.map(|(skill, _)| skill));
        let monster = &self.cx.monsters[prey];
        let is_near = monster.tile().distance(self.player.tile()) <= range;
        if !is_near || !combat::is_in_reach(self.cx, self.id, Combatant::Monster(prey), range) {
            if !self.approach(monster.tile(), range) {
                self.memory.ignored.push(Entity::Monster(prey));
            }
            return;
        }
        self.halt();
        self.reload_ammunition();
        match choice {
            Some((skill, occasion)) => self.cast_at(monster, skill, occasion),
            None => self.requests.push(ClientMessage::Hit {
                target: monster.object(),
                animation: BLOW_ANIMATION,
                facing: self.player.tile().towards(monster.tile()).unwrap_or(self.player.body.facing),
            }),
        }
    }

    fn is_attacking(&self, monster: &Monster) -> bool {
        monster.target == Some(Combatant::Player(self.id))
    }

    fn is_prey(&self, id: MonsterId, monster: &Monster) -> bool {
        let is_countered = self.plan.counters_from_afar && self.is_attacking(monster);
        self.is_within(if is_countered { RANGE } else { self.plan.hunting_range }, monster.tile())
            && monster.definition.behaviour.roams()
            && monster.can_be_hurt()
            && monster.is_fair_game()
            && monster.is_foe_of(self.player)
            && !self.memory.ignored.contains(&Entity::Monster(id))
    }

    fn all_prey(&self) -> impl Iterator<Item = (MonsterId, &Monster)> {
        let in_view =
            self.player.view.entities().iter().filter_map(|entity| Combatant::of(*entity)?.monster());
        in_view.map(|id| (id, &self.cx.monsters[id])).filter(|(id, monster)| self.is_prey(*id, monster))
    }

    /// Keeps to its prey for as long as that lives. The next is the nearest, unless attackers are to come first.
    fn choose_prey(&self) -> Option<MonsterId> {
        let kept = self.memory.prey.filter(|id| {
            self.player.view.contains(Entity::Monster(*id)) && self.is_prey(*id, &self.cx.monsters[*id])
        });
        let urgency = |monster: &Monster| {
            let can_wait = self.plan.counters_from_afar && !self.is_attacking(monster);
            (can_wait, monster.tile().distance(self.player.tile()))
        };
        kept.or_else(|| self.all_prey().min_by_key(|(_, monster)| urgency(monster)).map(|(id, _)| id))
    }

    fn faces(&self, crowd: Crowd) -> bool {
        let counted =
            self.all_prey().filter(|(_, monster)| !crowd.only_attackers || self.is_attacking(monster));
        counted.count() >= crowd.at_least.into()
    }

    /// Returns `None` for an ordinary blow: the settings name no attack that the hunter can use.
    fn choose_skill(&self) -> Option<(&'t Skill, Occasion)> {
        let attack = |number| self.skill(number).filter(|skill| is_attack(skill));
        if has_life_at_most(self.player, self.plan.drains_at)
            && let Some(drain) =
                self.skill_that(|skill| is_attack(skill) && skill.health.value(&self.player.sheet) > 0.0)
        {
            return Some((drain, Occasion::Any));
        }
        let basic = self.plan.basic_skill.and_then(attack);
        let extras = self.plan.extra_skills.map(|extra| extra.and_then(|it| Some((attack(it.skill)?, it))));
        if self.plan.uses_combo
            && let (Some(first), [Some((second, _)), Some((third, _))]) = (basic, extras)
        {
            return Some(([first, second, third][self.memory.combo_step], Occasion::Combo));
        }
        let due = extras.into_iter().enumerate().find_map(|(place, extra)| {
            let (skill, extra) = extra?;
            let waited = self.cx.now - self.memory.extra_casts[place];
            let is_due =
                extra.every_seconds.is_some_and(|seconds| waited >= Duration::from_secs(seconds.into()))
                    || extra.against.is_some_and(|crowd| self.faces(crowd));
            // One that is too dear for now must not keep the basic skill from being cast.
            (is_due && (basic.is_none() || self.can_pay_for(skill)))
                .then_some((skill, Occasion::Extra(place)))
        });
        due.or(basic.map(|skill| (skill, Occasion::Any)))
    }

    fn range_of(&self, skill: Option<&Skill>) -> u8 {
        match skill {
            None if self.player.has_bow() => SHOT_RANGE,
            None => BLOW_RANGE,
            Some(skill) => skill.cone.map_or(skill.range, |cone| skill.range.min(cone.length as u8)).max(1),
        }
    }

    fn cast_at(&mut self, monster: &Monster, skill: &Skill, occasion: Occasion) {
        let target = monster.object();
        let casting = match skill.kind {
            Kind::Area => Casting::Area(Aim::from_to(self.player.tile(), monster.tile())),
            _ => Casting::Targeted,
        };
        // A charged skill is let go at once.
        for skill in skill.begun_by.into_iter().chain([skill.id]) {
            self.requests.push(ClientMessage::Cast { skill, target, casting });
        }
        match occasion {
            Occasion::Any => {}
            Occasion::Extra(place) => self.memory.extra_casts[place] = self.cx.now,
            Occasion::Combo => self.memory.combo_step = (self.memory.combo_step + 1) % 3,
        }
    }

    /// Takes arrows or bolts from the bag when those in hand are used up, as clients do.
    fn reload_ammunition(&mut self) {
        if !self.player.has_bow() {
            return;
        }
        let belongings = self.player.belongings();
        let reload = belongings.bag().find_map(|placed| {
            let definition = self.cx.data.items.get(placed.item.state.kind).filter(|it| it.ammunition)?;
            let hand =
                definition.slots.iter().find(|hand| belongings.get(Storage::INVENTORY, **hand).is_none())?;
            Some(ClientMessage::MoveItem {
                from: (placed.storage, placed.slot),
                to: (Storage::INVENTORY, *hand),
            })
        });
        self.requests.extend(reload);
    }
}
