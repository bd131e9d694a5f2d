//! What a monster or a guard decides to do.

use crate::plugins::Notice;
use devias_protocol::Tile;
use rand::RngExt;

use super::{Behaviour, Monster, MonsterId, Temper};
use crate::combat::Combatant;
use crate::maps::{Entity, Instance};
use crate::mini_games::SessionEvent;
use crate::{PlayerId, World};

/// It gives up on prey that is further away than this.
const CHASE_LIMIT: u8 = 14;
/// The chance that an idle monster moves when it thinks.
const RESTLESSNESS: f64 = 0.5;

impl World {
    /// Has the monster begin to think, if it is of a sort that acts and is not thinking yet.
    pub(crate) fn wake(&mut self, id: MonsterId) {
        let monster = &mut self.monsters[id];
        let acts = monster.temper != Temper::Passive && monster.definition.behaviour.attacks();
        if !monster.awake && (acts || monster.march.is_some()) {
            monster.awake = true;
            self.notices.push_back(Notice::MonsterWoke(id));
        }
    }

    /// Answers [`Notice::MonsterWoke`].
    pub(crate) fn plan_first_thought(&mut self, id: MonsterId) {
        let Some(monster) = self.monsters.get(id) else { return };
        // Those that come into view together should not move in step.
        let wait = monster.definition.attack_time.mul_f64(self.rng.random_range(0.25..1.0));
        self.after(wait, move |cx| cx.think(id));
    }

    pub(crate) fn think(&mut self, id: MonsterId) {
        let Some(monster) = self.monsters.get_mut(id).filter(|monster| monster.is_alive()) else { return };
        if monster.body.observers.is_empty() && monster.owner.is_none() && monster.march.is_none() {
            (monster.awake, monster.target) = (false, None);
            return;
        }
        self.timers.set(self.now + monster.definition.attack_time, Box::new(move |cx| cx.think(id)));
        match monster.owner {
            _ if monster.buffs.is_asleep() => {}
            Some(owner) => self.serve_owner(id, owner),
            None if monster.temper == Temper::Passive => self.march_on(id),
            None => self.hunt(id),
        }
    }

    fn hunt(&mut self, id: MonsterId) {
        let monster = &self.monsters[id];
        let (definition, instance, prey) =
            (monster.definition.clone(), monster.instance(), self.choose_prey(monster));
        let (marches, is_rooted) = (monster.march.is_some(), monster.temper == Temper::Rooted);
        let (home, is_home) = (monster.home, monster.tile() == monster.home);
        let had_target = std::mem::replace(&mut self.monsters[id].target, prey).is_some();
        let roams = definition.behaviour.roams();
        if let (Some(Combatant::Player(player)), Some(session), false, true) =
            (prey, self.instances[instance].session, had_target, roams)
        {
            self.notify_session(session, SessionEvent::MonsterNoticed(id, player));
        }
        match prey {
            Some(prey) => self.attack_or_approach(id, prey),
            None if marches => self.march_on(id),
            None if is_rooted => {}
            None if definition.behaviour == Behaviour::Guard && !is_home => self.approach(id, home, 0),
            None if roams && definition.move_range > 0 && self.rng.random_bool(RESTLESSNESS) => {
                self.stroll(id)
            }
            None => {}
        }
    }

    /// Strikes it, or comes closer.
    pub(super) fn attack_or_approach(&mut self, id: MonsterId, prey: Combatant) {
        let monster = &self.monsters[id];
        if self.can_strike(monster, prey) && self.has_room_at(id, monster.tile()) {
            self.monster_attack(id, prey);
        } else if monster.temper != Temper::Rooted
            && matches!(monster.definition.behaviour, Behaviour::Monster | Behaviour::Guard)
        {
            self.approach(id, self.body_of(prey).tile, monster.definition.attack_range.max(1));
        }
    }

    fn can_strike(&self, monster: &Monster, prey: Combatant) -> bool {
        let (from, to) = (monster.tile(), self.body_of(prey).tile);
        from.distance(to) <= monster.definition.attack_range
            && self.instances[monster.instance()].is_clear_line(from, to)
    }

    /// Whoever is in reach, or else whoever it was after, or else the nearest in sight. A guard keeps to outlaws
    /// near its post.
    fn choose_prey(&self, monster: &Monster) -> Option<Combatant> {
        let distance = |prey: Combatant| self.body_of(prey).tile.distance(monster.tile());
        let sight = monster.definition.view_range.saturating_add(1).max(monster.definition.attack_range);
        let is_wanted = |id: &PlayerId| {
            let player = &self.players[*id];
            self.is_exposed(*id)
                && !player.hidden
                && (monster.definition.behaviour != Behaviour::Guard
                    || self.is_outlaw(*id) && player.tile().distance(monster.home) <= sight)
        };
        let wanted = || monster.body.observers.iter().copied().filter(is_wanted).map(Combatant::Player);
        let nearest = wanted()
            .min_by_key(|prey| distance(*prey))
            .filter(|prey| distance(*prey) <= sight && monster.temper != Temper::Provoked);
        let is_at_large = |prey: &Combatant| match *prey {
            Combatant::Player(_) => wanted().any(|other| other == *prey),
            Combatant::Monster(_) => {
                self.can_be_hurt(*prey)
                    && !self.instances[monster.instance()].is_safe(self.body_of(*prey).tile)
            }
        };
        let pursued = monster.target.filter(is_at_large).filter(|prey| distance(*prey) <= CHASE_LIMIT);
        [pursued, nearest]
            .into_iter()
            .flatten()
            .find(|prey| self.can_strike(monster, *prey))
            .or(pursued)
            .or(nearest)
    }

    /// Sends a monster or an NPC after a tile, to within `range`. One that is left far behind is put there at once.
    pub fn lead_monster(&mut self, id: MonsterId, goal: Tile, range: u8) {
        match self
            .monsters
            .get(id)
            .filter(|monster| monster.is_alive())
            .map(|monster| monster.tile().distance(goal))
        {
            Some(CHASE_LIMIT..) => self.put_monster_near(id, goal),
            Some(distance) if distance > range => self.approach(id, goal, range),
            _ => {}
        }
    }

    fn stroll(&mut self, id: MonsterId) {
        let monster = &self.monsters[id];
        let area = monster.home.around(monster.definition.move_range);
        let goal = self.instances[monster.instance()].random_tile(area, &mut self.rng, Instance::is_wild);
        if let Some(goal) = goal {
            self.approach(id, goal, 0);
        }
    }

    pub(super) fn approach(&mut self, id: MonsterId, goal: Tile, range: u8) {
        let monster = &self.monsters[id];
        let is_welcome_in_town = monster.owner.is_some()
            || matches!(monster.definition.behaviour, Behaviour::Guard | Behaviour::Npc);
        let can_stand = if is_welcome_in_town { Instance::is_walkable } else { Instance::is_wild };
        let map = &self.instances[monster.instance()];
        let here = monster.tile();
        let can_stop = |tile| self.has_room_at(id, tile) && (range == 0 || tile != goal);
        if !monster.buffs.can_walk() {
            return;
        }
        let step_aside = || {
            let room = self.room_near(id, monster.body.heading());
            let is_crowded = room != monster.body.heading();
            is_crowded
                .then(|| map.monster_path(here, room, 0, can_stand, |tile| self.has_room_at(id, tile)))?
        };
        if let Some(path) = map.monster_path(here, goal, range, can_stand, can_stop).or_else(step_aside)
            && let [.., before_last, last] = path[..]
        {
            self.start_walk(Entity::Monster(id), path, before_last.towards(last).unwrap_or_default());
            self.hold_tile(id);
        }
    }
}
