//! Ordinary blows between players and monsters.

use std::time::Duration;

use devias_protocol::{Direction, Hit, ObjectId, ServerMessage};
use rand::seq::IndexedRandom;

use super::damage::{self, Fighter};
use crate::maps::Entity;
use crate::monsters::Behaviour;
use crate::stats::Stat;
use crate::{MonsterId, PlayerId, World, text};

/// These allow for long weapons, and for a target that is a step further on the server than on the screen.
const MELEE_REACH: u8 = 3;
const BOW_REACH: u8 = 8;
/// The least time between blows without any attack speed; 100 speed halves it. No real client is faster.
const SLOWEST_SWING: Duration = Duration::from_millis(350);
const SWING_ANIMATION: u8 = 120;

impl World {
    pub(crate) fn hit(&mut self, id: PlayerId, target: ObjectId, animation: u8, facing: Direction) {
        let player = &self.players[id];
        let Some(victim) = self.instances[player.instance()].monsters.get(target.0) else { return };
        let monster = &self.monsters[victim];
        let shoots = player.sheet.get(Stat::BOW) + player.sheet.get(Stat::CROSSBOW) > 0.0;
        let distance = player.body.reach_to(monster.tile()).min(player.body.reach_to(monster.body.heading()));
        // Clients let players shoot at a gate through its own barrier.
        let has_line = || {
            monster.definition.behaviour == Behaviour::Structure
                || player
                    .body
                    .likely_tiles()
                    .any(|tile| self.instances[player.instance()].is_clear_line(tile, monster.tile()))
        };
        let in_reach = distance <= MELEE_REACH || shoots && distance <= BOW_REACH && has_line();
        if !in_reach
            || !self.is_exposed(id)
            || !monster.is_alive()
            || !monster.definition.behaviour.can_be_attacked()
        {
            return;
        }
        let swing = SLOWEST_SWING.div_f64(1.0 + f64::from(player.speeds().attack) / 100.0);
        let player = &mut self.players[id];
        if !player.attack_pace.allows(self.now, swing) {
            return;
        }
        player.body.facing = facing;
        if shoots && !self.spend_ammunition(id) {
            return self.tell(id, text!("core.no_ammunition"));
        }
        let player = &self.players[id];
        let (attacker, shown) = (
            Fighter::from(player),
            ServerMessage::Animated { id: player.object(), facing, animation, target },
        );
        self.show_others(Entity::Player(id), shown);

        let monster = &mut self.monsters[victim];
        let (damage, kind) = if monster.immune {
            damage::MISS
        } else {
            damage::blow(&attacker, &monster.figures.into(), &mut self.rng)
        };
        let left = monster.health.saturating_sub(damage);
        let health_left = damage::bar(left, monster.figures.health);
        monster.health = left;
        self.send(
            id,
            ServerMessage::Hit(Hit { victim: target, damage, kind, health_left, shield_left: None }),
        );
        if damage > 0 {
            self.wear_weapon(id);
        }
        if left == 0 {
            self.monster_dies(victim, id);
        } else {
            self.provoke(victim, id);
        }
    }

    pub(crate) fn monster_attack(&mut self, id: MonsterId, prey: PlayerId) {
        let (target, aim) = (self.players[prey].object(), self.players[prey].tile());
        let monster = &mut self.monsters[id];
        let body = &mut monster.body;
        let (attacker, from, was_walking) = (body.object, body.tile, body.heading() != body.tile);
        body.stop();
        body.facing = from.towards(aim).unwrap_or(body.facing);
        let facing = body.facing;
        let special = monster
            .special_attacks
            .choose(&mut self.rng)
            .copied()
            .filter(|_| monster.special_chance.happens(&mut self.rng));
        let mut victims = vec![prey];
        if let Some(special) = special.filter(|special| special.radius > 0) {
            let monster = &self.monsters[id];
            let (map, centre) =
                (&self.instances[monster.instance()], if special.around_self { from } else { aim });
            victims.extend(monster.body.observers.iter().filter(|other| {
                let tile = self.players[**other].tile();
                **other != prey
                    && self.is_exposed(**other)
                    && tile.distance(centre) <= special.radius
                    && map.is_clear_line(centre, tile)
            }));
        }
        if !self.monsters[id].is_hidden() {
            if was_walking {
                self.show_others(
                    Entity::Monster(id),
                    ServerMessage::Walked { id: attacker, from, to: from, facing },
                );
            }
            let shown = match special {
                Some(special) => {
                    ServerMessage::SpecialAttack { animation: special.animation, attacker, target }
                }
                None => ServerMessage::Animated { id: attacker, facing, animation: SWING_ANIMATION, target },
            };
            self.show_others(Entity::Monster(id), shown);
        }
        for victim in victims {
            self.strike_player(id, victim);
        }
    }

    /// Monsters strike health directly; the shield is only for fights between players.
    fn strike_player(&mut self, monster: MonsterId, id: PlayerId) {
        let (monster, player) = (&self.monsters[monster], &mut self.players[id]);
        let (damage, kind) = damage::blow(&monster.figures.into(), &Fighter::from(&*player), &mut self.rng);
        let (maximum, victim, killer) = (player.maximum(), player.object(), monster.object());
        let vitals = &mut player.hero.character.vitals;
        vitals.health = vitals.health.saturating_sub(damage);
        let (health_left, shield_left) =
            (damage::bar(vitals.health, maximum.health), damage::bar(vitals.shield, maximum.shield));
        self.send(
            id,
            ServerMessage::Hit(Hit { victim, damage, kind, health_left, shield_left: Some(shield_left) }),
        );
        if damage > 0 {
            // After the hit, which the client subtracts by itself.
            self.send_vitals(id);
            self.wear_armor(id, damage);
        }
        if health_left == 0 {
            self.player_dies(id, killer);
        }
    }
}
