//! The files of `maps/`, and the warp list.

use std::collections::BTreeMap;

use devias_protocol::{Direction, GateId, ItemKind, MapId, MonsterKind, Rect, Zen};

use super::terrain::Terrain;
use crate::data::items::Items;
use crate::data::monsters::Monsters;
use crate::data::stats::{Stat, Stats};
use crate::seed::{Complaint, Field, NameIndex, Origin, Parser, Record, Seed};

/// A file of `maps/`.
#[derive(Debug)]
#[non_exhaustive]
pub struct MapDefinition {
    /// The client's number.
    pub id: MapId,
    /// As admins and commands name it.
    pub name: String,
    /// The N of the client's `WorldN` folder, which some maps share.
    pub terrain_file: u16,
    /// Shared by all its instances.
    pub terrain: Terrain,
    /// Otherwise it is open ground.
    pub has_imported_terrain: bool,
    /// Where its dead return.
    pub respawn_gate: GateId,
    /// Whoever logs in here is sent to `respawn_gate`.
    pub event_only: bool,
    /// Players cannot fight each other here.
    pub peaceful: bool,
    /// A stat that visitors must have, such as `can_fly`.
    pub needs: Option<Stat>,
    /// What visitors must not wear.
    pub forbids: Vec<ItemKind>,
    /// Whether players swim here, at the speed that their gloves give.
    pub underwater: bool,
    /// The names in `forbids`, until the items have been read.
    forbidden_names: Vec<String>,
    forbids_origin: Origin,
    /// The ways out.
    pub gates: Vec<Gate>,
    /// Who stands on its shared instance, with plugins' stand-ins.
    pub spawns: Vec<Spawn>,
    /// For the first of `spawns`, which are the file's own.
    pub(crate) spawn_origins: Vec<Origin>,
    pub(crate) arrival_origins: Vec<(Rect, Origin)>,
}

/// An area that gates and warps lead to.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Arrival {
    /// Which it is on.
    pub map: MapId,
    /// Players land on any walkable tile of it.
    pub area: Rect,
    /// On landing.
    pub facing: Direction,
}

/// An area that takes whoever steps on it elsewhere. The client has the same table, so numbers must match it.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Gate {
    /// The client's number.
    pub id: GateId,
    /// What players step on.
    pub area: Rect,
    /// An arrival.
    pub to: GateId,
    /// The least, before a class's discount.
    pub level: u16,
}

/// So many monsters of one kind, each somewhere in an area.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spawn {
    /// Or an NPC.
    pub monster: MonsterKind,
    /// Each starts on a tile of it that is outside towns, if it has any.
    pub area: Rect,
    /// How many are alive at once.
    pub count: u16,
    /// Any, if left out.
    pub facing: Option<Direction>,
}

impl Spawn {
    /// Facing any way.
    pub fn new(monster: MonsterKind, area: Rect, count: u16) -> Spawn {
        Spawn { monster, area, count, facing: None }
    }
}

/// An entry of the client's move list.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Warp {
    /// For admins. The client shows its own.
    pub name: String,
    /// An arrival.
    pub to: GateId,
    /// The least, before a class's discount.
    pub level: u16,
    /// For each use.
    pub fee: Zen,
}

/// Found by name or number.
#[derive(Debug)]
pub struct Maps {
    by_id: BTreeMap<MapId, MapDefinition>,
    names: NameIndex<MapId>,
    arrivals: BTreeMap<GateId, Arrival>,
    /// By the client's index.
    pub warps: BTreeMap<u16, Warp>,
    /// Their indices, for `/move`.
    pub(crate) warp_names: NameIndex<u16>,
}

impl Maps {
    /// Half of a map's wire ids, which leaves room for corpses and game masters' creations.
    const MOST_MONSTERS: usize = 8000;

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
        maps
    }

    /// Items need classes, and classes need maps, so the items that maps name are looked up afterwards.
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

    /// Unless the map has the very same.
    pub(crate) fn add_spawn(&mut self, map: MapId, spawn: Spawn) {
        if let Some(map) = self.by_id.get_mut(&map).filter(|map| !map.spawns.contains(&spawn)) {
            map.spawns.push(spawn);
        }
    }

    /// `None` if the data has no such map.
    pub fn get(&self, id: MapId) -> Option<&MapDefinition> {
        self.by_id.get(&id)
    }

    /// By number.
    pub fn iter(&self) -> impl Iterator<Item = &MapDefinition> {
        self.by_id.values()
    }

    pub(crate) fn has_arrival(&self, id: GateId) -> bool {
        self.arrivals.contains_key(&id)
    }

    /// Every gate id that came through [`arrivals`](Self::arrivals) has one.
    pub fn arrival(&self, id: GateId) -> Arrival {
        self.arrivals.get(&id).copied().unwrap_or_default()
    }

    /// The lowest level at which a warp or another map's gate leads here. `None` if none does.
    pub fn entry_level(&self, map: MapId) -> Option<u16> {
        let others = self.iter().filter(|other| other.id != map);
        let gates = others.flat_map(|other| &other.gates).map(|gate| (gate.to, gate.level));
        let ways = gates.chain(self.warps.values().map(|warp| (warp.to, warp.level)));
        ways.filter(|(to, _)| self.arrival(*to).map == map).map(|(_, level)| level).min()
    }

    /// Players who are put out somewhere must not end up on an event's map.
    pub(crate) fn require_way_home(&self, record: &Record, key: &str, gate: GateId) {
        let stranded = self.get(self.arrival(gate).map).is_some_and(|map| map.event_only);
        record.require(
            !stranded,
            key,
            format!("gate {} is on a map that is only for events", gate.0),
            "choose a town's",
        );
    }

    /// Reads the number of an arrival.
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
