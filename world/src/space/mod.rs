//! Maps in play: their tiles, what stands on them, and the ways across them.

mod body;
mod fences;
mod grid;
mod instance;
mod paths;
mod view;

pub(crate) use body::{Body, Entity, Path};
pub use fences::area_behind;
pub(crate) use grid::{block_of, blocks_around};
pub(crate) use instance::{Instance, Instances, Patch};
pub(crate) use view::{CAPACITY, FURTHEST, RANGE, View, can_see};
