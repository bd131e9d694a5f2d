//! From files and a list of plugins to a game that a channel can run, and the checks of `devias check`.

pub(crate) mod client;
mod drop_sources;
mod game;
pub(crate) mod gaps;
mod mini_games;
mod reach;

pub use game::{GameSource, LoadError};
