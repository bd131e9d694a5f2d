//! A player's own walking. The server believes a client only so far.

use devias_protocol::{Direction, ObjectId, ServerMessage, Tile};

use crate::actors::{Ctx, LENIENCY};
use crate::features::windows;
use crate::kernel::PlayerId;
use crate::space::{Entity, Path};

/// How far a client's idea of its tile may be off the path that it was on.
const DRIFT: u8 = 3;
/// How many steps behind the server a client may be on that path.
const LAG: usize = 6;

/// Handles a request to walk from a tile. If the player cannot be on that tile, or the path is blocked, the client is
/// put back where the server has it.
pub(crate) fn walk(cx: &mut Ctx, id: PlayerId, from: Tile, steps: &[Direction], facing: Direction) {
    let entity = Entity::Player(id);
    let player = &cx.players[id];
    let was_on_its_way = player.tile() == from || player.body.path.contains(&from);
    let was_standing_there = player.tile() == from && player.body.heading() == from;
    let caught_up = catch_up(cx, id, from);
    let map = &cx.instances[cx.players[id].instance()];
    let mut path = Path::from_slice(&[from]);
    let all_walkable = steps.iter().all(|step| {
        let next = path[path.len() - 1].step(*step).filter(|tile| map.lets_player_move(from, *tile));
        path.extend(next);
        next.is_some()
    });
    if !caught_up || !all_walkable {
        return cx.force_to(entity, cx.players[id].tile());
    }
    cx.players[id].body.facing = facing;
    // A client may stop short of the end of its way to an NPC, but has no reason to turn up anywhere else.
    // A personal store goes along with its keeper.
    if (!steps.is_empty() || !was_on_its_way) && cx.players[id].store().is_none() {
        windows::close_window(cx, id);
    }
    if !steps.is_empty() || !was_standing_there {
        cx.start_walk(entity, path, facing);
    }
}

/// Moves the player to where its client says that it is. Returns false, and moves nothing, if it cannot have got there
/// by now.
fn catch_up(cx: &mut Ctx, id: PlayerId, claimed: Tile) -> bool {
    let cost = cx.step_time(Entity::Player(id)).mul_f64(LENIENCY);
    let player = &mut cx.players[id];
    let body = &player.body;
    let map = &cx.instances[player.body.instance];
    let on_path = (body.walked.saturating_sub(LAG)..body.path.len()).filter(|at| body.path[*at] == claimed);
    let believed = match on_path.min_by_key(|at| at.abs_diff(body.walked)) {
        _ if claimed == body.tile => return true,
        _ if !map.lets_player_move(body.tile, claimed) => false,
        Some(at) if at < body.walked => {
            player.walking_pace.refund(cost * (body.walked - at) as u32);
            true
        }
        Some(at) => player.walking_pace.allows(cx.now, cost * (at - body.walked) as u32),
        None => map
            .steps_between(body.tile, claimed, DRIFT)
            .is_some_and(|steps| player.walking_pace.allows(cx.now, cost * steps.into())),
    };
    if believed {
        cx.relocate(Entity::Player(id), claimed);
    }
    believed
}

/// See [`World::knock_back`](crate::World::knock_back).
pub(crate) fn knock_back(cx: &mut Ctx, id: PlayerId, from: Tile, tiles: u8) {
    let Some(body) = cx.players.get(id).filter(|player| player.can_act()).map(|player| &player.body) else {
        return;
    };
    let map = &cx.instances[body.instance];
    let away = from.towards(body.tile).unwrap_or(body.facing);
    let flight = std::iter::successors(Some(body.tile), |tile| tile.step(away)).skip(1).take(tiles.into());
    if let Some(tile) = flight.take_while(|tile| map.lets_player_move(body.tile, *tile)).last() {
        cx.force_to(Entity::Player(id), tile);
    }
}

/// Shows others that the player turns, sits or makes a gesture. Its own client has shown that already.
pub(crate) fn animate(cx: &mut Ctx, id: PlayerId, facing: Direction, animation: u8) {
    let id_on_wire = cx.players[id].object();
    let shown = ServerMessage::Animated { id: id_on_wire, facing, animation, target: ObjectId::NOBODY };
    cx.players[id].body.facing = facing;
    cx.show_others(Entity::Player(id), shown);
}
