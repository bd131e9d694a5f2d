//! Battles on an ordinary map: teams, the fallen, and lent skills.

use devias_world::Chance;
use devias_world::mini_games::Team;
use mlua::{Error, Result, Value};

use super::PlayerRef;
use super::arguments::{Argument, Arguments};
use super::call::Cx;
use super::draft::Sort;
use crate::running::traces::{Role, Trace};

/// The most skills that one script lends to one player.
const MOST_LENT: usize = 20;

pub(super) fn team_in(argument: &Argument) -> Result<Option<Team>> {
    Ok(argument.optional(|it| it.whole(0..=u8::MAX))?.map(Team))
}

pub(super) fn set_map_team(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let team = team_in(&arguments.take())?;
    let id = this.id(cx.world);
    cx.for_a_while(Trace::OnMap(id, Role::Team), 400, move |world, _| world.set_map_team(id, team))
}

pub(super) fn respawn_in(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let area =
        arguments.area(cx.lua)?.ok_or_else(|| Error::runtime("`respawn_in` needs a tile or an area"))?;
    let id = this.id(cx.world);
    cx.later(Sort::Effect, 400, move |world| world.respawn_in(id, area))
}

pub(super) fn lend_skills(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let mut skills = Vec::new();
    while let Some(skill) = arguments.take().optional(|it| it.parsed(cx.lua, cx.world.data().skills()))? {
        if skills.len() == MOST_LENT {
            return Err(Error::runtime(format!("a script can lend {MOST_LENT} skills at most")));
        }
        skills.push(skill);
    }
    let id = this.id(cx.world);
    cx.for_a_while(Trace::Skills(id), 2000, move |world, source| world.lend_skills(id, source, &skills))
}

pub(super) fn hurt_foe(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let victim = arguments.take().object::<PlayerRef>()?.id(cx.world);
    let damage = arguments.take().whole(1..=2_000_000_000_u32)?;
    let id = this.id(cx.world);
    cx.later(Sort::Effect, 400, move |world| _ = world.hurt_foe(id, victim, damage))
}

pub(super) fn restore_vitals(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let share = Chance::new(arguments.take().number(0.0..=1.0)?);
    let id = this.id(cx.world);
    cx.later(Sort::Effect, 400, move |world| world.restore_vitals(id, share))
}
