//! Ordinary blows between players and monsters.

use std::time::Duration;

use devias_protocol::{DamageKind, Direction, Hit, ObjectId, ServerMessage};
use rand::seq::IndexedRandom;

use super::damage::{self, Fighter};
use crate::maps::Entity;
use crate::monsters::Behaviour;
use crate::stats::Stat;
use crate::{Moment, MonsterId, Player, PlayerId, World, text};

/// These allow for long weapons, and for a target that is a step further on the server than on the screen.
const MELEE_REACH: u8 = 3;
const BOW_REACH: u8 = 8;
/// The least time between blows without any attack speed; 100 speed halves it. No real client is faster.
const SLOWEST_SWING: Duration = Duration::from_millis(350);
const SWING_ANIMATION: u8 = 120;

impl Player {
    pub(crate) fn has_bow(&self) -> bool {
        self.sheet.get(Stat::BOW) + self.sheet.get(Stat::CROSSBOW) > 0.0
    }

    /// Blows and skills share one pace.
    pub(crate) fn keeps_attack_pace(&mut self, now: Moment, speed: u16) -> bool {
        self.attack_pace.allows(now, SLOWEST_SWING.div_f64(1.0 + f64::from(speed) / 100.0))
    }
}

impl World {
    pub(crate) fn hit(&mut self, id: PlayerId, target: ObjectId, animation: u8, facing: Direction) {
        let player = &self.players[id];
        let Some(victim) = self.instances[player.instance()].monsters.get(target.0) else { return };
        let (shoots, speed) = (player.has_bow(), player.speeds().attack);
        if !self.is_exposed(id)
            || !self.can_attack(id, victim, if shoots { BOW_REACH } else { MELEE_REACH })
            || !self.players[id].keeps_attack_pace(self.now, speed)
        {
            return;
        }
        self.players[id].body.facing = facing;
        if shoots && !self.spend_ammunition(id) {
            return self.tell(id, text!("core.no_ammunition"));
        }
        let shown = ServerMessage::Animated { id: self.players[id].object(), facing, animation, target };
        self.show_others(Entity::Player(id), shown);
        self.strike_monster(id, &Fighter::from(&self.players[id]), victim);
    }

    /// Whether it is fair game, in reach and, beyond arm's length, not behind a wall.
    pub(crate) fn can_attack(&self, id: PlayerId, victim: MonsterId, reach: u8) -> bool {
        let (body, monster) = (&self.players[id].body, &self.monsters[victim]);
        let distance = body.reach_to(monster.tile()).min(body.reach_to(monster.body.heading()));
        // Clients let players shoot at a gate through its own barrier.
        let has_line = || {
            monster.definition.behaviour == Behaviour::Structure
                || body
                    .likely_tiles()
                    .any(|tile| self.instances[body.instance].is_clear_line(tile, monster.tile()))
        };
        monster.is_alive()
            && monster.definition.behaviour.can_be_attacked()
            && distance <= reach
            && (distance <= MELEE_REACH || has_line())
    }

    /// False if it misses.
    pub(crate) fn strike_monster(&mut self, id: PlayerId, attacker: &Fighter, victim: MonsterId) -> bool {
        let monster = &self.monsters[victim];
        let blow = if monster.immune {
            damage::MISS
        } else {
            damage::blow(attacker, &monster.figures.into(), &mut self.rng)
        };
        self.hurt_monster(id, victim, blow);
        if blow.0 > 0 {
            self.wear_weapon(id);
        }
        blow.0 > 0
    }

    pub(crate) fn hurt_monster(
        &mut self,
        id: PlayerId,
        victim: MonsterId,
        (damage, kind): (u32, DamageKind),
    ) {
        let monster = &mut self.monsters[victim];
        let left = monster.health.saturating_sub(damage);
        let health_left = damage::bar(left, monster.figures.health);
        monster.health = left;
        let hit = Hit { victim: monster.object(), damage, kind, health_left, shield_left: None };
        self.send(id, ServerMessage::Hit(hit));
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
        let (mut damage, kind) =
            damage::blow(&monster.figures.into(), &Fighter::from(&*player), &mut self.rng);
        let (maximum, victim, killer) = (player.maximum(), player.object(), monster.object());
        let vitals = &mut player.hero.character.vitals;
        // Soul Barrier takes its share for as long as the mana lasts.
        if let Some(mana) =
            vitals.mana.checked_sub(player.sheet.whole(Stat::BARRIER_TOLL)).filter(|_| damage > 0)
        {
            vitals.mana = mana;
            damage -= damage::scaled(damage, player.sheet.get(Stat::BARRIER_SHARE)).min(damage);
        }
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
