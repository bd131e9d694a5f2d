//! NPCs that a plugin places itself, so that they are gone when it is switched off.

use devias_protocol::{Direction, MapId, MonsterKind, Tile};

use crate::data::GameData;
use crate::data::maps::Spawn;
use crate::seed::Record;

/// One of the client's NPCs that plays a plugin's role in one place. Other NPCs of its kind stay what they are.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct StandIn {
    /// The kind of NPC that it looks like.
    pub kind: MonsterKind,
    /// The map on whose shared instance it stands.
    pub map: MapId,
    /// The tile that it stands on.
    pub tile: Tile,
    /// The direction that it faces.
    pub facing: Direction,
}

impl StandIn {
    /// Reads the keys `npc`, `map`, `at` and `facing`.
    pub fn read(record: &Record, data: &GameData) -> StandIn {
        StandIn {
            kind: record.get_as("npc", data.monsters.npcs()),
            map: record.get_as("map", &data.maps),
            tile: record.get("at"),
            facing: record.or_default("facing"),
        }
    }

    /// Returns the spawn that puts the stand-in on its map.
    pub(crate) fn post(self) -> Spawn {
        Spawn { monster: self.kind, area: self.tile.around(0), count: 1, facing: Some(self.facing) }
    }
}
