//! Every monster that can be met, with what it leaves.

use devias_protocol::{ItemKind, MonsterKind};

use crate::data::GameData;
use crate::data::drops::Source;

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
