//! Every monster that can be met, with what it leaves.

use devias_protocol::{ItemKind, MapId, MonsterKind};

use crate::data::GameData;
use crate::data::drops::Source;

impl GameData {
    /// Returns the monsters of the standing maps and the dungeons, with what they drop all year.
    pub fn drop_sources(&self) -> Vec<Source> {
        self.drop_sources_on(|_| true)
    }

    /// Works like [`drop_sources`](Self::drop_sources), but only for the maps that are wanted.
    pub fn drop_sources_on(&self, is_wanted: impl Fn(MapId) -> bool) -> Vec<Source> {
        let ordinary = self.ordinary_droppers().into_iter().filter(|(_, map, ..)| is_wanted(*map));
        let mut sources: Vec<_> = ordinary
            .map(|(place, map, kind, level)| Source::ordinary(self, place, map, kind, level))
            .collect();
        for game in self.dungeons() {
            if let Some(rules) = game.session_rules()
                && is_wanted(game.venue.as_ref().map(|venue| venue.map).unwrap_or_default())
            {
                sources.extend(rules.drop_sources(game, self));
            }
        }
        sources.retain(|source| self.can_be_killed(source.monster));
        sources
    }

    /// Returns the monsters that drop more in a game's season, with the odds of those further drops.
    pub fn season_drop_sources(&self) -> Vec<Source> {
        self.season_drop_sources_on(|_| true)
    }

    /// Works like [`season_drop_sources`](Self::season_drop_sources), but only for the maps that are wanted.
    pub fn season_drop_sources_on(&self, is_wanted: impl Fn(MapId) -> bool) -> Vec<Source> {
        let droppers = self.ordinary_droppers().into_iter();
        droppers
            .filter(|(_, map, kind, _)| is_wanted(*map) && self.can_be_killed(*kind))
            .flat_map(|(place, map, kind, level)| Source::seasonal(self, &place, map, kind, level))
            .collect()
    }

    fn can_be_killed(&self, kind: MonsterKind) -> bool {
        self.monsters.get(kind).is_some_and(|monster| monster.behaviour.can_be_attacked())
    }

    /// Returns the monsters of the standing maps, of world events and of the dungeons' waves: the place's name, the map,
    /// the kind and the level.
    fn ordinary_droppers(&self) -> Vec<(String, MapId, MonsterKind, u16)> {
        let name = |map| self.maps.get(map).map(|map| map.name.clone()).unwrap_or_default();
        let standing = self.population().into_iter();
        let mut droppers: Vec<_> = standing.map(|(map, kind, level)| (name(map), map, kind, level)).collect();
        let reachable = self.reachable_maps();
        for game in &self.mini_games {
            for (map, kind) in game.visiting_monsters.iter().filter(|(map, _)| reachable.contains(map)) {
                let Some(monster) = self.monsters.get(*kind) else { continue };
                droppers.push((
                    format!("{} in {}", game.name, name(*map)),
                    *map,
                    *kind,
                    monster.figures.level,
                ));
            }
        }
        for game in self.dungeons() {
            let Some(venue) = &game.venue else { continue };
            let kinds: std::collections::BTreeSet<_> =
                game.waves.iter().flat_map(|wave| &wave.spawns).map(|spawn| spawn.monster).collect();
            for monster in kinds.into_iter().filter_map(|kind| self.monsters.get(kind)) {
                droppers.push((game.name.clone(), venue.map, monster.kind, monster.figures.level));
            }
        }
        droppers
    }

    /// The merchants whom players can reach and who sell this, at any level.
    pub fn sellers_of(&self, kind: ItemKind) -> Vec<MonsterKind> {
        let reachable = self.reachable_kinds();
        let sells = |npc: &MonsterKind| {
            let new = self.new_shops().filter(|shop| shop.npc() == *npc).flat_map(|shop| shop.goods());
            self.goods_of(*npc).into_iter().chain(new).any(|(_, item)| item.kind == kind)
                && reachable.contains(npc)
        };
        self.monsters.iter().map(|npc| npc.kind).filter(sells).collect()
    }
}
