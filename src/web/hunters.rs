//! Offline hunters, as the console and the API list and stop them.

use devias_protocol::{Name, Tile};
use devias_world::World;
use devias_world::helper::OfflineHunt;
use devias_world::host::Order;

use super::Site;
use super::layout::Problem;

/// A character that hunts offline.
pub(super) struct Hunter {
    pub name: Name,
    pub level: u16,
    /// The name of its map.
    pub map: String,
    pub tile: Tile,
    pub hunt: OfflineHunt,
}

/// Returns a channel's hunters, by their names.
pub(super) fn list(world: &World) -> Vec<Hunter> {
    let hunter = |id| {
        let player = world.player(id)?;
        let map = world.data().maps.get(world.map_of(player.instance())?)?.name.clone();
        let hunt = world.offline_hunt(id)?;
        Some(Hunter { name: player.name(), level: player.level(), map, tile: player.tile(), hunt })
    };
    let mut hunters: Vec<_> = world.offline_hunters().filter_map(hunter).collect();
    hunters.sort_by_key(|hunter| hunter.name.lowercase());
    hunters
}

/// Ends the hunt of the character of this name, on whichever channel it is. Returns what was done, or why nothing was.
pub(super) async fn end_hunt(
    site: &Site,
    actor: &str,
    typed: &str,
) -> Result<Result<String, String>, Problem> {
    let refusal = format!("{typed} is not hunting offline.");
    let Some(name) = Name::new(typed) else { return Ok(Err(refusal)) };
    let done = format!("Ended the offline hunt of {name}.");
    Ok(site.order_everywhere(actor, done, Order::EndHunt(name)).await?.outcome(refusal))
}
