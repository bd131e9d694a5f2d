//! Clients that speak the real protocol over real sockets, for the demo and for tests.

mod actions;
mod bot;
mod fortress;
mod sight;
mod trading;
mod week;

pub use bot::Bot;
pub use sight::Sight;
pub(crate) use week::Week;
