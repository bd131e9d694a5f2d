//! Maps, their gates and spawns, and their terrain.

mod definitions;
mod terrain;

pub use definitions::{Arrival, Gate, MapDefinition, Maps, Spawn, Warp};
pub use terrain::{Terrain, TerrainError};
