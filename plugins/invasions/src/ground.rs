//! The tiles on which invaders may appear.

use std::collections::BTreeMap;

use devias_world::GameData;
use devias_world::maps::MapDefinition;
use devias_world::monsters::Behaviour;
use devias_world::protocol::{Direction, MapId, Rect, TerrainFlags, Tile};
use devias_world::seed::Finding;

use crate::rules::Rules;

/// A set of a map's tiles.
struct Tiles(Vec<bool>);

impl Tiles {
    fn none() -> Tiles {
        Tiles(vec![false; 256 * 256])
    }

    /// Adds a tile, and returns whether it is new.
    fn insert(&mut self, tile: Tile) -> bool {
        !std::mem::replace(&mut self.0[usize::from(tile.y) * 256 + usize::from(tile.x)], true)
    }
}

/// Works out the ground of each map once, however many groups go there.
pub(crate) struct Grounds<'d> {
    data: &'d GameData,
    known: BTreeMap<MapId, Vec<Tile>>,
}

impl<'d> Grounds<'d> {
    pub fn new(data: &'d GameData) -> Grounds<'d> {
        Grounds { data, known: BTreeMap::new() }
    }

    /// Returns the tiles outside towns where players can meet a monster, within the area if there is one.
    pub fn tiles(&mut self, id: MapId, area: Option<Rect>) -> Vec<Tile> {
        let data = self.data;
        let Some(map) = data.maps.get(id) else { return Vec::new() };
        if let Some(area) = area.filter(|_| !map.has_imported_terrain) {
            return area.tiles().filter(|tile| is_wild(map, *tile)).collect();
        }
        let ground = self.known.entry(id).or_insert_with(|| {
            let mut tiles =
                if map.has_imported_terrain { reachable(data, map) } else { hunting_grounds(data, map) };
            tiles.retain(|tile| is_wild(map, *tile));
            tiles
        });
        match area {
            Some(area) => ground.iter().copied().filter(|tile| area.contains(*tile)).collect(),
            None => ground.clone(),
        }
    }
}

/// Returns whether a tile is walkable and outside towns.
pub(crate) fn is_wild(map: &MapDefinition, tile: Tile) -> bool {
    let flags = map.terrain.at(tile);
    flags.is_walkable() && !flags.contains(TerrainFlags::SAFE)
}

/// Returns the tiles that players can walk to from the map's arrivals. Terrain also has walkable tiles behind walls.
fn reachable(data: &GameData, map: &MapDefinition) -> Vec<Tile> {
    let mut seen = Tiles::none();
    let mut is_new_ground = |tile: &Tile| seen.insert(*tile) && map.terrain.at(*tile).is_walkable();
    let mut tiles = Vec::new();
    for arrival in data.maps.arrivals_on(map.id) {
        tiles.extend(arrival.area.tiles().filter(&mut is_new_ground));
    }
    let mut next = 0;
    while let Some(tile) = tiles.get(next).copied() {
        tiles.extend(Direction::ALL.into_iter().filter_map(|way| tile.step(way)).filter(&mut is_new_ground));
        next += 1;
    }
    tiles
}

/// Returns the tiles where the map's own monsters appear, or all tiles if it has none.
///
/// Without terrain the server does not know the client's walls, and these areas are the best guess at open country.
fn hunting_grounds(data: &GameData, map: &MapDefinition) -> Vec<Tile> {
    let mut seen = Tiles::none();
    let mut tiles = Vec::new();
    for spawn in &map.spawns {
        if data.monsters.get(spawn.monster).is_some_and(|kind| kind.behaviour == Behaviour::Monster) {
            tiles.extend(spawn.area.tiles().filter(|tile| seen.insert(*tile)));
        }
    }
    if tiles.is_empty() {
        tiles.extend(Rect::new(Tile::new(0, 0), Tile::new(255, 255)).tiles());
    }
    tiles
}

/// Names the invaders that would find no tile on one of their maps.
pub(crate) fn check(data: &GameData) -> Vec<Finding> {
    let mut grounds = Grounds::new(data);
    let mut found = Vec::new();
    for (_, rules) in data.mini_games_of::<Rules>() {
        for group in &rules.groups {
            for map in rules.maps_for(group).iter().filter_map(|id| data.maps.get(*id)) {
                if grounds.tiles(map.id, group.area).is_empty() {
                    let monster = data.monsters.name(group.monster);
                    let problem =
                        format!("{} has no tile outside towns where players could meet {monster}", map.name);
                    found.push(group.origin.finding(problem, "change its `area` or its `maps`"));
                }
            }
        }
    }
    found
}
