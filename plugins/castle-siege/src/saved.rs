//! The castle's keys in the server's state.

use devias_world::World;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{seat, watch};

/// Returns the full key. A rehearsal has a castle of its own, so that its dates never reach the real one.
pub(crate) fn key(world: &World, name: &str) -> String {
    let castle = if world.calendar().is_rehearsal() { "castle-siege/rehearsal" } else { "castle-siege" };
    format!("{castle}/{name}")
}

/// Returns what is saved under a name, or the default if nothing readable is.
pub(crate) fn load<T: DeserializeOwned + Default>(world: &World, name: &str) -> T {
    let json = world.server_value(&key(world, name));
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

/// Saves a value with this step's checkpoint, and returns whether that worked. Only the siege's channel may, since the
/// later of two channels would overwrite the other's change.
pub(crate) fn save<T: Serialize>(world: &mut World, name: &str, value: &T) -> bool {
    if !seat::is_siege_channel(world) {
        return false;
    }
    let Ok(json) = serde_json::to_string(value) else { return false };
    let key = key(world, name);
    watch::look_soon(world);
    let result = world.set_server_value(&key, Some(json));
    result.inspect_err(|error| tracing::error!("the castle cannot be saved: {error}")).is_ok()
}

/// Returns whether any of the castle's values could be saved now. Ask this before taking a player's Zen or items.
pub(crate) fn has_room(world: &World) -> bool {
    /// No value of the castle is larger.
    const LARGEST: usize = 16 << 10;
    world.check_server_values([(key(world, "room").as_str(), LARGEST)]).is_ok()
}
