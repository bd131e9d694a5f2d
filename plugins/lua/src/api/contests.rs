//! Games between sides that have agreed to play, and members who stay in a match when they die.

use devias_world::protocol::Direction;
use devias_world::{PlayerId, Text, text};
use mlua::{Error, Result, Value};

use super::arguments::Arguments;
use super::call::Cx;
use super::draft::{Counter, Sort};
use super::games::{GameRef, price_belongs_in_entry};
use super::{MatchRef, PlayerRef, places};
use crate::sandbox::charge;

const STEPS_PER_CONTESTANT: u64 = 2000;

pub(super) fn open(cx: &mut Cx, this: &GameRef, arguments: &mut Arguments) -> Result<Value> {
    cx.check_may_change()?;
    let games = Vec::from_iter(this.definitions(cx.world).filter(|game| game.is_contest()).cloned());
    if games.is_empty() {
        return Err(Error::runtime("only a game with `contest = true` can be opened for sides"));
    }
    let written = arguments.take();
    let mut sides: Vec<Vec<PlayerId>> = Vec::new();
    for side in written.list(cx.lua)? {
        let members = if side.value.is_table() { side.list(cx.lua)? } else { vec![side] };
        let mut ids = Vec::new();
        for member in members {
            let player = member.object::<PlayerRef>()?;
            if cx.call.draft.count(&Counter::Takings(player.account)) > 0 {
                return Err(price_belongs_in_entry());
            }
            charge(cx.lua, STEPS_PER_CONTESTANT * games.len() as u64)?;
            cx.call.draft.add_to(Counter::Entries(player.account), 1);
            ids.push(player.playing(cx.world).map(|(id, _)| id).unwrap_or_default());
        }
        sides.push(ids);
    }
    if sides.is_empty() || sides.iter().any(Vec::is_empty) {
        return Err(written.is_not("a list of sides, each a player or a list of players"));
    }
    let everyone = sides.concat();
    let mut reason = text!("core.not_available");
    for game in games {
        if let Some(refusal) = everyone.iter().find_map(|id| cx.world.check_contestant(*id, &game).err()) {
            reason = Text::from(refusal);
            continue;
        }
        cx.later(Sort::Effect, STEPS_PER_CONTESTANT, move |world| {
            // The sides may be too many, or this same handler may have put one of them into another game.
            if let Err(refusal) = world.open_contest(&game, &Vec::from_iter(sides.iter().map(Vec::as_slice)))
            {
                let reason = Text::from(refusal);
                for id in everyone {
                    world.tell(id, reason.clone());
                }
            }
        })?;
        return Ok(Value::Boolean(true));
    }
    match cx.call.asker {
        Some(asker) => cx.cannot(asker.account, reason),
        None => Ok(Value::Boolean(false)),
    }
}

/// Reads a player, and returns its id if it is a member of the match.
fn member_in(cx: &Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Option<PlayerId>> {
    this.check_is_entered(cx, "use `player:respawn_in`")?;
    let player = arguments.take().object::<PlayerRef>()?;
    Ok(player.find(cx.world).filter(|(_, player)| player.session() == Some(this.session())).map(|(id, _)| id))
}

pub(super) fn set_respawn(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let member = member_in(cx, this, arguments)?;
    let area =
        arguments.area(cx.lua)?.ok_or_else(|| Error::runtime("`set_respawn` needs a tile or an area"))?;
    let Some((id, venue)) = member.zip(cx.world.venue_of(this.session())) else { return Ok(Value::Nil) };
    let tile = places::tile_in(cx, venue, area)?;
    cx.later(Sort::Effect, 400, move |world| world.set_respawn_place(id, tile, Direction::default()))
}

pub(super) fn respawn(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let Some(id) = member_in(cx, this, arguments)? else { return Ok(Value::Nil) };
    cx.later(Sort::Effect, STEPS_PER_CONTESTANT, move |world| world.respawn(id))
}

pub(super) fn add_spectator(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let player = arguments.take().object::<PlayerRef>()?;
    let session = this.session();
    let Some(id) = player.active(cx.world) else { return cx.cannot(player.account, text!("core.not_now")) };
    // The handler may have taken a price, so a refusal must come before the draft is applied.
    if let Err(refusal) = cx.world.check_spectator(session, id) {
        return cx.cannot(player.account, refusal.into());
    }
    cx.later(Sort::Effect, STEPS_PER_CONTESTANT, move |world| {
        if let Err(refusal) = world.add_spectator(session, id) {
            world.tell(id, refusal.into());
        }
    })
}
