//! Walking. The server moves everyone a step at a time, and believes a client only so far.

use crate::plugins::Notice;
use std::time::Duration;

use devias_protocol::{Direction, ObjectId, ServerMessage, Tile};

use super::body::Path;
use super::{Body, Entity};
use crate::stats::Stat;
use crate::{Moment, PlayerId, World};

/// A step takes this long, divided by the speed.
const STRIDE: Duration = Duration::from_secs(4);
const WALKING_SPEED: f64 = 12.0;
/// A step is charged at this share of its time, since real clients run faster than their gear says.
const LENIENCY: f64 = 0.7;
/// How far a client's idea of its tile may be off the path that it was on.
const DRIFT: u8 = 3;
/// How many steps behind the server it may be on that path.
const LAG: usize = 6;

impl World {
    pub(crate) fn walk(&mut self, id: PlayerId, from: Tile, steps: &[Direction], facing: Direction) {
        let entity = Entity::Player(id);
        let player = &self.players[id];
        let was_on_its_way = player.tile() == from || player.body.path.contains(&from);
        let was_standing_there = player.tile() == from && player.body.heading() == from;
        let caught_up = self.catch_up(id, from);
        let map = &self.instances[self.players[id].instance()];
        let mut path = Path::from_slice(&[from]);
        let all_walkable = steps.iter().all(|step| {
            let next = path[path.len() - 1].step(*step).filter(|tile| map.lets_player_move(from, *tile));
            path.extend(next);
            next.is_some()
        });
        if !caught_up || !all_walkable {
            return self.force_to(entity, self.players[id].tile());
        }
        self.players[id].body.facing = facing;
        // A client may stop short of the end of its way to an NPC, but has no reason to turn up anywhere else.
        if !steps.is_empty() || !was_on_its_way {
            self.close_window(id);
        }
        if !steps.is_empty() || !was_standing_there {
            self.start_walk(entity, path, facing);
        }
    }

    /// Moves the player to where its client says that it is, if it can have got there by now.
    fn catch_up(&mut self, id: PlayerId, claimed: Tile) -> bool {
        let cost = self.step_time(Entity::Player(id)).mul_f64(LENIENCY);
        let player = &mut self.players[id];
        let (body, map) = (&player.body, &self.instances[player.body.instance]);
        let on_path =
            (body.walked.saturating_sub(LAG)..body.path.len()).filter(|at| body.path[*at] == claimed);
        let believed = match on_path.min_by_key(|at| at.abs_diff(body.walked)) {
            _ if claimed == body.tile => return true,
            _ if !map.lets_player_move(body.tile, claimed) => false,
            Some(at) if at < body.walked => {
                player.walking_pace.refund(cost * (body.walked - at) as u32);
                true
            }
            Some(at) => player.walking_pace.allows(self.now, cost * (at - body.walked) as u32),
            None => map
                .steps_between(body.tile, claimed, DRIFT)
                .is_some_and(|steps| player.walking_pace.allows(self.now, cost * steps.into())),
        };
        if believed {
            self.relocate(Entity::Player(id), claimed);
        }
        believed
    }

    /// Moves it within its map at once, and shows the others.
    pub(crate) fn put_at(&mut self, entity: Entity, at: Tile) {
        let Some(body) = self.body_mut(entity) else { return };
        body.stop();
        let placed = ServerMessage::Placed { id: body.object, at, facing: body.facing };
        self.show_others(entity, placed);
        self.relocate(entity, at);
    }

    /// The same against its will, so that a player is told too.
    pub(crate) fn force_to(&mut self, entity: Entity, at: Tile) {
        self.put_at(entity, at);
        if let Entity::Player(id) = entity {
            let body = &self.players[id].body;
            self.send(id, ServerMessage::Placed { id: body.object, at, facing: body.facing });
        }
    }

    /// Throws a player up to so many tiles straight away from a tile, as far as the ground allows.
    pub fn knock_back(&mut self, id: PlayerId, from: Tile, tiles: u8) {
        let Some(body) = self.players.get(id).filter(|player| player.can_act()).map(|player| &player.body)
        else {
            return;
        };
        let (map, away) = (&self.instances[body.instance], from.towards(body.tile).unwrap_or(body.facing));
        let flight =
            std::iter::successors(Some(body.tile), |tile| tile.step(away)).skip(1).take(tiles.into());
        if let Some(tile) = flight.take_while(|tile| map.lets_player_move(body.tile, *tile)).last() {
            self.force_to(Entity::Player(id), tile);
        }
    }

    /// A tile next to a body, or else its own.
    pub(crate) fn tile_beside(&self, body: &Body) -> Tile {
        self.instances[body.instance]
            .nearest_reachable(body.tile, 1, |tile| tile != body.tile)
            .unwrap_or(body.tile)
    }

    /// Starts a walk in place of any other, and shows it.
    pub(crate) fn start_walk(&mut self, entity: Entity, path: Path, facing: Direction) {
        let Some(body) = self.body_mut(entity) else { return };
        (body.path, body.walked) = (path, 0);
        let walked = ServerMessage::Walked { id: body.object, from: body.tile, to: body.heading(), facing };
        if body.path.len() > 1 {
            self.show_all(entity, walked);
        } else {
            self.show_others(entity, walked);
        }
        self.plan_step(entity);
    }

    fn plan_step(&mut self, entity: Entity) {
        let (straight, now) = (self.step_time(entity), self.now);
        let Some(body) = self.body_mut(entity) else { return };
        let Some(direction) = body.path.get(body.walked + 1).and_then(|next| body.tile.towards(*next)) else {
            body.next_step = Moment::NEVER;
            return;
        };
        let time =
            if direction.is_diagonal() { straight.mul_f64(std::f64::consts::SQRT_2) } else { straight };
        (body.next_step, body.facing) = (now + time, direction);
        self.after(time, move |cx| cx.take_step(entity));
    }

    pub(crate) fn take_step(&mut self, entity: Entity) {
        let Some(body) = self.body(entity).filter(|body| body.next_step == self.now) else { return };
        let next = body
            .path
            .get(body.walked + 1)
            .copied()
            .filter(|next| self.instances[body.instance].is_walkable(*next));
        let (cost, now) = (self.step_time(entity).mul_f64(LENIENCY), self.now);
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

    fn step_time(&self, entity: Entity) -> Duration {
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

    /// Turning, sitting and gestures, which only others need to know of.
    pub(crate) fn animate(&mut self, id: PlayerId, facing: Direction, animation: u8) {
        let id_on_wire = self.players[id].object();
        let shown = ServerMessage::Animated { id: id_on_wire, facing, animation, target: ObjectId::NOBODY };
        self.players[id].body.facing = facing;
        self.show_others(Entity::Player(id), shown);
    }
}
