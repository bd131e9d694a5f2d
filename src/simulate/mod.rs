//! Weeks of play amid crashes and faults, on a pretend clock and a real database, checked from the players' side.
//!
//! Pairs of bots run errands, and tell a [`Model`](model::Model) what they asked for and what they were told. After each
//! crash they log in again and take a census, which must be a state that the model allows. Neither bots nor model can
//! see the world or the database. One seed decides everything.

mod admin;
mod census;
mod dungeons;
mod errands;
mod guilds;
mod history;
mod hops;
mod host;
mod hunts;
mod kalima;
mod letters;
mod model;
mod pair;
mod scripted;
mod stores;
mod tally;
mod wagers;

use std::panic::AssertUnwindSafe;

use anyhow::{Result, anyhow, ensure};
use devias_world::{Game, GameSource};
use futures_util::FutureExt;
pub use tally::{Count, Tally};

/// Each history has a database of its own, so that a failure is quick to replay and the audit stays small.
pub const CRASHES_PER_HISTORY: u32 = 50;

/// Without these, few events would outlast the time between two crashes.
const SHORTER_EVENTS: [(&str, &str, &str); 10] = [
    ("gaion", r#"standby = "60s""#, r#"standby = "5s""#),
    ("doppelganger", r#""30s", standby = "60s", fight = "10m""#, r#""5s", standby = "2s", fight = "15s""#),
    ("blood-castle", r#"open_for = "1m""#, r#"open_for = "10s""#),
    ("blood-castle", r#"standby = "30s""#, r#"standby = "2s""#),
    ("devil-square", r#"open_for = "1m""#, r#"open_for = "10s""#),
    ("devil-square", r#"standby = "30s", fight = "20m""#, r#"standby = "2s", fight = "15s""#),
    ("chaos-castle", r#"open_for = "5m""#, r#"open_for = "10s""#),
    ("chaos-castle", r#"standby = "30s", fight = "10m""#, r#"standby = "2s", fight = "10s""#),
    // Nor would a game of chance tell the bots who must have won.
    ("chaos-castle", "chance = \"50%\"\nthrows", "chance = \"0%\"\nthrows"),
    ("chaos-castle", r#"reminders = ["1m"]"#, "reminders = []\nreward = { zen = 777 }"),
];

/// `source` has the built-in files, whose items and words the bots know.
pub fn load(mut source: GameSource) -> Result<Game> {
    for (game, from, to) in SHORTER_EVENTS {
        let file = format!("seed-data/mini-games/{game}.toml");
        ensure!(source.files.replace(&file, from, to), "{file} no longer says {from}");
    }
    let (file, from, to) = kalima::SHORTER_PORTAL;
    ensure!(source.files.replace(file, from, to), "{file} no longer says {from}");
    for (from, to) in guilds::RULES {
        ensure!(source.files.replace("seed-data/guilds.toml", from, to), "guilds.toml no longer says {from}");
    }
    source.files.add_built_in(scripted::PATH, scripted::SCRIPT.as_bytes());
    // Invaders would kill the bots on their errands, which have nothing to do with them.
    source.switched_off.push(devias_invasions::NAME.into());
    Ok(source.load()?)
}

/// Plays one history on a new database, and adds what happened in it to `tally`.
pub async fn play(game: &Game, seed: u64, crashes: u32, tally: &mut Tally) -> Result<()> {
    let played = AssertUnwindSafe(history::play(game, seed, crashes, tally)).catch_unwind().await;
    played.unwrap_or_else(|_| Err(anyhow!("it panicked")))
}
