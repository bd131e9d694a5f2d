//! Moving a body within its map, a step at a time or at once.

use std::time::Duration;

use devias_protocol::{Direction, ServerMessage, Tile};

use super::context::Ctx;
use super::notices::Notice;
use crate::data::stats::Stat;
use crate::kernel::Moment;
use crate::space::{Entity, Path};

/// A step takes this long, divided by the speed.
const STRIDE: Duration = Duration::from_secs(4);
const WALKING_SPEED: f64 = 12.0;
/// A step is charged at this share of its time, since real clients run faster than their gear says.
pub(crate) const LENIENCY: f64 = 0.7;

impl Ctx {
    /// Moves an entity within its map at once, and shows that to those who see it. A player's own client is not told.
    pub(crate) fn put_at(&mut self, entity: Entity, at: Tile) {
        let Some(body) = self.body_mut(entity) else { return };
        body.stop();
        let placed = ServerMessage::Placed { id: body.object, at, facing: body.facing };
        self.show_others(entity, placed);
        self.relocate(entity, at);
    }

    /// Moves an entity within its map against its will. Unlike `put_at`, this also tells a player's own client.
    pub(crate) fn force_to(&mut self, entity: Entity, at: Tile) {
        self.put_at(entity, at);
        if let Entity::Player(id) = entity {
            let body = &self.players[id].body;
            self.send(id, ServerMessage::Placed { id: body.object, at, facing: body.facing });
        }
    }

    /// Starts a walk in place of any other, and shows it.
    pub(crate) fn start_walk(&mut self, entity: Entity, path: Path, facing: Direction) {
        let Some(body) = self.body_mut(entity) else { return };
        body.path = path;
        body.walked = 0;
        let walked = ServerMessage::Walked { id: body.object, from: body.tile, to: body.heading(), facing };
        if body.path.len() > 1 {
            self.show_all(entity, walked);
        } else {
            self.show_others(entity, walked);
        }
        self.plan_step(entity);
    }

    fn plan_step(&mut self, entity: Entity) {
        let straight = self.step_time(entity);
        let now = self.now;
        let Some(body) = self.body_mut(entity) else { return };
        let Some(direction) = body.path.get(body.walked + 1).and_then(|next| body.tile.towards(*next)) else {
            body.next_step = Moment::NEVER;
            return;
        };
        let time =
            if direction.is_diagonal() { straight.mul_f64(std::f64::consts::SQRT_2) } else { straight };
        body.next_step = now + time;
        body.facing = direction;
        self.after(time, move |cx| cx.take_step(entity));
    }

    /// Takes the next step of an entity's walk. It does nothing if the walk was stopped or replaced, and ends the walk
    /// if the next tile is no longer walkable.
    pub(crate) fn take_step(&mut self, entity: Entity) {
        let Some(body) = self.body(entity).filter(|body| body.next_step == self.now) else { return };
        let next = body
            .path
            .get(body.walked + 1)
            .copied()
            .filter(|next| self.instances[body.instance].is_walkable(*next));
        let cost = self.step_time(entity).mul_f64(LENIENCY);
        let now = self.now;
        let Some(body) = self.body_mut(entity) else { return };
        let Some(next) = next else { return body.stop() };
        body.walked += 1;
        if let Entity::Player(id) = entity {
            self.players[id].walking_pace.spend(now, cost);
        }
        self.relocate(entity, next);
        self.plan_step(entity);
        if let Entity::Monster(id) = entity
            && self.monsters[id].march.is_some()
        {
            self.notices.push_back(Notice::MonsterMarched(id));
        }
    }

    /// Returns the time that one straight step takes. In a safe zone, all players move at walking speed.
    pub(crate) fn step_time(&self, entity: Entity) -> Duration {
        match entity {
            Entity::Player(id) if !self.is_in_safe_zone(id) => {
                let player = &self.players[id];
                STRIDE.div_f64(
                    player.sheet.get(Stat::MOVEMENT_SPEED).clamp(WALKING_SPEED, 100.0) * player.buffs.pace(),
                )
            }
            Entity::Monster(id) => self.monsters[id].step_time(),
            _ => STRIDE.div_f64(WALKING_SPEED),
        }
    }
}
