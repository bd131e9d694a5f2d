//! A fortress map's zones and gates, from `zones.csv` and `gates.csv`.

use std::collections::BTreeMap;

use devias_world::GameData;
use devias_world::protocol::{Direction, GateId, MapId, MonsterKind, Rect, Tile};
use devias_world::seed::{Record, Seed};

/// The zones of one map, in the order in which they are fought.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Layout {
    pub zones: Vec<Zone>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Zone {
    /// Nobody walks outside these, with or without terrain.
    pub bounds: Rect,
    /// The way to the next zone.
    pub portal: Option<GateId>,
    /// In walking order.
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
}

/// From when a gate can be broken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum GateOpens {
    #[default]
    InFight,
    WhenCleared,
}

impl Layout {
    pub fn zone_at(&self, tile: Tile) -> Option<usize> {
        self.zones.iter().position(|zone| zone.bounds.contains(tile))
    }
}

/// The column `zone`, which counts from 1, as an index.
pub(super) fn read_zone(row: &Record) -> usize {
    // The client has no heading for a fifth.
    usize::from(row.get_as("zone", 1..=4u8).saturating_sub(1))
}

pub(super) fn read_tile(row: &Record) -> Tile {
    Tile::new(row.get("x"), row.get("y"))
}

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
        let (map, index) = (row.get_as("map", &data.maps), read_zone(&row));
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
