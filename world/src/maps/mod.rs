//! Maps, their live instances, and moving and seeing within them.

mod body;
mod definitions;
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
pub use instance::InstanceId;
pub(crate) use instance::{Instance, Instances};
pub use terrain::{Terrain, TerrainError};
pub(crate) use view::View;
