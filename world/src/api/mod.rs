//! Everything that a plugin may call, grouped by subject. Each method of [`World`](crate::World) here passes the call
//! on to the feature that does the work.

mod battlefields;
pub mod buffs;
mod channels;
pub mod characters;
mod conditions;
mod contests;
pub mod drops;
mod extensions;
mod gens;
pub mod guilds;
pub mod helper;
pub mod host;
mod importing;
pub mod items;
mod losses;
pub mod maps;
mod matches;
mod memory;
mod messages;
mod messenger;
pub mod mini_games;
pub mod monsters;
pub mod panels;
pub mod personal_stores;
mod powers;
pub mod rates;
mod roles;
pub mod saving;
mod server_state;
pub mod shops;
mod stand_ins;
pub mod stats;
mod taxes;
pub mod watching;

mod ticket_pieces;
mod tournament;
mod world;
mod zen;

pub use ticket_pieces::TicketPieces;
