//! A monster's blow.

use devias_protocol::ServerMessage;
use rand::seq::IndexedRandom;

use super::MonsterId;
use crate::buffs::Source;
use crate::combat::{Attack, Combatant};
use crate::maps::Entity;
use crate::stats::Sheet;
use crate::{PlayerId, World};

const SWING_ANIMATION: u8 = 120;

impl World {
    /// One ordinary blow at each player within so many tiles, without a picture. Returns who was in reach.
    pub fn strike_around(&mut self, id: MonsterId, radius: u8) -> Vec<PlayerId> {
        let victims = self.players_in_reach(id, radius);
        for victim in &victims {
            self.strike(Combatant::Monster(id), Attack::PLAIN, Combatant::Player(*victim));
        }
        victims
    }

    /// The players within so many tiles of a living monster, whom it could strike.
    pub fn players_in_reach(&self, id: MonsterId, radius: u8) -> Vec<PlayerId> {
        let Some(monster) = self.monsters.get(id).filter(|monster| monster.is_alive()) else {
            return Vec::new();
        };
        let is_in_reach = |player: &PlayerId| {
            let (map, tile) = (&self.instances[monster.instance()], self.players[*player].tile());
            self.is_exposed(*player)
                && tile.distance(monster.tile()) <= radius
                && map.is_clear_line(monster.tile(), tile)
        };
        monster.body.observers.iter().copied().filter(is_in_reach).collect()
    }

    pub(super) fn monster_attack(&mut self, id: MonsterId, prey: Combatant) {
        let (target, aim) = (self.body_of(prey).object, self.body_of(prey).tile);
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
        self.hold_tile(id);
        let mut victims = vec![prey];
        if let Some(special) = special.filter(|special| special.radius > 0) {
            let monster = &self.monsters[id];
            let (map, centre) =
                (&self.instances[monster.instance()], if special.around_self { from } else { aim });
            let others = monster.body.observers.iter().filter(|other| {
                let tile = self.players[**other].tile();
                Some(**other) != prey.player()
                    && self.is_exposed(**other)
                    && tile.distance(centre) <= special.radius
                    && map.is_clear_line(centre, tile)
            });
            victims.extend(others.copied().map(Combatant::Player));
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
        // A session's monster keeps its definition through a reload, but that one's buff may name stats that are gone.
        let ailment =
            self.data.monsters.get(self.monsters[id].kind()).and_then(|current| current.inflicts.clone());
        let attacker = Combatant::Monster(id);
        for victim in victims {
            let damage = self.strike(attacker, Attack::PLAIN, victim);
            if let Some(ailment) = ailment.as_ref().filter(|_| damage > 0) {
                let hardest_blow = self.monsters[id].figures.max_damage;
                self.afflict(victim, ailment, &Sheet::default(), Source { attacker, damage, hardest_blow });
            }
        }
    }
}
