//! Monsters that walk a set way.

use crate::actors::{Ctx, Temper};
use crate::kernel::MonsterId;
use crate::space::{Entity, Instance};

/// Sends a monster to its next waypoint, if it marches and is neither walking nor fighting.
pub(crate) fn march_on(cx: &mut Ctx, id: MonsterId) {
    let Some(monster) = cx.monsters.get_mut(id) else { return };
    let here = monster.tile();
    let instance = monster.instance();
    let is_free = monster.is_alive() && monster.body.heading() == here && monster.buffs.can_walk();
    let is_busy = monster.target.is_some() && monster.temper != Temper::Passive;
    let march = monster.march.as_mut().filter(|_| is_free && !is_busy);
    let Some(goal) = march.and_then(|march| march.goal_from(here)) else { return };
    match cx.instances[instance].monster_path(here, goal, 0, Instance::is_walkable, |_| true) {
        Some(path) => cx.start_walk(Entity::Monster(id), path, here.towards(goal).unwrap_or_default()),
        // Without a way it jumps there. Otherwise players could win by luring it into a corner.
        None => cx.put_at(Entity::Monster(id), goal),
    }
}
