//! Every monster that can be met, with what it leaves.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use super::{Drop, DropTable};
use crate::GameData;

/// One kind of monster in one place.
#[derive(Debug, Clone)]
pub struct Source {
    /// What is killed.
    pub monster: MonsterKind,
    /// A map or a game, and whatever else the odds depend on.
    pub place: String,
    /// See [`DropTable::odds`].
    pub odds: BTreeMap<Drop, f64>,
}

impl Source {
    /// The party levels for which games that scale their monsters list them.
    pub const PARTY_LEVELS: [u16; 4] = [100, 200, 300, 400];

    /// One that drops what the drop table says for its level.
    pub fn ordinary(data: &GameData, place: String, map: MapId, monster: MonsterKind, level: u16) -> Source {
        Source { monster, place, odds: DropTable::for_monster(data, map, monster, level).odds() }
    }
}

impl GameData {
    /// On the standing maps and in the dungeons.
    pub fn drop_sources(&self) -> Vec<Source> {
        let name = |map| self.maps.get(map).map(|map| map.name.clone()).unwrap_or_default();
        let standing = self.population().into_iter();
        let mut sources: Vec<_> =
            standing.map(|(map, kind, level)| Source::ordinary(self, name(map), map, kind, level)).collect();
        for game in self.dungeons() {
            let Some((venue, rules)) = game.venue.as_ref().zip(game.session_rules()) else {
                continue;
            };
            let kinds: std::collections::BTreeSet<_> =
                game.waves.iter().flat_map(|wave| &wave.spawns).map(|spawn| spawn.monster).collect();
            for monster in kinds.into_iter().filter_map(|kind| self.monsters.get(kind)) {
                sources.push(Source::ordinary(
                    self,
                    game.name.clone(),
                    venue.map,
                    monster.kind,
                    monster.figures.level,
                ));
            }
            sources.extend(rules.drop_sources(game, self));
        }
        sources.retain(|source| {
            self.monsters.get(source.monster).is_some_and(|it| it.behaviour.can_be_attacked())
        });
        sources
    }

    /// The merchants on some map who sell this, at any level.
    pub fn sellers_of(&self, kind: ItemKind) -> Vec<MonsterKind> {
        let sells = |npc: &MonsterKind| {
            self.shops.goods(*npc).iter().any(|(_, item)| item.kind == kind) && self.is_spawned(*npc)
        };
        self.monsters.iter().map(|npc| npc.kind).filter(sells).collect()
    }
}
