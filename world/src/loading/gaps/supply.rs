//! Where items come from, so that one which something needs and nothing gives can be named.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use devias_protocol::ItemKind;

use super::odds::Victim;
use crate::data::GameData;
use crate::data::drops::{Bearer, Candidate, Drop, DropGroup, DropKind};
use crate::data::supply::{Need, Stock};
use crate::seed::{Chance, Finding};

/// All that the monsters on the maps can drop.
fn dropped(data: &GameData, victims: &[Victim]) -> BTreeSet<Drop> {
    let mut stock = BTreeSet::new();
    let mut seen = HashSet::new();
    let mut add = |group, level| {
        if seen.insert((DropGroup::candidates_key(group), level)) {
            let candidates = group.candidates(data, level);
            stock.extend(candidates.iter().flat_map(Candidate::shares).map(|(drop, _)| drop));
        }
    };
    let on_maps = || victims.iter().filter(|victim| victim.is_spawned);
    for victim in on_maps() {
        for group in victim.sure_drops() {
            add(group, victim.level());
        }
    }
    let rolling: Vec<_> = on_maps().filter(|victim| victim.rolls()).collect();
    for group in
        data.drops.iter().filter(|group| group.chance.value() > 0.0 && group.chance != Chance::CERTAIN)
    {
        let mut last_level = None;
        for victim in &rolling {
            if last_level != Some(victim.level()) && victim.is_in(group) {
                last_level = Some(victim.level());
                add(group, victim.level());
                // The strongest comes first, and drops all of a list that a weaker one does.
                if group.kind == DropKind::Items {
                    break;
                }
            }
        }
    }
    stock
}

/// All that the bags of the monsters on the maps hold.
fn in_bags(data: &GameData) -> BTreeSet<Drop> {
    let mut odds = BTreeMap::new();
    for (map, kind, level) in data.population_with_visitors() {
        data.bags.add_odds(data, Bearer { map, kind, level }, &mut odds);
    }
    odds.into_keys().collect()
}

/// What players can get.
struct Sources {
    all: Stock,
    /// Those among them that can be pieces of an ancient set.
    ancient: Stock,
}

impl Sources {
    fn meet(&self, need: &Need, data: &GameData) -> bool {
        need.is_met(if need.is_ancient { &self.ancient } else { &self.all }, data)
    }

    /// Adds an item that players can get, and the ancient items in it if it is a box. Returns whether it is new.
    fn add(&mut self, item: (ItemKind, u8), data: &GameData) -> bool {
        let inside = data.boxes.0.get(&item).into_iter().flatten().flat_map(|contents| &contents.items);
        self.ancient.extend(inside.filter(|pattern| pattern.is_ancient()).map(|pattern| (pattern.kind(), 0)));
        self.all.insert(item)
    }
}

/// All that players start with, buy or find, and all that they can make of it.
pub(super) fn obtainable(data: &GameData, victims: &[Victim]) -> Stock {
    sources(data, victims).all
}

fn sources(data: &GameData, victims: &[Victim]) -> Sources {
    let mut stock = Sources { all: Stock::new(), ancient: Stock::new() };
    for drop in dropped(data, victims).into_iter().chain(in_bags(data)) {
        let Some(item) = drop.item() else { continue };
        stock.add(item, data);
        stock.ancient.extend(matches!(drop, Drop::Ancient(..)).then_some(item));
    }
    let starting = data.classes.iter().flat_map(|class| &class.starting_items).copied();
    let sold = data.reachable_kinds().into_iter().flat_map(|npc| data.goods_of(npc));
    for (_, item) in starting.chain(sold) {
        stock.add((item.kind, item.level), data);
        stock.ancient.extend(item.ancient.map(|_| (item.kind, item.level)));
    }
    let offered = data.own_shops.iter().flat_map(|shop| shop.offers()).flat_map(|(_, offer)| &offer.items);
    stock.ancient.extend(offered.filter(|item| item.ancient.is_some()).map(|item| (item.kind, item.level)));

    // A way that lacks something is looked at again only when an item of such a kind turns up.
    let ways = &data.supply.0;
    let mut waiting_for: BTreeMap<ItemKind, BTreeSet<usize>> = BTreeMap::new();
    let mut waiting_for_ancient = BTreeSet::new();
    let mut to_try: BTreeSet<usize> = (0..ways.len()).collect();
    while let Some(way) = to_try.pop_first() {
        let (needs, gives) = &ways[way];
        if let Some(lacking) = needs.iter().find(|need| !stock.meet(need, data)) {
            if lacking.is_ancient {
                waiting_for_ancient.insert(way);
                continue;
            }
            for kind in &lacking.kinds {
                waiting_for.entry(*kind).or_default().insert(way);
            }
            continue;
        }
        let ancient_before = stock.ancient.len();
        for (kind, level) in gives {
            if stock.add((*kind, *level), data) {
                to_try.extend(waiting_for.remove(kind).unwrap_or_default());
            }
        }
        if stock.ancient.len() > ancient_before {
            to_try.append(&mut waiting_for_ancient);
        }
    }
    stock
}

/// Tickets, ingredients and quest items that nothing drops, sells or makes.
pub(super) fn unmet(data: &GameData, victims: &[Victim]) -> Vec<Finding> {
    let stock = sources(data, victims);
    let population = data.population_with_visitors();
    let names =
        |kinds: &[ItemKind]| kinds.iter().map(|kind| data.items.name(*kind)).collect::<Vec<_>>().join(" or ");
    let unmet = data.supply.0.iter().flat_map(|(needs, _)| needs).filter(|need| !stock.meet(need, data));
    let unmet = unmet.filter_map(|need| {
        let level = Some(*need.levels.start()).filter(|level| *level > 0).map(|level| format!(" +{level}"));
        let what = need.sort.map_or_else(|| names(&need.kinds), String::from);
        let problem = format!("nothing drops, sells or makes {what}{}", level.unwrap_or_default());
        Some(need.origin.as_ref()?.finding(problem, "add it to drops.toml or shops.csv"))
    });
    let undropped = data.quests.sought().filter(|sought| {
        let drops = |(map, monster, level): &(_, _, _)| sought.drop.applies_to(*map, *monster, *level);
        sought.drop.chance.value() <= 0.0 || !population.iter().any(drops)
    });
    let undropped = undropped.map(|sought| {
        let problem = format!("no monster on any map drops {}", names(&sought.drop.items));
        sought.origin.finding(problem, "give it a chance, and monsters or levels that are spawned")
    });
    unmet.chain(undropped).chain(absent_quarries(data)).collect()
}

/// Monsters that side quests ask for, and that stand on no map. Each is named once, at its first quest.
fn absent_quarries(data: &GameData) -> Vec<Finding> {
    let mut known: BTreeSet<_> =
        data.population_with_visitors().into_iter().map(|(_, kind, _)| kind).collect();
    let mut found = Vec::new();
    for quest in data.side_quests.all.values() {
        for (monster, _) in quest.kills.iter().filter(|(monster, _)| known.insert(*monster)) {
            let problem = format!("{} stands on no map", data.monsters.name(*monster));
            found.push(
                quest.kills_origin.finding(problem, "add it to a map's `spawns`, or change its quests"),
            );
        }
    }
    found
}
