//! Where items come from, so that one which something needs and nothing gives can be named.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use crate::GameData;
use crate::drops::DropTable;
use crate::seed::{Finding, Origin, Record};

/// Any one of some items.
#[derive(Debug, Clone)]
pub struct Need {
    kinds: Vec<ItemKind>,
    levels: RangeInclusive<u8>,
    origin: Option<Origin>,
}

impl Need {
    /// One kind at one level.
    pub fn of(kind: ItemKind, level: u8) -> Need {
        Need::any_of(vec![kind], level..=level)
    }

    /// Any of these kinds, at any of these levels.
    pub fn any_of(kinds: Vec<ItemKind>, levels: RangeInclusive<u8>) -> Need {
        Need { kinds, levels, origin: None }
    }

    /// Makes it a finding at this key if nothing gives it.
    pub fn named_at(self, record: &Record, key: &str) -> Need {
        Need { origin: Some(record.origin(key)), ..self }
    }

    /// Jewels bring gear to any level.
    fn is_met(&self, stock: &Stock, data: &GameData) -> bool {
        self.kinds.iter().any(|kind| {
            let least = if data.items.get(*kind).is_some_and(|item| item.is_gear()) {
                0
            } else {
                *self.levels.start()
            };
            (least..=*self.levels.end()).any(|level| stock.contains(&(*kind, level)))
        })
    }
}

/// Kinds and levels.
type Stock = BTreeSet<(ItemKind, u8)>;

/// Every way of turning items into others. A plugin adds its own while its seed data is read.
#[derive(Debug, Default)]
pub struct Supply(Vec<(Vec<Need>, Stock)>);

impl Supply {
    /// Whoever has all of `needs` can get any of `gives`, as kinds and levels.
    pub fn add(
        &mut self,
        needs: impl IntoIterator<Item = Need>,
        gives: impl IntoIterator<Item = (ItemKind, u8)>,
    ) {
        self.0.push((needs.into_iter().collect(), gives.into_iter().collect()));
    }
}

impl GameData {
    /// The monsters and NPCs that stand on some map, with their levels.
    fn population(&self) -> BTreeSet<(MapId, MonsterKind, u16)> {
        let spawns = self.maps.iter().flat_map(|map| map.spawns.iter().map(|spawn| (map.id, spawn)));
        let present = spawns.filter(|(_, spawn)| spawn.count > 0);
        present
            .filter_map(|(map, spawn)| {
                Some((map, spawn.monster, self.monsters.get(spawn.monster)?.figures.level))
            })
            .collect()
    }

    fn obtainable(&self) -> Stock {
        let starting = self.classes.iter().flat_map(|class| &class.starting_items).map(|(_, item)| *item);
        let mut items: Vec<_> = starting.collect();
        for (map, monster, level) in self.population() {
            items.extend(self.shops.goods(monster).into_iter().map(|(_, item)| item));
            if self.monsters.get(monster).is_some_and(|monster| monster.behaviour.can_be_attacked()) {
                items.extend(DropTable::for_monster(self, map, monster, level).items());
            }
        }
        let mut stock: Stock = items.into_iter().map(|item| (item.kind, item.level)).collect();
        let mut waiting: Vec<_> = self.supply.0.iter().collect();
        while let Some(at) =
            waiting.iter().position(|(needs, _)| needs.iter().all(|need| need.is_met(&stock, self)))
        {
            stock.extend(&waiting.swap_remove(at).1);
        }
        stock
    }

    /// Tickets, ingredients and quest items that nothing drops, sells or makes. A server runs in spite of them.
    pub fn gaps(&self) -> Vec<Finding> {
        let (stock, population) = (self.obtainable(), self.population());
        let names = |kinds: &[ItemKind]| {
            kinds.iter().map(|kind| self.items.name(*kind)).collect::<Vec<_>>().join(" or ")
        };
        let unmet =
            self.supply.0.iter().flat_map(|(needs, _)| needs).filter(|need| !need.is_met(&stock, self));
        let unmet = unmet.filter_map(|need| {
            let level =
                Some(*need.levels.start()).filter(|level| *level > 0).map(|level| format!(" +{level}"));
            let problem =
                format!("nothing drops, sells or makes {}{}", names(&need.kinds), level.unwrap_or_default());
            Some(need.origin.as_ref()?.finding(problem, "add it to drops.toml or shops.csv"))
        });
        let undropped = self.quests.sought().filter(|sought| {
            let drops = |(map, monster, level): &(_, _, _)| sought.drop.applies_to(*map, *monster, *level);
            sought.drop.chance.value() <= 0.0 || !population.iter().any(drops)
        });
        let undropped = undropped.map(|sought| {
            let problem = format!("no monster on any map drops {}", names(&sought.drop.items));
            sought.origin.finding(problem, "give it a chance, and monsters or levels that are spawned")
        });
        unmet.chain(undropped).collect::<BTreeSet<_>>().into_iter().collect()
    }
}
