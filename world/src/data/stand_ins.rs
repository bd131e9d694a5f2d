//! NPCs that a plugin places itself, so that they are gone when it is switched off.

use devias_protocol::{Direction, MapId, MonsterKind, Tile};

use crate::data::GameData;
use crate::data::maps::Spawn;
use crate::seed::Record;

/// One of the client's NPCs in a part of its own. Others of its kind stay what they are.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct StandIn {
    /// What it looks like.
    pub kind: MonsterKind,
    /// It stands on the shared instance.
    pub map: MapId,
    /// Where it stands.
    pub tile: Tile,
    /// Which way it looks.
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

    pub(crate) fn post(self) -> Spawn {
        Spawn { monster: self.kind, area: self.tile.around(0), count: 1, facing: Some(self.facing) }
    }
}
