//! The way that the monsters take on each map, from `paths.csv`.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_world::GameData;
use devias_world::monsters::March;
use devias_world::protocol::{GaugePosition, MapId, Rect, Tile};
use devias_world::seed::Seed;

pub(crate) const FILE: &str = "seed-data/doppelganger/paths.csv";

/// One map's corridor, as an area and a waypoint for each position of the client's gauge.
#[derive(Clone, Default)]
pub(crate) struct Corridor {
    pub areas: Vec<Rect>,
    pub waypoints: Arc<[Tile]>,
}

impl Corridor {
    /// Returns whether the corridor has an area for every position of the gauge.
    pub fn is_complete(&self) -> bool {
        self.areas.len() == usize::from(GaugePosition::CIRCLE.0) + 1
    }

    /// Returns the position of the first area that contains the tile, or else of the nearest area.
    pub fn position(&self, tile: Tile) -> GaugePosition {
        GaugePosition(
            (0..).zip(&self.areas).min_by_key(|(_, area)| area.distance(tile)).map_or(0, |(at, _)| at),
        )
    }

    /// Returns the area of a position. Panics if the corridor lacks that position.
    pub fn area(&self, position: GaugePosition) -> Rect {
        self.areas[usize::from(position.0)]
    }
}

/// The corridor of each map.
pub(crate) type Corridors = BTreeMap<MapId, Corridor>;

/// Reads `paths.csv`. Mistakes are reported to `seed`.
pub(crate) fn load(seed: &Seed, data: &GameData) -> Corridors {
    let rows = seed.tables(FILE, "position").into_iter();
    let mut rows: Vec<_> =
        rows.map(|row| (row.get_as("position", 0..=GaugePosition::CIRCLE.0), row)).collect();
    rows.sort_by_key(|(position, _)| *position);
    let mut ways: BTreeMap<MapId, (Vec<Rect>, Vec<Tile>)> = BTreeMap::new();
    for (position, row) in rows {
        let (areas, waypoints) = ways.entry(row.get_as("map", &data.maps)).or_default();
        let area: Rect = row.get("area");
        let waypoint = Tile::new(row.get("x"), row.get("y"));
        let is_next = usize::from(position) == areas.len();
        row.require(is_next, "position", "a map's positions must count from 0 to 22", "give each once");
        row.require(area.contains(waypoint), "x", "the waypoint is outside its area", "move it inside");
        let is_near = waypoints.last().is_none_or(|last| last.distance(waypoint) <= March::LONGEST_LEG);
        row.require(
            is_near || !is_next,
            "x",
            "the waypoint is over 10 tiles from the one before",
            "move it closer",
        );
        areas.push(area);
        waypoints.push(waypoint);
    }
    ways.into_iter()
        .map(|(map, (areas, waypoints))| (map, Corridor { areas, waypoints: waypoints.into() }))
        .collect()
}
