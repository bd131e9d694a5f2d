//! Tests that are written in Lua. They play the test kit, with no server, sockets or waiting.

mod client;
mod fights;
mod stage;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

use devias_world::Game;
use mlua::{Function, Lua, MultiValue, Result};

use self::stage::Stage;
use crate::api::Arguments;
use crate::sandbox::{Fault, Sandbox, Source};

/// A test may work much harder than a handler, but one with an endless loop must still end.
const STEPS_PER_TEST: u64 = 200_000_000;
/// A Monday. No timetable of the built-in events has a start near this time.
const USUAL_CLOCK: &str = "2027-01-04T11:10";

/// What came of one test.
#[derive(Debug)]
pub struct Verdict {
    /// As the test's file has it.
    pub name: String,
    /// Why it has failed, with files and lines. `None` if it has passed.
    pub failure: Option<String>,
}

/// Returns all that scripts can name, such as `devias.command` and `Player.level`, for comparing with the annotations.
pub fn names_for_scripts() -> Vec<String> {
    crate::api::all_names()
}

/// The same for tests, such as `Kit.join`.
pub fn names_for_tests() -> Vec<String> {
    let of_kit = stage::METHODS.iter().map(|(name, _)| format!("Kit.{name}"));
    let of_client = client::METHODS.iter().map(|(name, _)| name).chain(&client::FIELDS);
    of_kit.chain(of_client.map(|name| format!("Client.{name}"))).chain(["test".into()]).collect()
}

struct Test {
    name: String,
    clock: String,
    seed: u8,
    function: Function,
}

/// Runs the tests in one file, each in a new world. `path` is the name by which failures call the file. If the file
/// itself cannot be run, that is the only verdict.
pub fn run(game: &Game, path: &str, text: &str) -> Vec<Verdict> {
    let describe = |fault: Fault| format!("{path}:{}: {}", fault.line.max(1), fault.message);
    let (sandbox, tests) = match read(path, text) {
        Ok(read) => read,
        Err(fault) => return vec![Verdict { name: "the file".into(), failure: Some(describe(fault)) }],
    };
    let judge = |test: Test| {
        let play = || sandbox.metered(STEPS_PER_TEST, || play(&sandbox.lua, game, &test)).result;
        let failure = match catch_unwind(AssertUnwindSafe(play)) {
            Ok(Ok((None, errors))) if errors.is_empty() => None,
            Ok(Ok((error, errors))) => {
                let own = error.map(|error| describe(Fault::of(path, &error)));
                Some(Vec::from_iter(errors.into_iter().chain(own)).join("\n"))
            }
            Ok(Err(error)) => Some(describe(Fault::of(path, &error))),
            Err(_) => Some("the test kit has stopped, for the reason above".into()),
        };
        Verdict { name: test.name, failure }
    };
    tests.into_iter().map(judge).collect()
}

/// Returns the test's own error, and those of the scripts that it has not taken.
fn play(lua: &Lua, game: &Game, test: &Test) -> Result<(Option<mlua::Error>, Vec<String>)> {
    let stage = Stage::new(game, &test.clock, test.seed)?;
    let outcome = test.function.call::<()>(lua.create_userdata(stage.clone())?);
    Ok((outcome.err(), stage.lock().take_errors()))
}

fn read(path: &str, text: &str) -> std::result::Result<(Sandbox, Vec<Test>), Fault> {
    let source = Source::new(path, text)?;
    let fault = |error| Fault::of(path, &error);
    let sandbox = Sandbox::new(client::rank_of).map_err(fault)?;
    let tests = Arc::new(Mutex::new(Vec::new()));
    let found = tests.clone();
    let declare = move |lua: &Lua, values: MultiValue| {
        let mut arguments = Arguments::new("test", values);
        let name = arguments.take().string()?;
        let options = arguments.options_before_function(lua, &["clock", "seed"])?;
        let clock = options.get("clock").optional(|it| it.string())?.unwrap_or(USUAL_CLOCK.into());
        let seed = options.get("seed").optional(|it| it.whole(0..=u8::MAX))?.unwrap_or(0);
        let test = Test { name, clock, seed, function: arguments.take().function()? };
        found.lock().unwrap_or_else(PoisonError::into_inner).push(test);
        Ok(())
    };
    let run = || {
        sandbox.lua.globals().set("test", sandbox.lua.create_function(declare)?)?;
        sandbox.compile(&source)?.call::<()>(())
    };
    sandbox.metered(STEPS_PER_TEST, run).result.map_err(fault)?;
    let tests = std::mem::take(&mut *tests.lock().unwrap_or_else(PoisonError::into_inner));
    if tests.is_empty() {
        return Err(Fault::at(1, "it has no test; write test(\"what is true\", function(kit) ... end)"));
    }
    Ok((sandbox, tests))
}
