//! What loads without a mistake but is wired to nothing. A server runs in spite of it, and `devias check` fails.

mod ground;
mod npcs;
mod odds;
mod supply;

use std::collections::BTreeSet;

use devias_protocol::{MapId, MonsterKind};
pub use supply::{Need, Supply};

use crate::seed::Finding;
use crate::{Game, GameData};

impl Game {
    /// Everything that would leave players stuck, by file and line: items without a source, windows without a handler
    /// or an NPC, areas without ground or a way out, odds above 100%, and whatever plugins' own checks find.
    pub fn gaps(&self) -> Vec<Finding> {
        let (data, mut found) = (&*self.data, BTreeSet::new());
        found.extend(supply::unmet(data));
        found.extend(npcs::unwired(data, &self.registry));
        found.extend(ground::blocked(data));
        found.extend(odds::impossible(data));
        found.extend(odds::out_of_reach(data));
        found.extend(self.registry.checks.iter().flat_map(|check| check(data)));
        found.into_iter().collect()
    }
}

impl GameData {
    /// The monsters and NPCs that stand on some map, with their levels.
    pub(crate) fn population(&self) -> BTreeSet<(MapId, MonsterKind, u16)> {
        let spawns = self.maps.iter().flat_map(|map| map.spawns.iter().map(|spawn| (map.id, spawn)));
        let present = spawns.filter(|(_, spawn)| spawn.count > 0);
        present
            .filter_map(|(map, spawn)| {
                Some((map, spawn.monster, self.monsters.get(spawn.monster)?.figures.level))
            })
            .collect()
    }

    /// Whether one of this kind stands on any map.
    pub fn is_spawned(&self, kind: MonsterKind) -> bool {
        self.maps.iter().flat_map(|map| &map.spawns).any(|spawn| spawn.monster == kind && spawn.count > 0)
    }
}
