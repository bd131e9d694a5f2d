//! Guilds, and the rules by which they change.
//!
//! The rules are plain functions of the guilds and a request. The real store and the kit's both decide by them, and a
//! channel asks them about its own copy first, so that most refusals cost no write.

mod faults;
mod guild;
mod requests;
mod rules;
mod set;

pub use guild::{Guild, GuildMember};
pub use requests::{
    GuildAnswer, GuildChange, GuildFacts, GuildRefusal, GuildRequest, GuildSubjects, ImportedGuild,
};
pub use set::{GuildUpdate, Guilds};
