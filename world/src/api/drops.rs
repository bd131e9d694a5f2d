//! What monsters leave behind.

pub use crate::data::drops::{Drop, DropGroup, DropKind, DropTable, Extras, Prize, Source};
