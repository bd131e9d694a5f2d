//! The functions of `devias` that handlers call.

use devias_world::protocol::Name;
use devias_world::rand::RngExt;
use devias_world::seed::Plain;
use devias_world::{Chance, Topic, World};
use mlua::{Error, Lua, LuaString, Result, Value};

use super::arguments::Arguments;
use super::call::{Cx, Wait};
use super::draft::{Counter, Sort};
use super::{PlayerRef, channels, conditions, guild, monster, places};
use crate::sandbox::charge;

type Run = fn(&mut Cx, &mut Arguments) -> Result<Value>;

/// A client shows six notices at a time.
const MOST_ANNOUNCEMENTS: i64 = 20;

pub(super) const FUNCTIONS: &[(&str, Run)] = &[
    ("wait", |cx, arguments| cx.plan(Wait::Time(arguments.take().time(cx.lua)?))),
    ("refuse", |cx, arguments| Err(cx.refuse(arguments.take().text(cx.lua)?))),
    ("announce", |cx, arguments| {
        let text = arguments.take().text(cx.lua)?;
        broadcast(cx, 100_000, move |world| world.announce_to_all(text))
    }),
    ("publish", publish),
    ("send_to_channels", channels::send),
    ("channel_number", |cx, _| cx.value(cx.world.channel().0)),
    ("channel_of", channels::channel_of),
    ("players", players),
    ("send_letter", super::messenger::send_letter),
    ("player", player),
    ("guilds", guild::all),
    ("guild", guild::called),
    ("castle_owner", guild::castle_owner),
    ("monsters", |cx, arguments| {
        let instance = places::standing_map_in(cx, &arguments.take())?;
        monster::list(cx, instance, &arguments.take())
    }),
    ("spawn", |cx, arguments| monster::spawn(cx, arguments, None)),
    ("suspend_safe_zones", conditions::suspend_safe_zones),
    ("suspend_walls", conditions::suspend_walls),
    ("send_natives_away", conditions::send_natives_away),
    ("set_monster_life", conditions::set_monster_life),
    ("set_mix_bonus", conditions::set_mix_bonus),
    ("mix_bonus", conditions::mix_bonus),
    ("set_tax", conditions::set_tax),
    ("end_conditions", conditions::end_conditions),
    ("respawn_wait", |cx, arguments| {
        let map = arguments.take().parsed(cx.lua, &cx.world.data().maps)?;
        let kind = arguments.take().parsed(cx.lua, &cx.world.data().monsters)?;
        charge(cx.lua, 2000)?;
        cx.value(cx.world.respawn_wait(map, kind).map(|wait| wait.as_secs()))
    }),
    ("now", |cx, _| cx.value(cx.world.calendar().instant().as_second())),
    ("date", date),
    ("chance", chance),
    ("pick", pick),
];

/// Adds a message for many players to the draft.
pub(super) fn broadcast(
    cx: &mut Cx,
    steps: u64,
    send: impl FnOnce(&mut World) + Send + 'static,
) -> Result<Value> {
    if cx.call.draft.add_to(Counter::Announcements, 1) > MOST_ANNOUNCEMENTS {
        return Err(Error::runtime(format!("over {MOST_ANNOUNCEMENTS} announcements are made at once")));
    }
    cx.later(Sort::Message, steps, send)
}

fn publish(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    const TOPICS: [(Topic, &str); 3] =
        [(Topic::Events, "events"), (Topic::Bosses, "bosses"), (Topic::Raids, "raids")];
    let text = arguments.take().text(cx.lua)?;
    let topic = arguments.take().optional(|it| it.parsed(cx.lua, TOPICS))?.unwrap_or(Topic::Events);
    broadcast(cx, 100_000, move |world| world.publish(topic, text))
}

/// Hidden game masters are left out, so that no script gives them away.
fn players(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let instance = arguments.take().optional(|it| places::standing_map_in(cx, it))?;
    charge(cx.lua, 2 * cx.world.players().count() as u64)?;
    let seen = cx.world.players().filter(|(_, player)| !player.is_hidden());
    let here = seen.filter(|(_, player)| instance.is_none_or(|instance| player.instance() == instance));
    cx.list(here.map(|(id, _)| id), PlayerRef::value_of)
}

fn player(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let name = arguments.take().string()?;
    charge(cx.lua, 4 * cx.world.players().count() as u64)?;
    let found = Name::new(&name).and_then(|name| cx.world.player_called(name));
    let seen = found.filter(|id| cx.world.player(*id).is_some_and(|player| !player.is_hidden()));
    PlayerRef::value_of(cx, seen.unwrap_or_default())
}

fn date(cx: &mut Cx, _: &mut Arguments) -> Result<Value> {
    charge(cx.lua, 150)?;
    let time = cx.world.calendar().local_time();
    let date = cx.lua.create_table()?;
    date.raw_set("year", time.year())?;
    date.raw_set("month", time.month())?;
    date.raw_set("day", time.day())?;
    date.raw_set("hour", time.hour())?;
    date.raw_set("minute", time.minute())?;
    date.raw_set("second", time.second())?;
    date.raw_set("weekday", format!("{:?}", time.weekday()))?;
    date.raw_set("today", time.date().to_string())?;
    Ok(Value::Table(date))
}

/// A bare number could mean 0.5% or a half, so only a string with a per cent sign is taken.
fn chance(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let written = arguments.take();
    if !written.string().is_ok_and(|text| text.contains('%')) {
        return Err(written.is_not("a chance like \"25%\""));
    }
    let chance: Chance = written.parsed(cx.lua, Plain::new())?;
    Ok(Value::Boolean(cx.rng()?.random_bool(chance.value())))
}

fn pick(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let list = arguments.take().table()?;
    match list.raw_len() {
        0 => Ok(Value::Nil),
        length => list.raw_get(cx.rng()?.random_range(1..=length as u64)),
    }
}

/// `math.random`.
pub(super) fn random(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let mut bound = || arguments.take().optional(|it| it.whole(i64::MIN..=i64::MAX));
    let range = match (bound()?, bound()?) {
        (None, _) => return Ok(Value::Number(cx.rng()?.random())),
        (Some(most), None) => 1..=most,
        (Some(least), Some(most)) => least..=most,
    };
    if range.is_empty() {
        return Err(Error::runtime("the range of `random` is empty"));
    }
    Ok(Value::Integer(cx.rng()?.random_range(range)))
}

/// `print`, which writes a line of the server's log.
pub(super) fn print(lua: &Lua, script: &str, line: &LuaString) -> Result<()> {
    /// This allows a script a few hundred lines a second.
    const STEPS_PER_LINE: u64 = 25_000;
    const LONGEST_LINE: usize = 500;
    charge(lua, STEPS_PER_LINE)?;
    let line: String =
        line.to_string_lossy().replace(char::is_control, " ").chars().take(LONGEST_LINE).collect();
    tracing::info!("{script}.lua: {line}");
    Ok(())
}
