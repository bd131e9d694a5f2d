//! Whom an attack skill strikes. The server chooses, since MuMain never says what it hit.

use std::f64::consts::TAU;

use devias_protocol::{Aim, ObjectId, Tile};

use super::casting::RANGE_ALLOWANCE;
use super::definitions::{Cone, Kind, Skill};
use crate::combat::Fighter;
use crate::maps::Entity;
use crate::{MonsterId, PlayerId, World};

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

impl World {
    pub(super) fn attack_with(&mut self, id: PlayerId, skill: &Skill, target: ObjectId, aim: Option<Aim>) {
        let Some(victims) = self.victims_of(id, skill, target, aim) else { return };
        if !self.is_exposed(id) || !self.pay_for(id, skill) {
            return;
        }
        self.show_cast(id, skill, target, aim);
        let (player, sheet) = (&self.players[id], &self.players[id].sheet);
        let factor = skill.factor.as_ref().map_or(1.0, |factor| factor.value(sheet));
        let attacker = Fighter::casting(player, skill.damage_type, skill.damage.value(sheet) as u32, factor);
        let lasts = skill.duration(sheet);
        for victim in victims {
            let mut hurt = false;
            for _ in 0..skill.hits {
                hurt |= self.monsters[victim].is_alive() && self.strike_monster(id, &attacker, victim);
            }
            if let Some(ailment) = skill.ailment.filter(|_| hurt) {
                self.afflict(victim, ailment, lasts, id, attacker.hardest_blow());
            }
        }
    }

    /// Nearest first. `None` if the cast is out of range.
    fn victims_of(
        &self,
        id: PlayerId,
        skill: &Skill,
        target: ObjectId,
        aim: Option<Aim>,
    ) -> Option<Vec<MonsterId>> {
        let (player, reach) = (&self.players[id], skill.range + RANGE_ALLOWANCE);
        let map = &self.instances[player.instance()];
        let (centre, chosen) = match aim {
            // A targeted request has no point, so it is no way to cast an area skill.
            _ if skill.kind == Kind::Area => {
                (aim.filter(|aim| player.body.reach_to(aim.at) <= reach)?.at, None)
            }
            _ => {
                let chosen =
                    map.monsters.get(target.0).filter(|chosen| self.can_attack(id, *chosen, reach))?;
                (self.monsters[chosen].tile(), Some(chosen))
            }
        };
        let is_struck = |monster: MonsterId| {
            let tile = self.monsters[monster].tile();
            match skill.cone.zip(aim) {
                Some((cone, aim)) => {
                    cone.covers(player.tile(), aim.angle, tile) && self.can_attack(id, monster, u8::MAX)
                }
                None => {
                    skill.radius > 0
                        && centre.distance(tile) <= skill.radius
                        && self.can_attack(id, monster, skill.range.max(skill.radius) + RANGE_ALLOWANCE)
                }
            }
        };
        let in_view = player.view.entities().iter().filter_map(|entity| match *entity {
            Entity::Monster(monster) if Some(monster) != chosen && is_struck(monster) => Some(monster),
            _ => None,
        });
        let mut victims: Vec<_> = chosen.into_iter().chain(in_view).collect();
        victims.sort_by_key(|monster| self.monsters[*monster].tile().distance(centre));
        victims.truncate(skill.most_targets);
        Some(victims)
    }
}
