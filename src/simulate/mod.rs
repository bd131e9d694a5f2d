//! Weeks of play amid crashes and faults, on a pretend clock and a real database, checked from the players' side.
//!
//! Pairs of bots run errands, and tell a [`Model`](model::Model) what they asked for and what they were told. After each
//! crash they log in again and take a census, which must be a state that the model allows. Neither bots nor model can
//! see the world or the database. One seed decides everything.

mod admin;
mod agenda;
mod assets;
mod castle;
mod census;
mod characters;
mod contests;
mod crafts;
mod deals;
mod dungeons;
mod errands;
mod group_games;
mod guilds;
mod history;
mod hops;
mod host;
mod hunts;
mod kalima;
mod letters;
mod model;
mod pair;
mod rewards;
mod scripted;
mod shops;
mod stores;
mod tally;
mod temple;
mod wagers;
mod world_events;

use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;

use anyhow::{Result, anyhow};
use devias_world::{Game, GameSource};
use futures_util::FutureExt;
use include_dir::{Dir, include_dir};
pub use tally::{Count, Tally};

/// Each history has a database of its own, so that a failure is quick to replay and the audit stays small.
pub const CRASHES_PER_HISTORY: u32 = 50;

/// An owner's patches and a script. They shorten the games, so that those fit between two crashes, and make their prizes
/// such as the bots can count. The errands know their figures.
static HOME: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/simulate/home");

fn add_home(source: &mut GameSource, folder: &'static Dir) {
    for file in folder.files() {
        source.files.add_patch(&file.path().to_string_lossy(), file.contents());
    }
    for inner in folder.dirs() {
        add_home(source, inner);
    }
}

/// `source` has the built-in files, whose items and words the bots know.
pub fn load(mut source: GameSource) -> Result<Game> {
    add_home(&mut source, &HOME);
    for (name, script) in scripted::EXAMPLES {
        // The quiz's jewel also falls as loot, so the bots could not count it.
        let script = script.replace(r#"prize = { item = "Jewel of Bless" }"#, r#"prize = { item = "Rena" }"#);
        source.files.add_built_in(&format!("scripts/{name}.lua"), script.into_bytes());
    }
    Ok(source.load()?)
}

pub fn errand_names() -> impl Iterator<Item = &'static str> {
    agenda::ERRANDS.iter().map(|entry| entry.name)
}

/// Returns the errands that have not come to all that they can.
pub fn unfinished_errands(tally: &Tally) -> Vec<&'static str> {
    let is_unfinished = |entry: &&agenda::Entry| entry.counts.iter().any(|count| tally.get(*count) == 0);
    agenda::ERRANDS.iter().filter(is_unfinished).map(|entry| entry.name).collect()
}

/// Returns the kinds of game that are loaded, and that no bot has played to the end.
pub fn unplayed_kinds(game: &Game, tally: &Tally) -> BTreeSet<&'static str> {
    let was_played =
        |kind: &str| agenda::ERRANDS.iter().any(|entry| entry.game == kind && tally.get(entry.counts[0]) > 0);
    game.data.mini_games.iter().map(|game| game.kind).filter(|kind| !was_played(kind)).collect()
}

/// Plays one history on a new database, and adds what happened in it to `tally`. The bots run only the errands named in
/// `only`, or all if it is empty.
pub async fn play(game: &Game, seed: u64, crashes: u32, only: &[String], tally: &mut Tally) -> Result<()> {
    let played = AssertUnwindSafe(history::play(game, seed, crashes, only, tally)).catch_unwind().await;
    played.unwrap_or_else(|_| Err(anyhow!("it panicked")))
}
