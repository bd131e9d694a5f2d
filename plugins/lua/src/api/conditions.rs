//! Changing the ordinary world for a while. What a script has set ends with that version of the script.

use devias_world::Chance;
use devias_world::World;
use devias_world::protocol::Tax;
use devias_world::protocol::{MapId, Rect};
use devias_world::seed::Plain;
use mlua::{Result, Value};

use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::draft::Sort;
use super::guild::GuildRef;

/// One call may remove or change every monster of a map, or of the channel.
const STEPS_TO_CHANGE: u64 = 500_000;
/// Each area is looked at for every step that anyone takes on the map.
const MOST_AREAS: usize = 16;

/// Reads a list of values, one value alone, or nothing.
fn each<T>(cx: &Cx, argument: &Argument, read: impl Fn(&Argument) -> Result<T>) -> Result<Vec<T>> {
    match argument.value {
        Value::Nil => Ok(Vec::new()),
        Value::Table(_) => argument.list(cx.lua)?.iter().map(read).collect(),
        _ => Ok(vec![read(argument)?]),
    }
}

pub(super) fn suspend_safe_zones(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    suspend(cx, arguments, World::suspend_safe_zones)
}

pub(super) fn suspend_walls(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    suspend(cx, arguments, World::suspend_walls)
}

type Suspension = fn(&mut World, &'static str, MapId, Vec<Rect>);

fn suspend(cx: &mut Cx, arguments: &mut Arguments, apply: Suspension) -> Result<Value> {
    let map = arguments.take().parsed(cx.lua, &cx.world.data().maps)?;
    let written = arguments.take();
    let areas = each(cx, &written, |it| it.area(cx.lua))?;
    if areas.len() > MOST_AREAS {
        return Err(written.is_not(&format!("a list of at most {MOST_AREAS} areas")));
    }
    let source = cx.call.running.script.ledger_reason;
    cx.later(Sort::Effect, STEPS_TO_CHANGE, move |world| apply(world, source, map, areas))
}

pub(super) fn send_natives_away(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let map = arguments.take().parsed(cx.lua, &cx.world.data().maps)?;
    let kinds = each(cx, &arguments.take(), |it| it.parsed(cx.lua, &cx.world.data().monsters))?;
    let source = cx.call.running.script.ledger_reason;
    cx.later(Sort::Effect, STEPS_TO_CHANGE, move |world| world.send_natives_away(source, map, kinds))
}

pub(super) fn set_monster_life(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let factor = arguments.take().number(0.01..=100.0)?;
    let source = cx.call.running.script.ledger_reason;
    cx.later(Sort::Effect, STEPS_TO_CHANGE, move |world| world.set_monster_life(source, factor))
}

pub(super) fn set_mix_bonus(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let recipes = each(cx, &arguments.take(), |it| {
        let number = it.whole(0..=u8::MAX)?;
        if cx.world.data().has_recipe(number) { Ok(number) } else { Err(it.is_not("a recipe's number")) }
    })?;
    let bonus: Chance = arguments.take().parsed(cx.lua, Plain::new())?;
    let source = cx.call.running.script.ledger_reason;
    cx.later(Sort::Effect, 1000, move |world| world.set_mix_bonus(source, &recipes, bonus))
}

pub(super) fn set_tax(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let tax = arguments.take().parsed(cx.lua, [(Tax::Shop, "shop"), (Tax::Mix, "mix")])?;
    let percent = arguments.take().whole(0..=100u8)?;
    let exempt = each(cx, &arguments.take(), |it| Ok(it.object::<GuildRef>()?.id()))?;
    let source = cx.call.running.script.ledger_reason;
    cx.later(Sort::Effect, 10_000, move |world| world.set_tax(source, tax, percent, exempt))
}
