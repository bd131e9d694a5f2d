//! What monsters leave behind.

mod bag;
mod candidate;
mod extras;
mod group;
mod season;
mod source;
mod table;

pub(crate) use bag::{Bags, Bearer, Find};
pub(crate) use candidate::Candidate;
pub use extras::Extras;
pub use group::{DropGroup, DropKind};
pub(crate) use season::add_season_drops;
pub use source::Source;
pub use table::{Drop, DropTable, Prize};
