//! What loads without a mistake but is wired to nothing. A server runs in spite of it, and `devias check` fails.

mod factors;
mod ground;
mod levels;
mod monsters;
mod npcs;
mod odds;
mod supply;

pub(crate) use factors::flag_implausible_factors;
pub(crate) use odds::overfull_off_the_maps;

use std::collections::BTreeSet;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use crate::data::GameData;
use crate::data::own_shops::profitable_offers;
use crate::plugins::Game;
use crate::seed::Finding;

impl Game {
    /// Everything that would leave players stuck, by file and line: items without a source, windows without a handler
    /// or an NPC, areas without ground or a way out, odds above 100%, games above the highest level, times and factors
    /// that cannot be meant, and whatever plugins' own checks find.
    pub fn gaps(&self) -> Vec<Finding> {
        let data = &*self.data;
        let victims = odds::Victim::all(data);
        let mut found = BTreeSet::from_iter(data.flagged.iter().cloned());
        let unmet = supply::unmet(data, &victims);
        let crowding = odds::crowding_out(&victims);
        // Where one group keeps all others from dropping, the hundred things that lack a source would hide it.
        found.extend(if unmet.is_empty() || crowding.is_empty() { unmet } else { crowding });
        found.extend(npcs::empty_shops(data, &self.registry));
        found.extend(profitable_offers(data));
        found.extend(monsters::implausible(data));
        found.extend(levels::out_of_reach(data));
        found.extend(npcs::unwired(data, &self.registry));
        found.extend(ground::blocked(data));
        found.extend(odds::impossible(&victims));
        found.extend(odds::never_rolled(data, &victims));
        found.extend(odds::out_of_reach(data, &victims));
        found.extend(self.registry.checks.iter().flat_map(|check| check(data)));
        self.registry.trace_to_sources(found)
    }
}

impl GameData {
    /// The monsters and NPCs that stand on a map which players can reach, with their levels.
    pub(crate) fn population(&self) -> BTreeSet<(MapId, MonsterKind, u16)> {
        let reachable = self.reachable_maps();
        let mut all = self.whole_population();
        all.retain(|(map, ..)| reachable.contains(map));
        all
    }

    /// The monsters and NPCs that stand on any map, with their levels.
    fn whole_population(&self) -> BTreeSet<(MapId, MonsterKind, u16)> {
        let spawns = self.maps.iter().flat_map(|map| map.spawns.iter().map(|spawn| (map.id, spawn)));
        let present = spawns.filter(|(_, spawn)| spawn.count > 0);
        present
            .filter_map(|(map, spawn)| {
                Some((map, spawn.monster, self.monsters.get(spawn.monster)?.figures.level))
            })
            .collect()
    }

    /// Returns each item, as its kind and level, that players start with, buy or find, or can make of those.
    pub fn obtainable_items(&self) -> BTreeSet<(ItemKind, u8)> {
        supply::obtainable(self, &odds::Victim::all(self))
    }

    /// The [population](Self::population), and the monsters that games bring to ordinary maps for a time.
    fn population_with_visitors(&self) -> BTreeSet<(MapId, MonsterKind, u16)> {
        let mut all = self.population();
        let reachable = self.reachable_maps();
        let visitors = self.mini_games.iter().flat_map(|game| &game.visiting_monsters);
        for (map, kind) in visitors.filter(|(map, _)| reachable.contains(map)) {
            all.extend(self.monsters.get(*kind).map(|monster| (*map, *kind, monster.figures.level)));
        }
        all
    }

    /// The kinds that stand on any map.
    fn spawned_kinds(&self) -> BTreeSet<MonsterKind> {
        self.whole_population().into_iter().map(|(_, kind, _)| kind).collect()
    }

    /// The kinds that stand on a map which players can reach.
    pub(crate) fn reachable_kinds(&self) -> BTreeSet<MonsterKind> {
        self.population().into_iter().map(|(_, kind, _)| kind).collect()
    }

    /// Whether one of this kind stands on any map.
    pub fn is_spawned(&self, kind: MonsterKind) -> bool {
        self.maps.iter().flat_map(|map| &map.spawns).any(|spawn| spawn.monster == kind && spawn.count > 0)
    }
}
