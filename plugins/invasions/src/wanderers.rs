//! NPCs who stand at only one of their spawns at a time.
//!
//! Where one stands follows from the calendar alone. So all channels agree, and a restart needs nothing saved.

use std::collections::BTreeSet;
use std::time::Duration;

use devias_world::jiff::Timestamp;
use devias_world::maps::Spawn;
use devias_world::protocol::{MapId, MonsterKind};
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::rand::{RngExt, SeedableRng};
use devias_world::seed::{Record, Seed};
use devias_world::{Command, Event, GameData, PlayerId, PluginError, Registry, World, text};

const SHORTEST_STAY: Duration = Duration::from_mins(1);
/// How often the NPCs look whether it is time to move on.
const GLANCE: Duration = Duration::from_secs(5);

/// One row of `wanderers.csv`.
struct Wanderer {
    npc: MonsterKind,
    /// Its spawns, in the order of the maps' numbers.
    stops: Vec<(MapId, Spawn)>,
    least_stay: Duration,
    most_stay: Duration,
}

impl Wanderer {
    fn read(row: &Record, data: &GameData) -> Wanderer {
        let npc = row.get_as("npc", data.monsters.npcs());
        let least_stay: Duration = row.get("least_stay");
        let most_stay = row.optional("most_stay").unwrap_or(least_stay);
        let problem = "nobody could shop in less than a minute";
        row.require(least_stay >= SHORTEST_STAY, "least_stay", problem, "allow at least \"1m\"");
        row.require(least_stay <= most_stay, "most_stay", "this is less than `least_stay`", "swap the times");
        let mut stops = Vec::new();
        for map in data.maps.iter() {
            for spawn in map.spawns.iter().filter(|spawn| spawn.monster == npc && spawn.count > 0) {
                if !stops.contains(&(map.id, *spawn)) {
                    stops.push((map.id, *spawn));
                }
            }
        }
        Wanderer { npc, stops, least_stay, most_stay }
    }

    /// Returns the index of the stop that the NPC is at, or `None` if it has no stops.
    ///
    /// Time is cut into turns of the average stay, and the move of each turn is late by a random amount. That amount
    /// is at most half of the range of stays, so two moves are never closer or further apart than the row allows.
    fn stop_at(&self, time: Timestamp) -> Option<usize> {
        let least = self.least_stay.as_secs();
        let spread = (self.most_stay.as_secs() - least) / 2;
        let turn_length = least + spread;
        let seconds = u64::try_from(time.as_second()).unwrap_or_default();
        let turn = seconds / turn_length;
        let delay = ChaCha8Rng::seed_from_u64(turn << 16 | u64::from(self.npc.0)).random_range(0..=spread);
        let moves = turn + u64::from(seconds % turn_length >= delay);
        moves.checked_rem(self.stops.len() as u64).map(|stop| stop as usize)
    }
}

fn load(seed: &Seed, data: &mut GameData) -> Vec<Wanderer> {
    let mut known = BTreeSet::new();
    let mut wanderers = Vec::new();
    for row in seed.table("seed-data/wanderers.csv", "npc") {
        let wanderer = Wanderer::read(&row, data);
        let name = data.monsters.name(wanderer.npc).to_owned();
        row.require_new(known.insert(wanderer.npc), "npc", &name);
        if wanderer.stops.len() < 2 && seed.is_clean() {
            let problem = format!("{name} is in fewer than two `spawns` of the maps, and so cannot wander");
            data.warnings
                .push(row.origin("npc").finding(problem, "add a spawn for each stop, or remove the row"));
        }
        wanderers.push(wanderer);
    }
    wanderers
}

/// Puts each NPC at the stop where it should be now, and takes it away from the others.
fn place(world: &mut World, wanderers: &[Wanderer]) {
    for wanderer in wanderers {
        let current = wanderer.stop_at(world.calendar().instant());
        for (index, (map, spawn)) in wanderer.stops.iter().enumerate() {
            world.set_npc_present(*map, *spawn, current == Some(index));
        }
    }
}

/// Answers `/merchants`.
fn report(world: &mut World, player: PlayerId, wanderers: &[Wanderer]) {
    place(world, wanderers);
    let mut lines = Vec::new();
    for wanderer in wanderers {
        if let Some(stop) = wanderer.stop_at(world.calendar().instant()) {
            let (map, spawn) = wanderer.stops[stop];
            lines.push(text!(
                "invasions.merchant_at",
                npc = wanderer.npc,
                map = map,
                tile = spawn.area.centre()
            ));
        }
    }
    if lines.is_empty() {
        lines.push(text!("invasions.no_merchants"));
    }
    for line in lines {
        world.tell(player, line);
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let wanderers = registry.seed_data(load);
    let place_all = move |world: &mut World| {
        let wanderers = world.data().plugin(wanderers);
        place(world, &wanderers);
    };
    registry.every(GLANCE, place_all);
    registry.on_event(move |world, event| {
        if matches!(event, Event::Started | Event::Reloaded) {
            place_all(world);
        }
    });
    registry.command(Command::new("merchants", text!("invasions.help_merchants")), move |world, player, _| {
        let wanderers = world.data().plugin(wanderers);
        report(world, player, &wanderers);
        Ok(())
    })
}
