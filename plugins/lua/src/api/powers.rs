//! What a script makes a boss do.

use devias_world::monsters::Strike;
use devias_world::protocol::{Rect, Tile};
use devias_world::rand::seq::IteratorRandom;
use mlua::{Error, Result, Value};

use super::PlayerRef;
use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::monster::{MonsterRef, TEMPERS, player_in};
use crate::sandbox::charge;

const LARGEST_FIGURE: u32 = 2_000_000_000;
/// As far as a client sees.
const WIDEST: u8 = 15;
/// A blow on an area may hit a whole crowd.
const STEPS_TO_STRIKE_AREA: u64 = 20_000;

fn strike_in(cx: &Cx, argument: &Argument) -> Result<Strike> {
    let options = argument.options(cx.lua, &["added_damage", "factor", "exact_damage", "buff", "stun"])?;
    Ok(Strike {
        added_damage: options.get("added_damage").optional(|it| it.whole(0..=LARGEST_FIGURE))?.unwrap_or(0),
        factor: options.get("factor").optional(|it| it.number(0.0..=1000.0))?,
        exact_damage: options.get("exact_damage").optional(|it| it.whole(0..=LARGEST_FIGURE))?,
        ailment: options.get("buff").optional(|it| it.parsed(cx.lua, cx.world.data().buffs()))?,
        stun: options.get("stun").optional(|it| it.time(cx.lua))?.unwrap_or_default(),
    })
}

pub(super) fn show_skill(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let animation = arguments.take().whole(1..=u16::MAX)?;
    let target = arguments.take().optional(|it| player_in(cx, it))?.flatten();
    this.later(cx, move |world, id| world.show_skill(id, animation, target))
}

pub(super) fn strike(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let victim = player_in(cx, &arguments.take())?;
    let strike = strike_in(cx, &arguments.take())?;
    let Some(victim) = victim else { return Ok(Value::Nil) };
    this.later(cx, move |world, id| _ = world.strike_player(id, victim, &strike))
}

/// Reads a tile's two numbers and a radius.
fn circle_in(arguments: &mut Arguments) -> Result<(Tile, u8)> {
    let x = arguments.take().whole(0..=u8::MAX)?;
    let y = arguments.take().whole(0..=u8::MAX)?;
    Ok((Tile::new(x, y), arguments.take().whole(0..=WIDEST)?))
}

pub(super) fn players_around(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let (centre, radius) = circle_in(arguments)?;
    charge(cx.lua, STEPS_TO_STRIKE_AREA)?;
    let instance = this.place(cx.world).map(|(instance, _)| instance).unwrap_or_default();
    let mut around = cx.world.players_around(instance, centre, radius);
    around.retain(|id| cx.world.player(*id).is_some_and(|player| !player.is_hidden()));
    cx.list(around, PlayerRef::value_of)
}

pub(super) fn strike_area(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let (centre, radius) = circle_in(arguments)?;
    let strike = strike_in(cx, &arguments.take())?;
    charge(cx.lua, STEPS_TO_STRIKE_AREA)?;
    this.later(cx, move |world, id| _ = world.strike_area(id, centre, radius, &strike))
}

pub(super) fn stun(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let victim = player_in(cx, &arguments.take())?;
    let lasts = arguments.take().time(cx.lua)?;
    let Some(victim) = victim else { return Ok(Value::Nil) };
    this.later(cx, move |world, id| world.stun_player(id, victim, lasts))
}

pub(super) fn jump(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let area: Rect =
        arguments.area(cx.lua)?.ok_or_else(|| Error::runtime("`jump` needs a tile or an area"))?;
    let furthest = arguments.take().optional(|it| it.whole(0..=u8::MAX))?.unwrap_or(u8::MAX);
    let Some((instance, from)) = this.place(cx.world) else { return Ok(Value::Nil) };
    charge(cx.lua, 2 * area.tiles().count() as u64)?;
    let world = cx.world;
    let open =
        area.tiles().filter(|tile| tile.distance(from) <= furthest && world.is_walkable(instance, *tile));
    let Some(tile) = open.choose(cx.rng()?) else { return Ok(Value::Nil) };
    this.later(cx, move |world, id| world.jump_monster(id, tile))
}

pub(super) fn set_temper(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let temper = arguments.take().parsed(cx.lua, TEMPERS)?;
    this.later(cx, move |world, id| world.set_temper(id, temper))
}

pub(super) fn set_figures(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let options = arguments.take().options(cx.lua, &["life", "damage", "defense"])?;
    let life = options.get("life").optional(|it| it.whole(1..=LARGEST_FIGURE))?;
    let damage = options.get("damage").optional(|it| it.whole(0..=LARGEST_FIGURE))?;
    let defense = options.get("defense").optional(|it| it.whole(0..=LARGEST_FIGURE))?;
    this.later(cx, move |world, id| {
        let Some(mut figures) = world.monster(id).map(|monster| monster.figures()) else { return };
        figures.health = life.unwrap_or(figures.health);
        figures.min_damage = damage.unwrap_or(figures.min_damage);
        figures.max_damage = damage.unwrap_or(figures.max_damage);
        figures.defense = defense.unwrap_or(figures.defense);
        world.set_figures(id, figures);
    })
}
