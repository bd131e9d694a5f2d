//! A fortress map's zones and gates, from `zones.csv` and `gates.csv`.

use std::collections::BTreeMap;

use devias_world::GameData;
use devias_world::maps::area_behind;
use devias_world::protocol::{Direction, GateId, MapId, MonsterKind, Rect, Tile};
use devias_world::seed::{Record, Seed};

/// The zones of one map, in the order in which they are fought.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Layout {
    pub zones: Vec<Zone>,
}

/// One part of a fortress map, with a fight of its own.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Zone {
    /// The zone's area. Nobody walks outside the zones' areas, with or without terrain.
    pub bounds: Rect,
    /// The map's gate that leads to the next zone, if there is one.
    pub portal: Option<GateId>,
    /// The gates to break, in the order in which players reach them.
    pub gates: Vec<ZoneGate>,
}

/// A monster that keeps a barrier shut while it stands.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct ZoneGate {
    pub monster: MonsterKind,
    pub tile: Tile,
    pub facing: Direction,
    pub barrier: Rect,
    pub opens: GateOpens,
    /// The part of the zone that is closed until this gate and those before it are down.
    pub closes: Option<Rect>,
}

/// From when a gate can be broken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum GateOpens {
    #[default]
    InFight,
    WhenCleared,
}

impl Zone {
    /// Works out what each gate closes, for players who arrive on this tile.
    fn divide(&mut self, arrival: Tile) {
        let mut behind_previous = self.bounds;
        for gate in &mut self.gates {
            // A gate faces those who come to break it.
            let mut outwards =
                std::iter::successors(Some(gate.barrier.centre()), |tile| tile.step(gate.facing));
            let Some(front) = outwards.find(|tile| !gate.barrier.contains(*tile)) else { continue };
            // Where the way turns back, the arrival is behind this gate too. But it is never also behind the previous
            // gate.
            let parts = [self.bounds, behind_previous].map(|within| area_behind(gate.barrier, front, within));
            gate.closes = parts.into_iter().flatten().find(|part| !part.contains(arrival));
            behind_previous = parts[0].unwrap_or(self.bounds);
        }
    }
}

impl Layout {
    /// Divides each zone at its gates, for a game that begins at this gate of the map.
    pub(super) fn divide(&mut self, data: &GameData, map: MapId, first_arrival: GateId) {
        let portals = data.maps.get(map).map_or(&[][..], |map| &map.gates);
        let mut arrival = Some(first_arrival);
        for zone in &mut self.zones {
            if let Some(gate) = arrival {
                zone.divide(data.maps.arrival(gate).area.centre());
            }
            arrival = portals.iter().find(|portal| Some(portal.id) == zone.portal).map(|portal| portal.to);
        }
    }

    /// Returns the index of the zone that a tile is in, if any.
    pub fn zone_at(&self, tile: Tile) -> Option<usize> {
        self.zones.iter().position(|zone| zone.bounds.contains(tile))
    }
}

/// Reads the column `zone`, which counts from 1, and returns it as an index from 0.
pub(super) fn read_zone(row: &Record) -> usize {
    // The client has no heading for a fifth zone.
    usize::from(row.get_as("zone", 1..=4u8).saturating_sub(1))
}

/// Reads the columns `x` and `y`.
pub(super) fn read_tile(row: &Record) -> Tile {
    Tile::new(row.get("x"), row.get("y"))
}

/// Reads each map's layout from `zones.csv` and `gates.csv`. Mistakes are reported to `seed`.
pub(super) fn load(seed: &Seed, data: &GameData) -> BTreeMap<MapId, Layout> {
    let mut layouts: BTreeMap<MapId, Layout> = BTreeMap::new();
    let mut rows: Vec<_> = seed
        .table("seed-data/gaion/zones.csv", "zone")
        .into_iter()
        .map(|row| (read_zone(&row), row))
        .collect();
    rows.sort_by_key(|(zone, _)| *zone);
    for (index, row) in rows {
        let map = row.get_as("map", &data.maps);
        let zone = Zone {
            bounds: row.get("bounds"),
            portal: row.optional("portal_gate").map(GateId),
            gates: Vec::new(),
        };
        let zones = &mut layouts.entry(map).or_default().zones;
        row.require(index == zones.len(), "zone", "a map's zones must count up from 1", "renumber them");
        let gates = data.maps.get(map).map_or(&[][..], |map| &map.gates);
        let gate = |portal: Option<GateId>| gates.iter().find(|gate| Some(gate.id) == portal);
        let is_inside = zone.portal.is_none()
            || gate(zone.portal).is_some_and(|gate| zone.bounds.contains(gate.area.centre()));
        row.require(
            is_inside,
            "portal_gate",
            "the map has no such gate inside this zone",
            "see `gates` in its file",
        );
        let leads_here = |before: &Zone| {
            let arrival = gate(before.portal).map(|gate| data.maps.arrival(gate.to));
            arrival.is_some_and(|arrival| arrival.map == map && zone.bounds.contains(arrival.area.centre()))
        };
        row.require(
            zones.last().is_none_or(leads_here),
            "bounds",
            "the zone before has no portal into this one",
            "give it one",
        );
        zones.push(zone);
    }
    for row in seed.table("seed-data/gaion/gates.csv", "zone") {
        let gate = ZoneGate {
            monster: row.get_as("monster", &data.monsters),
            tile: read_tile(&row),
            facing: row.get("facing"),
            barrier: row.get("barrier"),
            closes: None,
            opens: row.get_as(
                "opens",
                [(GateOpens::InFight, "in_fight"), (GateOpens::WhenCleared, "when_cleared")],
            ),
        };
        let breakable =
            data.monsters.get(gate.monster).is_some_and(|monster| monster.behaviour.can_be_attacked());
        row.require(
            breakable,
            "monster",
            "this gate could never be broken",
            "use a structure of monsters.csv",
        );
        let map = row.get_as("map", &data.maps);
        let index = read_zone(&row);
        let zone = layouts
            .get_mut(&map)
            .and_then(|layout| layout.zones.get_mut(index))
            .filter(|zone| zone.bounds.contains(gate.tile));
        row.require(zone.is_some(), "zone", "the gate is not inside that zone", "see zones.csv");
        let Some(zone) = zone else { continue };
        let keeps_guards_safe = zone.gates.is_empty() && gate.opens == GateOpens::WhenCleared;
        row.require(
            !keeps_guards_safe,
            "opens",
            "the guards stand behind a zone's first gate",
            "open it in_fight",
        );
        zone.gates.push(gate);
    }
    layouts
}
