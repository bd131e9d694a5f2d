//! What scripts see: the table `devias`, and the objects that it hands out. `types/devias.lua` describes all of it.

mod account;
mod arguments;
mod battles;
mod call;
mod channels;
mod conditions;
mod contests;
mod declaring;
mod dialogue;
mod draft;
mod functions;
mod games;
mod goods;
mod guild;
mod held_items;
mod json;
mod matches;
mod messenger;
mod monster;
mod object;
mod packets;
mod panel;
mod places;
mod player;
mod powers;
mod roles;
mod saved;
mod scores;
mod texts;

pub(crate) use account::AccountRef;
pub(crate) use arguments::{Argument, Arguments, Options};
pub(crate) use call::{Call, Cx, Outcome, Question, Wait};
pub(crate) use channels::{message_value, topic_of};
pub(crate) use games::best_game;
pub(crate) use goods::item_table;
pub(crate) use guild::GuildRef;
pub(crate) use held_items::HeldRef;
pub(crate) use matches::MatchRef;
use mlua::{AnyUserData, Function, Lua, Result, Table};
pub(crate) use monster::MonsterRef;
pub(crate) use panel::{Drawing, Page};
pub(crate) use places::name_of_map;
pub(crate) use player::{PlayerRef, name_of_role};

use self::declaring::Declaring;
use self::object::{Class, Object};
use crate::sandbox::{Fault, Rank, Sandbox, Source};
use crate::script::declarations::Declarations;

/// The most steps that one call of a handler, or a script's top level, may take.
pub(crate) const STEPS_PER_CALL: u64 = 5_000_000;

/// A script whose top level has run.
pub(crate) struct Started {
    pub sandbox: Sandbox,
    pub declared: Declarations,
    /// The functions that its declarations name.
    pub handlers: Vec<Function>,
}

/// Runs a script's top level in a new sandbox.
pub(crate) fn start(name: &'static str, source: &Source) -> std::result::Result<Started, Fault> {
    let fault = |error| Fault::of(&source.path, &error);
    let sandbox = Sandbox::new(rank_of).map_err(fault)?;
    sandbox.lua.set_app_data(Declaring::new(name));
    let run = || {
        install(&sandbox, name)?;
        sandbox.compile(source)?.call::<()>(())
    };
    sandbox.metered(STEPS_PER_CALL, run).result.map_err(fault)?;
    let Declaring { declared, handlers, .. } = sandbox.lua.remove_app_data().expect("it was put there above");
    Ok(Started { sandbox, declared, handlers })
}

fn rank_of(object: &AnyUserData) -> Option<Rank> {
    fn rank_as<T: Class>(object: &AnyUserData) -> Option<Rank> {
        Some(Rank(T::NAME, object.borrow::<Object<T>>().ok()?.0.identity()?))
    }
    let classes = [
        rank_as::<PlayerRef>,
        rank_as::<MonsterRef>,
        rank_as::<AccountRef>,
        rank_as::<MatchRef>,
        rank_as::<GuildRef>,
    ];
    classes.iter().find_map(|rank| rank(object))
}

/// Adds `devias` to the globals.
fn install(sandbox: &Sandbox, script: &'static str) -> Result<()> {
    let lua = &sandbox.lua;
    call::prepare(lua);
    let devias = lua.create_table()?;
    for (name, declare) in declaring::DECLARATIONS {
        devias.set(*name, declaring::function(lua, name, *declare)?)?;
    }
    for (name, run) in functions::FUNCTIONS {
        devias.set(*name, call::function(lua, name, *run)?)?;
    }
    devias.set("span", lua.create_function(texts::span)?)?;
    saved::install(lua, &devias)?;

    let host = lua.create_table()?;
    host.set("suspend", &sandbox.suspend)?;
    host.set("random", call::function(lua, "random", functions::random)?)?;
    host.set("print", lua.create_function(move |lua, line| functions::print(lua, script, &line))?)?;
    host.set("begin_attempt", lua.create_function(call::begin_attempt)?)?;
    host.set("undo_attempt", lua.create_function(call::undo_attempt)?)?;
    host.set("unknown_name", lua.create_function(|_, name: String| unknown_name(&name))?)?;
    let wrappers: Table = lua.load(include_str!("waiting.lua")).set_name("=devias").call((host, &devias))?;
    object::prepare(lua, wrappers)?;
    lua.globals().set("devias", devias)
}

fn unknown_name(name: &str) -> Result<()> {
    Err(object::no_such("devias", name, &names_in_devias()))
}

fn names_in_devias() -> Vec<&'static str> {
    let declarations = declaring::DECLARATIONS.iter().map(|(name, _)| *name);
    let functions = functions::FUNCTIONS.iter().map(|(name, _)| *name);
    declarations.chain(functions).chain(["span", "channel", "server"]).collect()
}

/// Returns all that scripts can name, such as `devias.command` and `Player.level`.
pub(crate) fn all_names() -> Vec<String> {
    fn of_class<T: Class>() -> (&'static str, Vec<&'static str>) {
        (T::NAME, object::names::<T>())
    }
    let classes = [
        ("devias", names_in_devias()),
        of_class::<PlayerRef>(),
        of_class::<AccountRef>(),
        of_class::<MonsterRef>(),
        of_class::<GuildRef>(),
        of_class::<HeldRef>(),
        of_class::<MatchRef>(),
        of_class::<games::GameRef>(),
        of_class::<panel::PanelRef>(),
        of_class::<Page>(),
        of_class::<scores::RankingRef>(),
        of_class::<scores::LimitRef>(),
    ];
    let qualified =
        classes.iter().flat_map(|(class, names)| names.iter().map(move |name| format!("{class}.{name}")));
    qualified.collect()
}

/// Makes an object that scripts can hold.
pub(crate) fn new_object<T: Class>(lua: &Lua, value: T) -> Result<mlua::Value> {
    Ok(mlua::Value::UserData(lua.create_userdata(Object(value))?))
}
