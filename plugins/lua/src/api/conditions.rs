//! Changing the ordinary world for a while. `running::traces` says when a condition ends.

use devias_world::protocol::{MapId, Rect, Tax};
use devias_world::seed::Plain;
use devias_world::{Chance, World};
use mlua::{Result, Value};

use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::draft::Sort;
use super::guild::GuildRef;
use crate::running::traces::{Condition, Trace};

/// One call may remove or change every monster of a map, or of the channel.
const STEPS_TO_CHANGE: u64 = 500_000;
/// Each area is looked at for every step that anyone takes on the map.
const MOST_AREAS: usize = 16;
pub(super) const TAXES: [(Tax, &str); 2] = [(Tax::Shop, "shop"), (Tax::Mix, "mix")];

/// Reads a list of values, one value alone, or nothing.
fn each<T>(cx: &Cx, argument: &Argument, read: impl Fn(&Argument) -> Result<T>) -> Result<Vec<T>> {
    match argument.value {
        Value::Nil => Ok(Vec::new()),
        Value::Table(_) => argument.list(cx.lua)?.iter().map(read).collect(),
        _ => Ok(vec![read(argument)?]),
    }
}

pub(super) fn suspend_safe_zones(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    suspend(cx, arguments, Condition::SafeZones, World::suspend_safe_zones)
}

pub(super) fn suspend_walls(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    suspend(cx, arguments, Condition::Walls, World::suspend_walls)
}

type Suspension = fn(&mut World, &'static str, MapId, Vec<Rect>);

fn suspend(
    cx: &mut Cx,
    arguments: &mut Arguments,
    condition: fn(MapId) -> Condition,
    apply: Suspension,
) -> Result<Value> {
    let map = arguments.take().parsed(cx.lua, &cx.world.data().maps)?;
    let written = arguments.take();
    let areas = each(cx, &written, |it| it.area(cx.lua))?;
    if areas.len() > MOST_AREAS {
        return Err(written.is_not(&format!("a list of at most {MOST_AREAS} areas")));
    }
    cx.for_a_while(Trace::Condition(condition(map)), STEPS_TO_CHANGE, move |world, source| {
        apply(world, source, map, areas)
    })
}

pub(super) fn send_natives_away(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let map = arguments.take().parsed(cx.lua, &cx.world.data().maps)?;
    let kinds = each(cx, &arguments.take(), |it| it.parsed(cx.lua, &cx.world.data().monsters))?;
    let trace = Trace::Condition(Condition::Natives(map));
    cx.for_a_while(trace, STEPS_TO_CHANGE, move |world, source| world.send_natives_away(source, map, kinds))
}

pub(super) fn set_monster_life(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let factor = arguments.take().number(0.01..=100.0)?;
    let trace = Trace::Condition(Condition::MonsterLife);
    cx.for_a_while(trace, STEPS_TO_CHANGE, move |world, source| world.set_monster_life(source, factor))
}

fn recipe_in(cx: &Cx, argument: &Argument) -> Result<u8> {
    let number = argument.whole(0..=u8::MAX)?;
    if cx.world.data().has_recipe(number) { Ok(number) } else { Err(argument.is_not("a recipe's number")) }
}

pub(super) fn mix_bonus(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let recipe = recipe_in(cx, &arguments.take())?;
    cx.value(cx.world.mix_bonus(recipe).value())
}

pub(super) fn end_conditions(cx: &mut Cx, _: &mut Arguments) -> Result<Value> {
    let source = cx.call.running.script.ledger_reason;
    cx.later(Sort::Effect, STEPS_TO_CHANGE, move |world| {
        world.end_conditions(source);
        world.end_taxes(source);
    })
}

pub(super) fn set_mix_bonus(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let recipes = each(cx, &arguments.take(), |it| recipe_in(cx, it))?;
    let bonus: Chance = arguments.take().parsed(cx.lua, Plain::new())?;
    let trace = Trace::Condition(Condition::MixBonus);
    cx.for_a_while(trace, 1000, move |world, source| world.set_mix_bonus(source, &recipes, bonus))
}

pub(super) fn set_tax(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let tax = arguments.take().parsed(cx.lua, TAXES)?;
    let percent = arguments.take().whole(0..=100u8)?;
    let exempt = each(cx, &arguments.take(), |it| Ok(it.object::<GuildRef>()?.id()))?;
    let trace = Trace::Condition(Condition::Tax(tax));
    cx.for_a_while(trace, 10_000, move |world, source| world.set_tax(source, tax, percent, exempt))
}
