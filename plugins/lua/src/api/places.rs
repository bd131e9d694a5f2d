//! Maps and tiles, and moving players between them.

use devias_world::protocol::{Rect, Tile};
use devias_world::rand::RngExt;
use devias_world::rand::seq::IteratorRandom;
use devias_world::{InstanceId, PlayerId, World, text};
use mlua::{Error, Result, Value};

use super::PlayerRef;
use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::draft::Sort;
use crate::sandbox::charge;
use crate::script::place_called;

/// How far from a wall a walkable tile is looked for.
const NEARBY: u8 = 5;

pub(crate) fn name_of_map(world: &World, instance: InstanceId) -> Option<&str> {
    Some(&world.data().maps.get(world.map_of(instance)?)?.name)
}

/// Reads a map's name, and returns the copy of it that everyone shares.
pub(super) fn standing_map_in(cx: &Cx, argument: &Argument) -> Result<InstanceId> {
    let map = argument.parsed(cx.lua, &cx.world.data().maps)?;
    Ok(cx.world.standing_instance(map).unwrap_or_default())
}

/// Picks a walkable tile in an area, or else near it.
pub(super) fn tile_in(cx: &mut Cx, instance: InstanceId, area: Rect) -> Result<Tile> {
    /// Few areas are mostly wall, so some guesses spare looking at every tile.
    const GUESSES: usize = 20;
    let world = cx.world;
    for _ in 0..GUESSES {
        let x = cx.rng()?.random_range(area.min().x..=area.max().x);
        let y = cx.rng()?.random_range(area.min().y..=area.max().y);
        if world.is_walkable(instance, Tile::new(x, y)) {
            return Ok(Tile::new(x, y));
        }
    }
    for area in [area, area.grown(NEARBY)] {
        charge(cx.lua, 2 * area.tiles().count() as u64)?;
        if let Some(tile) = area.tiles().filter(|tile| world.is_walkable(instance, *tile)).choose(cx.rng()?) {
            return Ok(tile);
        }
    }
    let Tile { x, y } = area.centre();
    Err(Error::runtime(format!("nobody can stand at {x},{y} or near it")))
}

fn teleport_later(cx: &mut Cx, id: PlayerId, instance: InstanceId, area: Rect) -> Result<Value> {
    let tile = tile_in(cx, instance, area)?;
    let facing = cx.world.player(id).map(|player| player.character().facing).unwrap_or_default();
    cx.later(Sort::Effect, 400, move |world| world.teleport(id, instance, tile, facing))?;
    Ok(Value::Boolean(true))
}

pub(super) fn warp(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    cx.check_may_change()?;
    let place = arguments.take().parsed_by(cx.lua, |name| place_called(name, cx.world.data()))?;
    let area = arguments.area(cx.lua)?.or(place.area);
    let area = area.ok_or_else(|| Error::runtime("no gate leads to this map, so `warp` needs a tile"))?;
    let id = this.playing(cx.world).map(|(id, _)| id).unwrap_or_default();
    match cx.world.check_travel(id, place.map) {
        Ok(()) => teleport_later(cx, id, cx.world.standing_instance(place.map).unwrap_or_default(), area),
        Err(reason) => cx.cannot(this.account, reason),
    }
}

pub(super) fn move_player(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let area = arguments.area(cx.lua)?.ok_or_else(|| Error::runtime("`move` needs a tile or an area"))?;
    match this.playing(cx.world).filter(|(_, player)| !player.is_dead()) {
        Some((id, player)) => teleport_later(cx, id, player.instance(), area),
        None => cx.cannot(this.account, text!("core.not_now")),
    }
}
