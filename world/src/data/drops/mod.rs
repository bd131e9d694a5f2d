//! What monsters leave behind.

mod candidate;
mod extras;
mod group;
mod source;
mod table;

pub(crate) use candidate::Candidate;
pub use extras::Extras;
pub use group::{DropGroup, DropKind};
pub use source::Source;
pub use table::{Drop, DropTable, Prize};
