//! The Tower of Refinement: how long it is open, the way up, and where its refiner stands.

use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::protocol::TerrainFlags;
use devias_world::saving::{Owner, SavedState};
use devias_world::{InstanceId, World};
use serde::{Deserialize, Serialize};

use crate::NAME;
use crate::rules::Rules;

/// What a channel must remember across a restart. A battle is not saved, since nobody has paid for it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Times {
    pub tower_closes: Option<Timestamp>,
    pub gateway_opens: Option<Timestamp>,
}

impl SavedState for Times {
    const KEY: &str = "kanturu.times";
    const IS_DATED: bool = true;
}

impl Times {
    pub fn load(world: &World) -> Times {
        world
            .state::<Times>(Owner::Channel)
            .inspect_err(|error| tracing::error!("{error}"))
            .unwrap_or_default()
    }

    pub fn save(self, world: &mut World) {
        if let Err(error) = world.save_state(Owner::Channel, &self) {
            tracing::error!("{error}");
        }
    }
}

/// Returns the calendar's instant after this time.
pub(crate) fn after(world: &World, time: Duration) -> Option<Timestamp> {
    world.calendar().instant().checked_add(time).ok()
}

/// Returns the time until an instant, which is zero if it has passed or there is none.
pub(crate) fn until(world: &World, instant: Option<Timestamp>) -> Duration {
    let left = instant.map(|instant| instant.duration_since(world.calendar().instant()));
    left.and_then(|left| Duration::try_from(left).ok()).unwrap_or_default()
}

/// Opens or walls up the way to the refiner, and moves her.
pub(crate) fn set_open(world: &mut World, rules: &Rules, instance: InstanceId, is_open: bool) {
    for area in &rules.tower.way {
        world.change_terrain(instance, *area, TerrainFlags::WALL, !is_open);
    }
    place_refiner(world, is_open);
}

/// The refiner is among the spawns of both maps, so that she can be reached while this plugin is off. This takes her away
/// from outside whenever she belongs in the tower.
pub(crate) fn place_refiner(world: &mut World, is_tower_open: bool) {
    let data = world.data().clone();
    let Some((_, rules)) = data.mini_games_of::<Rules>().next() else { return world.end_conditions(NAME) };
    let tower = &rules.tower;
    let is_away = is_tower_open || !tower.refiner_waits_outside;
    let outside = data.maps.arrival(rules.gateway.exit_gate).map;
    world.send_natives_away(NAME, outside, Vec::from_iter(is_away.then_some(tower.refiner)));
    let recipes: &[u8] = if is_tower_open { &tower.recipes } else { &[] };
    world.set_mix_bonus(NAME, recipes, tower.bonus);
}
