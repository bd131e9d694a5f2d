//! Buffs and ailments, on players and monsters alike. They last until their time is up, a death or a logout.

mod active;
mod definitions;

pub(crate) use active::{Buff, Buffs, Source};
pub(crate) use definitions::{BuffDefinition, BuffDefinitions};
