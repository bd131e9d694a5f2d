//! Scripts, played through the test kit on the shipped data.

mod annotations;
mod channels;
mod checking;
mod contests;
mod examples;
mod features;
mod guarantees;
mod guilds;
mod helper;
mod library;
mod limits;
mod master;
mod personal_stores;
mod reference;
mod reloading;
mod traces;
mod world_events;

use std::sync::{Arc, OnceLock};

use devias_world::protocol::{ClassId, ItemKind};
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{Game, GameSource, Role};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const RENA: ItemKind = ItemKind::new(14, 21);
const BLESS: ItemKind = ItemKind::new(14, 13);

/// The shipped data with these files of an admin's. A path without a folder is that of a script.
fn source(files: &[(&str, &str)]) -> GameSource {
    static SHIPPED: OnceLock<GameSource> = OnceLock::new();
    let shipped = SHIPPED.get_or_init(|| {
        let plugins: Vec<Arc<dyn devias_world::Plugin>> = vec![
            Arc::new(devias_rates::BonusRates),
            Arc::new(devias_devil_square::DevilSquare),
            Arc::new(devias_lua::LuaScripts),
        ];
        source_with(ROOT, plugins, &["devil-square.toml"], &[])
    });
    let mut source = shipped.clone();
    for (path, text) in files {
        let path = if path.contains('/') { path.to_string() } else { format!("scripts/{path}") };
        source.files.add_patch(&path, *text);
    }
    source
}

#[track_caller]
fn game(files: &[(&str, &str)]) -> Game {
    source(files).load().unwrap_or_else(|error| panic!("{error}"))
}

/// Starts a world with one script, `scripts/test.lua`, and lets a game master called Ann in.
#[track_caller]
fn kit_with(script: &str) -> (Kit, Client) {
    let mut kit = Kit::new(game(&[("test.lua", script)]));
    let ann = kit.join("Ann");
    (kit, ann)
}

fn join_as_player(kit: &mut Kit, name: &str) -> Client {
    kit.join_as(name, ClassId(4), Role::Player)
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

/// Returns each error that the console would list, as `file:line: message`.
fn troubles(kit: &Kit) -> Vec<String> {
    kit.world().troubles().iter().map(|it| format!("{}:{}: {}", it.file, it.line, it.message)).collect()
}

/// Returns the number of the line of a script that has this mark.
fn line_of(script: &str, mark: &str) -> usize {
    1 + script.lines().position(|line| line.contains(mark)).unwrap()
}

/// Runs tests that are written in Lua, and returns their failures.
fn failures(game: &Game, tests: &str) -> Vec<String> {
    let verdicts = devias_lua::testing::run(game, "tests.lua", tests);
    verdicts
        .into_iter()
        .filter_map(|verdict| Some(format!("{}: {}", verdict.name, verdict.failure?)))
        .collect()
}

#[track_caller]
fn assert_passes(game: &Game, tests: &str) {
    let failures = failures(game, tests);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
