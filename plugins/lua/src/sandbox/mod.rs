//! A Lua state in which all work is counted, and which behaves the same in every run. It knows nothing of the game.
//!
//! Lua's own hook counts instructions. An instruction or a library call that can do much work at once is counted
//! separately: `guards` adds checks to the source, and `library.lua` replaces such functions.

mod fault;
mod guards;
mod keys;
mod meter;
mod patterns;
pub(crate) mod tokens;

pub(crate) use fault::Fault;
pub(crate) use guards::Source;
pub(crate) use keys::{Rank, sorted_keys};
pub(crate) use meter::{Overrun, charge, charge_bytes};
use mlua::chunk::ChunkMode;
use mlua::{AnyUserData, Function, Lua, LuaOptions, LuaString, MultiValue, Result, StdLib, Table, Value};

/// Says where a host's object belongs in the order of `pairs`, or returns `None` if it cannot be a key there.
pub(crate) type Ranker = fn(&AnyUserData) -> Option<Rank>;

/// One script's Lua state.
pub(crate) struct Sandbox {
    pub lua: Lua,
    /// What the checks in a guarded source call.
    guards: MultiValue,
    /// `coroutine.yield`, which scripts do not get.
    pub suspend: Function,
}

/// What came of work under the meter.
pub(crate) struct Metered<T> {
    pub result: T,
    pub steps: u64,
    /// The limit that the work has broken, if any.
    pub overrun: Option<Overrun>,
}

impl Sandbox {
    pub fn new(ranker: Ranker) -> Result<Sandbox> {
        let libraries = StdLib::COROUTINE | StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::UTF8;
        let lua = Lua::new_with(libraries, LuaOptions::default())?;
        lua.set_app_data(ranker);
        let suspend = lua.globals().get::<Table>("coroutine")?.get("yield")?;
        let library = lua.load(include_str!("library.lua")).set_name(fault::OWN_CHUNK);
        let guards = library.call(host_functions(&lua)?)?;
        meter::install(&lua)?;
        Ok(Sandbox { lua, guards, suspend })
    }

    /// Compiles a script. Call the result without arguments to run the script's top level.
    pub fn compile(&self, source: &Source) -> Result<Function> {
        meter::note_string(&self.lua, source.longest_string);
        let chunk = self.lua.load(&source.guarded).set_name(format!("@{}", source.path));
        chunk.set_mode(ChunkMode::Text).into_function()?.bind(self.guards.clone())
    }

    /// Does work that may take up to `steps`. It may be called again from inside such work.
    pub fn metered<T>(&self, steps: u64, work: impl FnOnce() -> T) -> Metered<T> {
        let outer = meter::begin(&self.lua, steps);
        let result = work();
        let (steps, overrun) = meter::end(&self.lua, outer);
        Metered { result, steps, overrun }
    }

    /// Returns whether the script holds more memory than it may, apart from its garbage.
    pub fn is_over_its_memory(&self) -> bool {
        // Texts and other objects of the API have finalizers, so Lua frees them only in the second collection.
        meter::was_over_its_memory(&self.lua) && (0..2).all(|_| meter::collect_garbage(&self.lua).is_err())
    }
}

/// Returns the functions that `library.lua` builds on.
fn host_functions(lua: &Lua) -> Result<Table> {
    let host = lua.create_table()?;
    host.set("charge", lua.create_function(|lua, steps: f64| charge(lua, steps as u64))?)?;
    host.set("charge_bytes", lua.create_function(|lua, bytes: f64| charge_bytes(lua, bytes as usize))?)?;
    host.set(
        "charge_values",
        lua.create_function(|lua, count: f64| meter::charge_values(lua, count as u64))?,
    )?;
    host.set("check_not_overrun", lua.create_function(|lua, ()| meter::check_not_overrun(lua))?)?;
    host.set("message_of", lua.create_function(|_, error: Value| Ok(fault::for_script(error)))?)?;
    host.set("sorted_keys", lua.create_function(|lua, table: Table| sorted_keys(lua, &table))?)?;
    host.set("key_after", lua.create_function(|lua, (table, key)| keys::key_after(lua, &table, key))?)?;
    let search =
        |lua: &Lua, (subject, pattern, from, mode, last_end): (LuaString, LuaString, _, LuaString, _)| {
            let search = patterns::Search { from, mode: patterns::Mode::called(&mode.as_bytes()), last_end };
            patterns::search(lua, &subject.as_bytes(), &pattern.as_bytes(), search)
        };
    host.set("search", lua.create_function(search)?)?;
    Ok(host)
}
