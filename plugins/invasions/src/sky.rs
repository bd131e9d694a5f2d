//! The dragons that clients show over an invaded map.

use std::collections::BTreeSet;

use devias_world::protocol::{Dragons, MapId, ServerMessage};
use devias_world::{PlayerId, World};

use crate::progress::{Front, Progress};

/// Returns what flies over a map. A client shows one kind at a time, so of several invasions the first counts.
fn dragons_over(progress: &Progress, map: MapId) -> Option<Dragons> {
    progress.0.values().flatten().filter(|front| front.map == map).find_map(|front| front.dragons)
}

/// Switches the dragons over a player's map on or off in its client. Nothing is sent if the map has none.
pub(crate) fn show_to(world: &mut World, player: PlayerId, are_flying: bool) {
    let map = world.player(player).and_then(|player| {
        let map = world.map_of(player.instance())?;
        (world.standing_instance(map) == Some(player.instance())).then_some(map)
    });
    if let Some(dragons) = map.and_then(|map| dragons_over(&Progress::of(world), map)) {
        world.send(player, ServerMessage::Sky { dragons, are_flying });
    }
}

/// Tells the players on the maps of these fronts how their sky has changed since `before`.
pub(crate) fn update(world: &mut World, before: &Progress, fronts: &[Front]) {
    let now = Progress::of(world);
    let maps: BTreeSet<_> = fronts.iter().map(|front| front.map).collect();
    for map in maps {
        let was = dragons_over(before, map);
        let message = match dragons_over(&now, map) {
            Some(dragons) if was != Some(dragons) => ServerMessage::Sky { dragons, are_flying: true },
            None if let Some(dragons) = was => ServerMessage::Sky { dragons, are_flying: false },
            _ => continue,
        };
        if let Some(instance) = world.standing_instance(map) {
            world.send_to_each(world.players_in(instance), message);
        }
    }
}
