//! What monsters leave behind.
//!
//! A [`DropTable`] is made of [`DropGroup`]s, which say what can drop and how likely it is. These types only describe
//! drops. To put something on the ground yourself, use [`drop_loot`](crate::World::drop_loot) or
//! [`drop_reserved`](crate::World::drop_reserved).

pub use crate::data::drops::{Drop, DropGroup, DropKind, DropTable, Extras, Prize, Source};
