//! The files of `maps/`, and the warp list.

use std::collections::BTreeMap;

use devias_protocol::{Direction, GateId, ItemKind, MapId, MonsterKind, Rect, Zen};

use super::terrain::Terrain;
use crate::data::items::Items;
use crate::data::monsters::Monsters;
use crate::data::stats::{Stat, Stats};
use crate::seed::{Complaint, Field, NameIndex, Origin, Parser, Record, Seed};

/// One map, as a file of `maps/` describes it.
#[derive(Debug)]
#[non_exhaustive]
pub struct MapDefinition {
    /// The client's number for the map.
    pub id: MapId,
    /// The name by which admins and commands know the map.
    pub name: String,
    /// The N of the client's `WorldN` folder, which some maps share.
    pub terrain_file: u16,
    /// The map's terrain, which all its instances share.
    pub terrain: Terrain,
    /// Whether a terrain file was imported. Without one, the map is open ground.
    pub has_imported_terrain: bool,
    /// The arrival at which players respawn who die on this map.
    pub respawn_gate: GateId,
    /// Whether the map is only for events. A character who logs in here is sent to `respawn_gate`.
    pub event_only: bool,
    /// Whether fights between players are forbidden here.
    pub peaceful: bool,
    /// Whether everyone is alone here: nobody forms a party, summons a monster or helps another with a skill.
    pub solitary: bool,
    /// A stat that visitors must have, such as `can_fly`.
    pub needs: Option<Stat>,
    /// The items that visitors must not wear.
    pub forbids: Vec<ItemKind>,
    /// Whether players swim here, at the speed that their gloves give.
    pub underwater: bool,
    /// The names in `forbids`, until the items have been read.
    forbidden_names: Vec<String>,
    forbids_origin: Origin,
    /// The gates that lead away from here.
    pub gates: Vec<Gate>,
    /// The monsters and NPCs of the map's shared instance, including plugins' stand-ins.
    pub spawns: Vec<Spawn>,
    /// Where the file's own spawns are written. Those come first in `spawns`.
    pub(crate) spawn_origins: Vec<Origin>,
    pub(crate) arrival_origins: Vec<(Rect, Origin)>,
}

/// An area that gates and warps lead to.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Arrival {
    /// The map that the area is on.
    pub map: MapId,
    /// The area. Players land on any walkable tile of it.
    pub area: Rect,
    /// The direction that players face when they land.
    pub facing: Direction,
}

/// An area that takes whoever steps on it elsewhere. The client has the same table, so numbers must match it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Gate {
    /// The client's number for the gate.
    pub id: GateId,
    /// The area that players step on.
    pub area: Rect,
    /// The arrival that the gate leads to.
    pub to: GateId,
    /// The lowest level that may pass, before a class's discount.
    pub level: u16,
}

/// A number of monsters of one kind, each somewhere in an area.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawn {
    /// The kind of monster or NPC.
    pub monster: MonsterKind,
    /// The area in which they appear. Each starts on a tile outside towns, if the area has one.
    pub area: Rect,
    /// How many are alive at once.
    pub count: u16,
    /// The direction that they face, or `None` for a random one.
    pub facing: Option<Direction>,
}

impl Spawn {
    /// Creates a spawn whose monsters face in random directions.
    pub fn new(monster: MonsterKind, area: Rect, count: u16) -> Spawn {
        Spawn { monster, area, count, facing: None }
    }
}

/// An entry of the client's move list.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Warp {
    /// The name that admins and `/move` use. The client shows a name of its own.
    pub name: String,
    /// The arrival that the warp leads to.
    pub to: GateId,
    /// The lowest level that may use the warp, before a class's discount.
    pub level: u16,
    /// The Zen that each use costs.
    pub fee: Zen,
}

/// All maps, arrivals and warps. As a parser, it finds a map by its name or number.
#[derive(Debug)]
pub struct Maps {
    by_id: BTreeMap<MapId, MapDefinition>,
    names: NameIndex<MapId>,
    arrivals: BTreeMap<GateId, Arrival>,
    /// The entries of the move list, by the client's index.
    pub warps: BTreeMap<u16, Warp>,
    /// The index of each warp by its name, for `/move`.
    pub(crate) warp_names: NameIndex<u16>,
    /// For an index at which some clients list a warp, the index that it has in `warps`.
    other_warp_indexes: BTreeMap<u16, u16>,
    /// The maps to which plugins take players.
    pub(crate) other_ways: Vec<MapId>,
}

impl Maps {
    /// The most monsters in a map's spawns. It is about half of a map's wire ids, which leaves room for corpses and
    /// game masters' creations.
    const MOST_MONSTERS: usize = 8000;

    /// Reads the files of `maps/` and `warps.csv`. Mistakes are reported to `seed`.
    pub(crate) fn load(
        seed: &Seed,
        monsters: &Monsters,
        stats: &Stats,
        terrain: &BTreeMap<MapId, Terrain>,
    ) -> Maps {
        let mut maps = Maps {
            by_id: BTreeMap::new(),
            names: NameIndex::new("map", "the maps folder"),
            arrivals: BTreeMap::new(),
            warps: BTreeMap::new(),
            warp_names: NameIndex::new("place", "the move list (M)"),
            other_warp_indexes: BTreeMap::new(),
            other_ways: Vec::new(),
        };
        let files: Vec<Record> = seed.documents_in("maps").iter().map(|path| seed.document(path)).collect();
        // Gates lead to other files' arrivals, so those come first.
        let mut origins: BTreeMap<MapId, Vec<_>> = BTreeMap::new();
        for file in &files {
            let map = MapId(file.get("number"));
            for entry in file.sections("arrivals") {
                let id = entry.get("gate");
                let arrival = Arrival { map, area: entry.get("area"), facing: entry.or_default("facing") };
                origins.entry(map).or_default().push((arrival.area, entry.origin("area")));
                entry.require_new(
                    maps.arrivals.insert(GateId(id), arrival).is_none(),
                    "gate",
                    format!("gate {id}"),
                );
            }
        }
        for file in &files {
            let mut map = maps.read_map(file, monsters, stats, terrain);
            let id = map.id;
            map.arrival_origins = origins.remove(&id).unwrap_or_default();
            maps.names.add(&map.name, id);
            maps.names.add_former(file.replaced("name"), id);
            file.require_new(maps.by_id.insert(id, map).is_none(), "number", format!("map {}", id.0));
        }
        for file in &files {
            maps.require_way_home(file, "respawn_gate", file.get_as("respawn_gate", maps.arrivals()));
        }
        for row in seed.table("seed-data/warps.csv", "index") {
            let to = row.get_as("gate", maps.arrivals());
            let index = row.get("index");
            let warp = Warp {
                name: row.get("name"),
                to,
                level: row.or_default("level"),
                fee: row.or_default("fee"),
            };
            maps.warp_names.add(&warp.name, index);
            row.require_new(maps.warps.insert(index, warp).is_none(), "index", format!("warp {index}"));
        }
        for (other, own) in seed.aliases("seed-data/warps.csv").keys {
            maps.other_warp_indexes.extend(other.parse::<u16>().ok().zip(own.parse::<u16>().ok()));
        }
        maps
    }

    /// Returns the warp that a client means by this index of its move list.
    pub(crate) fn warp(&self, index: u16) -> Option<&Warp> {
        self.warps.get(&index).or_else(|| self.warps.get(self.other_warp_indexes.get(&index)?))
    }

    /// Looks up the items that maps forbid. This is a separate step because items need classes, and classes need maps.
    pub(crate) fn find_forbidden_items(&mut self, seed: &Seed, items: &Items) {
        for map in self.by_id.values_mut() {
            for name in std::mem::take(&mut map.forbidden_names) {
                match items.parse(&name) {
                    Ok(kind) => map.forbids.push(kind),
                    Err(complaint) => {
                        let place = map.forbids_origin.finding(String::new(), "");
                        seed.complain(&place.file, place.line, complaint);
                    }
                }
            }
        }
    }

    fn read_map(
        &self,
        file: &Record,
        monsters: &Monsters,
        stats: &Stats,
        terrain: &BTreeMap<MapId, Terrain>,
    ) -> MapDefinition {
        let id = MapId(file.get("number"));
        let gate = |entry: &Record| Gate {
            id: GateId(entry.get("gate")),
            area: entry.get("area"),
            to: entry.get_as("to", self.arrivals()),
            level: entry.or_default("level"),
        };
        let spawn = |entry: &Record| Spawn {
            monster: entry.get_as("monster", monsters),
            area: entry.get("area"),
            count: entry.optional("count").unwrap_or(1),
            facing: entry.optional("facing"),
        };
        let (spawns, spawn_origins): (Vec<Spawn>, _) =
            file.sections("spawns").iter().map(|entry| (spawn(entry), entry.origin("area"))).unzip();
        let count: usize = spawns.iter().map(|spawn| usize::from(spawn.count)).sum();
        file.require(
            count <= Self::MOST_MONSTERS,
            "spawns",
            format!("the map has {count} monsters"),
            "keep it to 8000",
        );
        let safe_zones: Vec<Rect> = file.list("safe_zones");
        MapDefinition {
            id,
            name: file.get("name"),
            terrain_file: file.optional("terrain").unwrap_or(u16::from(id.0) + 1),
            terrain: terrain.get(&id).cloned().unwrap_or_else(|| Terrain::open_ground(&safe_zones)),
            has_imported_terrain: terrain.contains_key(&id),
            respawn_gate: file.get_as("respawn_gate", self.arrivals()),
            event_only: file.or_default("event_only"),
            peaceful: file.or_default("peaceful"),
            solitary: file.or_default("solitary"),
            needs: file.optional_as("needs", stats),
            forbids: Vec::new(),
            forbidden_names: file.list("forbids"),
            forbids_origin: file.origin("forbids"),
            underwater: file.or_default("underwater"),
            gates: file.sections("gates").iter().map(gate).collect(),
            spawns,
            spawn_origins,
            arrival_origins: Vec::new(),
        }
    }

    /// Adds a spawn to a map, unless the map has an identical one.
    pub(crate) fn add_spawn(&mut self, map: MapId, spawn: Spawn) {
        if let Some(map) = self.by_id.get_mut(&map).filter(|map| !map.spawns.contains(&spawn)) {
            map.spawns.push(spawn);
        }
    }

    /// Notes that a plugin takes players to this map, so that `devias check` and `devias drops` count what stands there.
    /// A kind of mini-game says so with [`leads_to`](crate::mini_games::MiniGameRules::leads_to).
    pub fn add_way_to(&mut self, map: MapId) {
        self.other_ways.push(map);
    }

    /// Returns a map, or `None` if the data has no such map.
    pub fn get(&self, id: MapId) -> Option<&MapDefinition> {
        self.by_id.get(&id)
    }

    /// Returns all maps, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = &MapDefinition> {
        self.by_id.values()
    }

    /// Returns whether any map has an arrival with this number.
    pub(crate) fn has_arrival(&self, id: GateId) -> bool {
        self.arrivals.contains_key(&id)
    }

    /// Returns the arrival with this number. Every id that was read through [`arrivals`](Self::arrivals) has one, and
    /// any other id gives a default.
    pub fn arrival(&self, id: GateId) -> Arrival {
        self.arrivals.get(&id).copied().unwrap_or_default()
    }

    /// Returns all arrivals on one map.
    pub fn arrivals_on(&self, map: MapId) -> impl Iterator<Item = Arrival> {
        self.arrivals.values().copied().filter(move |arrival| arrival.map == map)
    }

    /// Returns the lowest level at which a warp or another map's gate leads to this map, or `None` if none does.
    pub fn entry_level(&self, map: MapId) -> Option<u16> {
        let others = self.iter().filter(|other| other.id != map);
        let gates = others.flat_map(|other| &other.gates).map(|gate| (gate.to, gate.level));
        let ways = gates.chain(self.warps.values().map(|warp| (warp.to, warp.level)));
        ways.filter(|(to, _)| self.arrival(*to).map == map).map(|(_, level)| level).min()
    }

    /// Reports a mistake at this key if the gate is on an event's map. Players who are sent out of somewhere must not
    /// end up on one.
    pub fn require_way_home(&self, record: &Record, key: &str, gate: GateId) {
        let stranded = self.get(self.arrival(gate).map).is_some_and(|map| map.event_only);
        record.require(
            !stranded,
            key,
            format!("gate {} is on a map that is only for events", gate.0),
            "choose a town's",
        );
    }

    /// Returns a parser that reads the number of an arrival, and refuses one that no map has.
    pub fn arrivals(&self) -> impl Parser<Value = GateId> {
        Arrivals(&self.arrivals)
    }
}

struct Arrivals<'a>(&'a BTreeMap<GateId, Arrival>);

impl Parser for Arrivals<'_> {
    type Value = GateId;

    fn parse(&self, text: &str) -> Result<GateId, Complaint> {
        let unknown =
            || Complaint::unknown("arrival gate", text, [].into_iter(), "see `arrivals` in the map files");
        Some(GateId(<u16 as Field>::parse(text)?)).filter(|id| self.0.contains_key(id)).ok_or_else(unknown)
    }
}

impl Parser for Maps {
    type Value = MapId;

    fn parse(&self, text: &str) -> Result<MapId, Complaint> {
        self.names.by_number_or_name(
            text,
            text.parse().ok().map(|number| self.get(MapId(number)).map(|map| map.id)),
        )
    }
}
