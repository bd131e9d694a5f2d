//! What a monster decides to do.

use devias_protocol::Tile;
use rand::RngExt;

use super::{Behaviour, Monster, MonsterId};
use crate::maps::Entity;
use crate::mini_games::SessionEvent;
use crate::skills::Ailment;
use crate::time::Timer;
use crate::{PlayerId, World};

/// It gives up on a player who is further away than this.
const CHASE_LIMIT: u8 = 14;
/// The chance that an idle monster moves when it thinks.
const RESTLESSNESS: f64 = 0.5;

impl World {
    pub(crate) fn wake(&mut self, id: MonsterId) {
        let monster = &mut self.monsters[id];
        if !monster.awake && monster.definition.behaviour.attacks() {
            monster.awake = true;
            // Those that come into view together should not move in step.
            let wait = monster.definition.attack_time.mul_f64(self.rng.random_range(0.25..1.0));
            self.after(wait, Timer::Think(id));
        }
    }

    pub(crate) fn think(&mut self, id: MonsterId) {
        let Some(monster) = self.monsters.get_mut(id).filter(|monster| monster.is_alive()) else { return };
        if monster.body.observers.is_empty() {
            (monster.awake, monster.target) = (false, None);
            return;
        }
        let (definition, instance) = (monster.definition.clone(), monster.instance());
        self.after(definition.attack_time, Timer::Think(id));
        let prey = self.choose_prey(&self.monsters[id]);
        let had_target = std::mem::replace(&mut self.monsters[id].target, prey).is_some();
        let roams = definition.behaviour == Behaviour::Monster;
        if let (Some(player), Some(session), false, true) =
            (prey, self.instances[instance].session, had_target, roams)
        {
            self.notify_session(session, SessionEvent::MonsterNoticed(id, player));
        }
        match prey {
            Some(player) if self.can_strike(&self.monsters[id], player) => self.monster_attack(id, player),
            Some(player) if roams => {
                self.approach(id, self.players[player].tile(), definition.attack_range.max(1))
            }
            None if roams && definition.move_range > 0 && self.rng.random_bool(RESTLESSNESS) => {
                self.stroll(id)
            }
            _ => {}
        }
    }

    pub(crate) fn is_exposed(&self, id: PlayerId) -> bool {
        self.players[id].can_act() && !self.is_in_safe_zone(id)
    }

    fn can_strike(&self, monster: &Monster, id: PlayerId) -> bool {
        let (from, to) = (monster.tile(), self.players[id].tile());
        from.distance(to) <= monster.definition.attack_range
            && self.instances[monster.instance()].is_clear_line(from, to)
    }

    /// Whoever is in reach, or else whoever it was after, or else the nearest in sight.
    fn choose_prey(&self, monster: &Monster) -> Option<PlayerId> {
        let distance = |id: PlayerId| self.players[id].tile().distance(monster.tile());
        let exposed = || {
            monster
                .body
                .observers
                .iter()
                .copied()
                .filter(|id| self.is_exposed(*id) && !self.players[*id].hidden)
        };
        let sight = monster.definition.view_range.saturating_add(1).max(monster.definition.attack_range);
        let nearest = exposed().min_by_key(|id| distance(*id)).filter(|id| distance(*id) <= sight);
        let pursued =
            exposed().find(|id| monster.target == Some(*id)).filter(|id| distance(*id) <= CHASE_LIMIT);
        [pursued, nearest]
            .into_iter()
            .flatten()
            .find(|id| self.can_strike(monster, *id))
            .or(pursued)
            .or(nearest)
    }

    fn stroll(&mut self, id: MonsterId) {
        let monster = &self.monsters[id];
        let area = monster.home.around(monster.definition.move_range);
        let goal = self.instances[monster.instance()]
            .random_tile(area, &mut self.rng, |map, tile| map.is_wild(tile));
        if let Some(goal) = goal {
            self.approach(id, goal, 0);
        }
    }

    fn approach(&mut self, id: MonsterId, goal: Tile, range: u8) {
        let monster = &self.monsters[id];
        let path = self.instances[monster.instance()].monster_path(monster.tile(), goal, range);
        if let Some(path) = path.filter(|_| !monster.suffers(Ailment::Freeze))
            && let [.., before_last, last] = path[..]
        {
            self.set_out(Entity::Monster(id), path, before_last.towards(last).unwrap_or_default());
        }
    }
}
