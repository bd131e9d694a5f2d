//! Drop bags, from `drop-bags.toml`: what certain monsters leave besides the world's drops, or in their place.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use devias_protocol::{MapId, MonsterKind, Zen};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::group::{DropGroup, DropKind};
use super::table::{Drop, Prize};
use crate::data::GameData;
use crate::data::items::ItemPattern;
use crate::data::ranges::Between;
use crate::seed::{Chance, Record, Seed};

/// The most draws of one bag.
const MOST_DRAWS: u8 = 50;

/// One thing that came out of a bag.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Find {
    /// An item, or as much Zen as the kill is worth.
    Prize(Prize),
    /// This much Zen, before the server's rate.
    Zen(Zen),
}

/// What a `[[bag.drop]]` gives when it is drawn.
#[derive(Debug)]
enum Contents {
    Zen(RangeInclusive<u32>),
    Group(Box<DropGroup>),
}

/// A `[[bag]]`.
#[derive(Debug)]
pub(crate) struct Bag {
    /// The maps on which it applies. An empty list means all maps.
    maps: Vec<MapId>,
    keeps_world_drops: bool,
    /// These fall at every kill.
    always: Vec<ItemPattern>,
    zen: Option<RangeInclusive<u32>>,
    draws: RangeInclusive<u8>,
    /// Each draw gives one of these, or nothing if their chances leave something over.
    drops: Vec<(Chance, Contents)>,
}

fn read_zen(record: &Record) -> Option<RangeInclusive<u32>> {
    record.optional_as("zen", Between(1..=Zen::MAX.0))
}

fn read_drop(record: &Record, monsters: &[MonsterKind], data: &GameData) -> (Chance, Contents) {
    if record.has("zen") {
        let is_only_zen = !(record.has("items") | record.has("kind"));
        record.require(is_only_zen, "zen", "a drop is either `zen` or items", "make two drops of it");
        return (record.get("chance"), Contents::Zen(read_zen(record).unwrap_or(1..=1)));
    }
    let mut group = DropGroup::read(record, data);
    // A group that names its monsters drops its whole list, however weak they are.
    if group.monsters.is_empty() {
        group.monsters = monsters.to_vec();
    }
    (group.chance, Contents::Group(Box::new(group)))
}

impl Bag {
    fn read(record: &Record, monsters: &[MonsterKind], data: &GameData) -> Bag {
        let bag = Bag {
            maps: record.list_as("maps", &data.maps),
            keeps_world_drops: record.optional("world_drops").unwrap_or(true),
            always: record.list_as("always", data.items.patterns()),
            zen: read_zen(record),
            draws: record.optional_as("draws", Between(0..=MOST_DRAWS)).unwrap_or(1..=1),
            drops: record.sections("drop").iter().map(|drop| read_drop(drop, monsters, data)).collect(),
        };
        let total: f64 = bag.drops.iter().map(|(chance, _)| chance.value()).sum();
        let problem = format!("the chances of this bag's drops add up to {:.1}%", total * 100.0);
        record.require(total < 1.0 + 1e-9, "name", problem, "lower them to 100% at most, and raise `draws`");
        record.require(
            !record.has("draws") || !bag.drops.is_empty(),
            "draws",
            "the bag has nothing to draw",
            "add a [[bag.drop]] below it",
        );
        let is_empty = bag.always.is_empty() && bag.zen.is_none() && bag.drops.is_empty();
        record.require(
            !is_empty || !bag.keeps_world_drops,
            "name",
            "the bag holds nothing",
            "give it `always`, `zen` or a [[bag.drop]]",
        );
        bag
    }

    /// Draws all that one kill of this monster takes from the bag.
    pub fn roll(&self, data: &GameData, bearer: Bearer, rng: &mut impl Rng) -> Vec<Find> {
        let item = |item| Find::Prize(Prize::Item(item));
        let mut finds = Vec::new();
        for pattern in &self.always {
            finds.extend(pattern.roll(rng).into_iter().map(item));
        }
        if let Some(amounts) = &self.zen {
            finds.push(Find::Zen(Zen(rng.random_range(amounts.clone()))));
        }
        for _ in 0..rng.random_range(self.draws.clone()) {
            let mut left: f64 = rng.random();
            let drawn = self.drops_of(bearer).find(|(chance, _)| {
                left -= chance.value();
                left < 0.0
            });
            match drawn.map(|(_, contents)| contents) {
                None => {}
                Some(Contents::Zen(amounts)) => finds.push(Find::Zen(Zen(rng.random_range(amounts.clone())))),
                Some(Contents::Group(group)) if group.kind == DropKind::Zen => {
                    finds.push(Find::Prize(Prize::Zen))
                }
                Some(Contents::Group(group)) => {
                    if let Some(candidate) = group.candidates(data, bearer.level).choose(rng) {
                        finds.extend(candidate.roll(rng).into_iter().map(item));
                    }
                }
            }
        }
        finds
    }

    /// Returns the drops that this monster can draw.
    fn drops_of(&self, bearer: Bearer) -> impl Iterator<Item = &(Chance, Contents)> {
        self.drops.iter().filter(move |(_, contents)| match contents {
            Contents::Zen(_) => true,
            Contents::Group(group) => group.applies_to(bearer.map, bearer.kind, bearer.level),
        })
    }

    /// Adds the bag to `odds`, which has the chance of each thing that one kill leaves it at least once.
    fn add_odds(&self, data: &GameData, bearer: Bearer, odds: &mut BTreeMap<Drop, f64>) {
        let mut add = |drop: Drop, chance: f64| {
            if chance > 0.0 {
                let total = odds.entry(drop).or_default();
                *total += chance * (1.0 - *total);
            }
        };
        for (drop, share) in self.always.iter().flat_map(Drop::shares_of) {
            add(drop, share);
        }
        if self.zen.is_some() {
            add(Drop::Zen, 1.0);
        }
        let mut in_one_draw: BTreeMap<Drop, f64> = BTreeMap::new();
        for (chance, contents) in self.drops_of(bearer) {
            match contents {
                Contents::Group(group) if group.kind != DropKind::Zen => {
                    let candidates = group.candidates(data, bearer.level);
                    for (drop, share) in candidates.iter().flat_map(|candidate| candidate.shares()) {
                        *in_one_draw.entry(drop).or_default() +=
                            chance.value() * share / candidates.len() as f64;
                    }
                }
                _ => *in_one_draw.entry(Drop::Zen).or_default() += chance.value(),
            }
        }
        for (drop, chance) in in_one_draw {
            let missed: f64 = self.draws.clone().map(|draws| (1.0 - chance).powi(draws.into())).sum();
            add(drop, 1.0 - missed / self.draws.len() as f64);
        }
    }
}

/// A monster that has bags, with all that decides what they give.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Bearer {
    pub map: MapId,
    pub kind: MonsterKind,
    pub level: u16,
}

/// The bags of each monster, in the order of the file.
#[derive(Debug, Default)]
pub(crate) struct Bags(BTreeMap<MonsterKind, Vec<Arc<Bag>>>);

impl Bags {
    /// Reads `drop-bags.toml` into the data, with a remark on each bag for `devias check`.
    pub fn load(seed: &Seed, data: &mut GameData) {
        let mut names = BTreeSet::new();
        for record in seed.document("seed-data/drop-bags.toml").sections("bag") {
            let name: String = record.get("name");
            record.require_new(names.insert(name.to_lowercase()), "name", format!("the bag \"{name}\""));
            let mut monsters = record.list_as("monsters", &data.monsters);
            monsters.sort_unstable();
            monsters.dedup();
            record.require(
                !monsters.is_empty(),
                "monsters",
                "the bag belongs to no monster",
                "list its `monsters`",
            );
            for monster in monsters.iter().filter_map(|kind| data.monsters.get(*kind)) {
                let problem = format!("{} ({}) cannot be killed", monster.name, monster.kind.0);
                record.flag_unless(
                    monster.behaviour.can_be_attacked(),
                    "monsters",
                    problem,
                    "name another monster",
                );
            }
            let bag = Arc::new(Bag::read(&record, &monsters, data));
            let owners: Vec<_> = monsters.iter().map(|kind| data.monsters.name(*kind)).collect();
            let effect = if bag.keeps_world_drops { "adds to" } else { "replaces" };
            let remark = format!("The bag \"{name}\" {effect} the drops of {}.", owners.join(", "));
            data.remarks.push(remark);
            for monster in monsters {
                data.bags.0.entry(monster).or_default().push(bag.clone());
            }
        }
    }

    /// Returns the bags that a monster has on this map.
    pub fn of(&self, map: MapId, monster: MonsterKind) -> impl Iterator<Item = &Arc<Bag>> {
        let all = self.0.get(&monster).into_iter().flatten();
        all.filter(move |bag| bag.maps.is_empty() || bag.maps.contains(&map))
    }

    /// Returns whether a bag takes the place of all that `drops.toml` gives this monster.
    pub fn replace_drops_of(&self, map: MapId, monster: MonsterKind) -> bool {
        self.of(map, monster).any(|bag| !bag.keeps_world_drops)
    }

    /// Adds a monster's bags to `odds`, which has the chance of each thing that one kill leaves it at least once.
    pub fn add_odds(&self, data: &GameData, bearer: Bearer, odds: &mut BTreeMap<Drop, f64>) {
        for bag in self.of(bearer.map, bearer.kind) {
            bag.add_odds(data, bearer, odds);
        }
    }
}
