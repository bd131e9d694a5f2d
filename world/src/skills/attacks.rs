//! Whom an attack skill strikes. The server chooses, since MuMain never says what it hit.

use std::f64::consts::TAU;

use devias_protocol::{Casting, ObjectId, ServerMessage, SkillId, Tile};

use super::Order;
use super::definitions::{Cone, Kind, Skill};
use crate::buffs::Source;
use crate::characters::Pool;
use crate::combat::{Attack, Combatant};
use crate::maps::Entity;
use crate::stats::{Sheet, Stat};
use crate::{PlayerId, World};

/// How far a chain leaps.
const LEAP: u8 = 2;

impl Cone {
    fn covers(self, from: Tile, angle: u8, tile: Tile) -> bool {
        /// A tile is struck if any of it is in the cone.
        const HALF_A_TILE: f64 = 0.5;
        let (sin, cos) = (f64::from(angle) * TAU / 256.0).sin_cos();
        let (dx, dy) = (f64::from(tile.x) - f64::from(from.x), f64::from(tile.y) - f64::from(from.y));
        let (ahead, aside) = (dx * sin - dy * cos, dx * cos + dy * sin);
        let width = self.start + (self.end - self.start) * ahead / self.length;
        (-HALF_A_TILE..=self.length + HALF_A_TILE).contains(&ahead) && aside.abs() < width + HALF_A_TILE
    }
}

impl Skill {
    pub(crate) fn attack(&self, caster: &Sheet) -> Attack {
        Attack {
            damage_type: self.damage_type,
            damage: self.damage.value(caster) as u32,
            factor: self.factor.as_ref().map_or(1.0, |factor| factor.value(caster)),
            bonus: 0,
        }
    }
}

impl World {
    /// False if the cast was refused.
    pub(super) fn attack_with(&mut self, id: PlayerId, skill: &Skill, order: Order) -> bool {
        let Some(victims) = self.victims_of(id, skill, order) else { return false };
        if !self.is_exposed(id) || !self.pay_for(id, skill) {
            return false;
        }
        self.show_cast(id, skill.id, order, skill.hits == 0);
        let mut sheet = self.casting_sheet(id);
        let attack = Attack { bonus: self.advance_combo(id, skill, order.target), ..skill.attack(&sheet) };
        let leaps = victims.first().map_or_else(Vec::new, |first| self.leap_from(id, skill, *first));
        for victim in victims {
            self.land_skill(id, skill, attack, victim, &mut sheet);
        }
        for (victim, strength) in leaps.into_iter().zip(&skill.chain) {
            self.land_skill(
                id,
                skill,
                Attack { factor: attack.factor * strength.value(), ..attack },
                victim,
                &mut sheet,
            );
        }
        true
    }

    pub(super) fn land_skill(
        &mut self,
        id: PlayerId,
        skill: &Skill,
        attack: Attack,
        victim: Combatant,
        sheet: &mut Sheet,
    ) {
        let attacker = Combatant::Player(id);
        let blows = (0..skill.hits).map(|_| self.strike(attacker, attack, victim));
        let damage = match blows.max() {
            Some(0) => return,
            hardest => hardest.unwrap_or(0),
        };
        sheet.set(Stat::VICTIM_LEVEL, self.level_of(victim).into());
        if let drained @ 1.. = skill.health.value(sheet) as u32 {
            self.restore(id, Pool::Health, drained);
        }
        if let Some(ailment) = &skill.buff {
            let source = Source { attacker, damage, hardest_blow: self.hardest_blow(attacker, attack) };
            if self.afflict(victim, ailment, sheet, source)
                && let Combatant::Player(victim) = victim
            {
                self.note_assault(id, victim);
            }
        }
    }

    /// Shows a chain, and returns those after the first. With nobody new in reach it strikes the last again.
    fn leap_from(&mut self, id: PlayerId, skill: &Skill, first: Combatant) -> Vec<Combatant> {
        if skill.chain.is_empty() {
            return Vec::new();
        }
        let mut chain = vec![first];
        for _ in &skill.chain {
            let last = chain[chain.len() - 1];
            let from = self.body_of(last).tile;
            let near = self.bystanders(id, from, |tile| tile.distance(from) <= LEAP);
            chain.push(near.into_iter().find(|next| !chain.contains(next)).unwrap_or(last));
        }
        let victims = chain.iter().map(|victim| self.body_of(*victim).object).collect();
        self.show_all(
            Entity::Player(id),
            ServerMessage::Chain { skill: skill.id, caster: self.players[id].object(), victims },
        );
        chain.split_off(1)
    }

    /// Those whom an area catches, nearest to `centre` first: monsters, and players whom the caster is fending off.
    fn bystanders(&self, id: PlayerId, centre: Tile, covers: impl Fn(Tile) -> bool) -> Vec<Combatant> {
        let in_view = self.players[id].view.entities().iter().filter_map(|entity| Combatant::of(*entity));
        let is_caught = |other: &Combatant| {
            covers(self.body_of(*other).tile)
                && other
                    .player()
                    .is_none_or(|other| self.is_defending(id, other) && self.check_pvp(id, other).is_ok())
                && self.is_in_reach(id, *other, u8::MAX)
        };
        let mut caught: Vec<_> = in_view.filter(is_caught).collect();
        caught.sort_by_key(|other| self.body_of(*other).tile.distance(centre));
        caught
    }

    /// The chosen one first, and then by nearness. `None` if the cast is out of range.
    pub(super) fn victims_of(&mut self, id: PlayerId, skill: &Skill, order: Order) -> Option<Vec<Combatant>> {
        let chosen = self.choose_victim(id, order.target, skill.reach());
        let body = &self.players[id].body;
        let (centre, angle) = match (skill.kind, order.casting) {
            (Kind::Area, Casting::Area(aim)) if body.reach_to(aim.at) <= skill.reach() => {
                (aim.at, Some(aim.angle))
            }
            (Kind::Charged, _) => (body.tile, None),
            (Kind::Targeted, _) => (self.body_of(chosen?).tile, None),
            _ => return None,
        };
        let covers = |tile: Tile| match skill.cone.zip(angle) {
            Some((cone, angle)) => cone.covers(body.tile, angle, tile),
            None => {
                skill.radius > 0
                    && centre.distance(tile) <= skill.radius
                    && body.reach_to(tile) <= skill.reach().max(skill.radius)
            }
        };
        let chosen =
            chosen.filter(|chosen| skill.kind == Kind::Targeted || covers(self.body_of(*chosen).tile));
        let others = self.bystanders(id, centre, covers).into_iter().filter(|other| Some(*other) != chosen);
        let extra = if skill.uses_weapon() { self.players[id].sheet.whole(Stat::EXTRA_ARROWS) } else { 0 };
        Some(
            chosen
                .into_iter()
                .chain(others)
                .take(skill.most_targets.saturating_add(extra as usize))
                .collect(),
        )
    }

    pub(crate) fn name_victims(&mut self, id: PlayerId, number: SkillId, target: ObjectId) {
        let data = self.data.clone();
        let Some(skill) = self.known_skill(id, &data, |skill| skill.id == number) else { return };
        let victims =
            self.victims_of(id, skill, Order { target, casting: Casting::Rage }).unwrap_or_default();
        let victims = victims.into_iter().map(|victim| self.body_of(victim).object).collect();
        self.send(id, ServerMessage::Victims { skill: number, victims });
    }
}
