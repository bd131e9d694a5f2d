//! What a match gives its players for a while: looks, a party, and items that are only lent.

use devias_world::Chance;
use devias_world::protocol::{BuffId, ItemView};
use mlua::{Error, Result, Value};

use super::arguments::Arguments;
use super::call::Cx;
use super::draft::Sort;
use super::{MatchRef, PlayerRef, goods};
use crate::running::traces::{Role, Trace};

/// A disguise draws the player anew for all who see it.
const STEPS_TO_REDRAW: u64 = 2000;

pub(super) fn disguise(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let shape = arguments.take().optional(|it| it.parsed(cx.lua, &cx.world.data().monsters))?;
    let id = this.id(cx.world);
    cx.for_a_while(Trace::OnMap(id, Role::Disguise), STEPS_TO_REDRAW, move |world, _| {
        world.set_disguise(id, shape)
    })
}

pub(super) fn set_effect(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let effect = BuffId(arguments.take().whole(1..=u8::MAX)?);
    let on = arguments.take().flag(true)?;
    let id = this.id(cx.world);
    let trace = Trace::OnMap(id, Role::Effect(effect.0));
    cx.for_a_while(trace, 1000, move |world, _| world.set_player_effect(id, effect, on))
}

pub(super) fn drain_shield(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let share = Chance::new(arguments.take().number(0.0..=1.0)?);
    let id = this.id(cx.world);
    cx.later(Sort::Effect, 400, move |world| _ = world.drain_shield(id, share))
}

fn one_item(cx: &mut Cx, arguments: &mut Arguments) -> Result<ItemView> {
    match goods::items_in(cx, &arguments.take(), false)?[..] {
        [item] => Ok(item),
        _ => Err(Error::runtime("a match lends one item at a time")),
    }
}

pub(super) fn lend(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    this.check_is_entered(cx, "use `player:give`")?;
    let player = arguments.take().object::<PlayerRef>()?;
    let item = one_item(cx, arguments)?;
    let session = this.session();
    let member = player.find(cx.world).filter(|(_, player)| player.session() == Some(session));
    let (id, tile) = member
        .map(|(id, player)| (id, player.tile()))
        .ok_or_else(|| Error::runtime("a match lends items only to players who have entered it"))?;
    cx.later(Sort::Effect, 2000, move |world| {
        if world.lend_item(id, item).is_err() {
            world.lay_lent_item(session, tile, item);
        }
    })
}

pub(super) fn lay(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    this.check_is_entered(cx, "use `monster:drop`")?;
    let item = one_item(cx, arguments)?;
    let place = arguments.area(cx.lua)?.ok_or_else(|| Error::runtime("`lay` needs a tile"))?;
    let session = this.session();
    cx.later(Sort::Effect, 2000, move |world| world.lay_lent_item(session, place.centre(), item))
}

pub(super) fn take_back(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let player = arguments.take().optional(|it| it.object::<PlayerRef>())?;
    let id = player.map(|player| player.id(cx.world));
    let session = this.session();
    cx.later(Sort::Effect, 2000, move |world| match id {
        // What another game has lent is not this match's to take.
        Some(id) if world.player(id).is_some_and(|it| it.session() == Some(session)) => {
            world.take_back_lent_items(id)
        }
        Some(_) => {}
        None => world.clear_lent_items(session),
    })
}

pub(super) fn form_party(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    this.check_is_entered(cx, "players keep their own parties")?;
    let mut members = Vec::new();
    for player in arguments.take().list(cx.lua)? {
        members.extend(player.object::<PlayerRef>()?.find(cx.world).map(|(id, _)| id));
    }
    if members.len() > 5 {
        return Err(Error::runtime("a party has at most 5 members"));
    }
    let session = this.session();
    cx.later(Sort::Effect, 5000, move |world| world.form_party(session, &members))
}
