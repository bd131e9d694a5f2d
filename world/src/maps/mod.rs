//! Maps, their live instances, and moving and seeing within them.

mod body;
mod definitions;
mod fences;
mod gear;
mod grid;
mod instance;
mod paths;
mod terrain;
mod travel;
mod view;
mod walking;

pub(crate) use body::{Body, Entity};
pub use definitions::{Arrival, Gate, MapDefinition, Maps, Spawn, Warp};
pub use fences::area_behind;
pub(crate) use gear::Inspections;
pub use instance::InstanceId;
pub(crate) use instance::{Instance, Instances};
pub use terrain::{Terrain, TerrainError};
pub(crate) use view::View;
