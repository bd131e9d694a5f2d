//! Devias, a MU Online Season 6 server whose events are plugins.
//!
//! This crate is the process: command line, sockets, storage, the site and bots. The rules are in [`world`]. A server
//! with a plugin of your own is a `main` that adds it to [`plugins`] and calls [`run`].

mod addresses;
pub mod bots;
mod built_in;
mod cli;
mod home;
mod import;
mod journal;
mod limit;
mod load;
mod passwords;
mod private;
mod server;
mod settings;
mod simulate;
mod store;
mod web;

pub use built_in::{built_in_files, plugins};
pub use cli::{run, run_with_arguments};
pub use devias_world as world;
