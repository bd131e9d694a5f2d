//! A `[[drop]]` of `drops.toml`: what it drops, how often, and from which monsters.

use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use super::candidate::Candidate;
use super::season::Season;
use crate::data::GameData;
use crate::data::items::{ItemDefinition, ItemPattern};
use crate::seed::{Chance, Origin, Parser, Record};

/// Equipment drops from monsters of this many levels.
const LEVEL_WINDOW: u16 = 12;

/// What a group drops.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum DropKind {
    /// One of the group's listed items.
    #[default]
    Items,
    /// As much Zen as the kill is worth.
    Zen,
    /// Any item marked `random_drop` that suits the monster's level, perhaps with skill, luck and an option.
    Random,
    /// Any item that `Random` could drop and that can be worn.
    Equipment,
    /// Any such piece of equipment, with its skill and an excellent option.
    Excellent,
    /// Any piece of any ancient set whose drop level the monster has reached.
    Ancient,
}

/// One possible outcome of a roll, and the monsters that it applies to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DropGroup {
    /// The chance in one roll, before the server's drop rate is applied.
    pub chance: Chance,
    /// What the group drops.
    pub kind: DropKind,
    /// The items of a group of [`DropKind::Items`].
    pub items: Vec<ItemKind>,
    /// How each of the `items` was written, if the group was read from a file.
    pub(crate) patterns: Vec<ItemPattern>,
    /// The level of the item. If it is not set, equipment gains a level for each three that the monster is above
    /// it.
    pub item_level: Option<u8>,
    /// Equipment drops only if its drop level is at least this far below the monster's level.
    pub levels_below: u16,
    /// The number of monster levels over which one piece of equipment drops.
    pub level_window: u16,
    /// The levels of the monsters that the group applies to.
    pub monster_levels: RangeInclusive<u16>,
    /// The maps on which the group applies. An empty list means all maps.
    pub maps: Vec<MapId>,
    /// The monsters that the group applies to. An empty list means all monsters.
    pub monsters: Vec<MonsterKind>,
    /// The days on which the group applies, or `None` for all days.
    pub(crate) season: Option<Season>,
    pub(crate) origin: Option<Origin>,
}

/// All that decides what a group drops from a monster of a given level.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct CandidatesKey<'g> {
    kind: DropKind,
    items: &'g [ItemKind],
    /// The words of those items that are more than a name.
    written: Vec<&'g str>,
    item_level: Option<u8>,
    levels_below: u16,
    level_window: u16,
    names_monsters: bool,
}

/// The `kind` of a drop as an admin writes it.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    Kind(DropKind),
    /// It stands for a list of items, which an admin who removes one of them need not mend.
    AllWithSockets,
}

/// Returns each item that can have sockets, with the options that `common` names.
fn all_with_sockets(record: &Record, data: &GameData, common: &str) -> Vec<ItemPattern> {
    let parser = data.items.patterns().with(common);
    let items = data.items.iter().filter(|item| item.sockets > 0);
    let patterns: Result<_, _> = items.map(|item| parser.parse(&item.name)).collect();
    record.require(patterns.is_ok(), "with", "not every item with sockets can have that", "list the `items`");
    patterns.unwrap_or_default()
}

impl DropGroup {
    /// Makes a group that drops one kind of item from every monster on every map.
    pub fn of_item(item: ItemKind, chance: Chance) -> DropGroup {
        DropGroup {
            chance,
            kind: DropKind::Items,
            items: vec![item],
            patterns: Vec::new(),
            item_level: None,
            levels_below: 0,
            level_window: LEVEL_WINDOW,
            monster_levels: 0..=u16::MAX,
            maps: Vec::new(),
            monsters: Vec::new(),
            season: None,
            origin: None,
        }
    }

    /// Reads a table with the keys of a `[[drop]]` in `drops.toml`.
    pub fn read(record: &Record, data: &GameData) -> DropGroup {
        let chance = record.get("chance");
        DropGroup { chance, ..DropGroup::read_outcome(record, data) }
    }

    /// Reads a table as [`read`](Self::read) does, but without the key `chance`, which is left at zero.
    pub fn read_outcome(record: &Record, data: &GameData) -> DropGroup {
        use DropKind::*;
        let kinds = [
            (Written::Kind(Items), "items"),
            (Written::Kind(Zen), "zen"),
            (Written::Kind(Random), "random"),
            (Written::Kind(Equipment), "equipment"),
            (Written::Kind(Excellent), "excellent"),
            (Written::Kind(Ancient), "ancient"),
            (Written::AllWithSockets, "socket"),
        ];
        let written = record.optional_as("kind", kinds).unwrap_or(Written::Kind(Items));
        let common: String = record.or_default("with");
        let listed = record.list_as("items", data.items.patterns().with(&common));
        let is_listed_if_needed = (written == Written::Kind(Items)) != listed.is_empty();
        let (kind, patterns) = match written {
            Written::Kind(kind) => (kind, listed),
            Written::AllWithSockets => (Items, all_with_sockets(record, data, &common)),
        };
        let group = DropGroup {
            chance: Chance::default(),
            kind,
            items: patterns.iter().map(ItemPattern::kind).collect(),
            patterns,
            item_level: record.optional_as("item_level", 0..=15u8),
            levels_below: record.optional("levels_below").unwrap_or(if kind == Excellent { 25 } else { 0 }),
            level_window: record.optional("level_window").unwrap_or(LEVEL_WINDOW),
            monster_levels: record.or_default("min_monster_level")
                ..=record.optional("max_monster_level").unwrap_or(u16::MAX),
            maps: record.list_as("maps", &data.maps),
            monsters: record.list_as("monsters", &data.monsters),
            season: None,
            origin: Some(record.origin("chance")),
        };
        record.require(
            is_listed_if_needed,
            "items",
            "a drop needs either `items` or a `kind`",
            "give exactly one of them",
        );
        let is_for_items = kind == Items || common.is_empty();
        record.require(is_for_items, "with", "`with` is only for a drop that lists its `items`", "remove it");
        let problem = "no monster level lies between the minimum and the maximum";
        record.require(!group.monster_levels.is_empty(), "max_monster_level", problem, "swap them");
        group
    }

    /// Returns where the group is written, if it was read from a file.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Returns whether the group applies to this monster, on this map and at this level.
    pub fn applies_to(&self, map: MapId, monster: MonsterKind, level: u16) -> bool {
        self.monster_levels.contains(&level)
            && (self.maps.is_empty() || self.maps.contains(&map))
            && (self.monsters.is_empty() || self.monsters.contains(&monster))
    }

    /// Returns a key that is equal for groups with the same [`candidates`](Self::candidates).
    pub(crate) fn candidates_key(&self) -> CandidatesKey<'_> {
        CandidatesKey {
            kind: self.kind,
            items: &self.items,
            written: self.patterns.iter().filter(|it| !it.is_bare()).map(ItemPattern::written).collect(),
            item_level: self.item_level,
            levels_below: self.levels_below,
            level_window: self.level_window,
            names_monsters: !self.monsters.is_empty(),
        }
    }

    fn listed_candidate(&self, place: usize, kind: ItemKind, data: &GameData) -> Candidate {
        let level = self.item_level.unwrap_or(0);
        // A plugin may have changed `items` since they were read.
        match self.patterns.get(place).filter(|pattern| pattern.kind() == kind && !pattern.is_bare()) {
            Some(pattern) => Candidate::Written(Box::new(pattern.clone().or_levels(level..=level))),
            None => Candidate::plain(&data.items, kind, level),
        }
    }

    /// Returns the items of which a monster of this level drops one. The list is empty for Zen.
    pub(crate) fn candidates(&self, data: &GameData, level: u16) -> Vec<Candidate> {
        match self.kind {
            DropKind::Zen => Vec::new(),
            DropKind::Items => {
                // Of a mixed list, weak monsters drop only the lesser items.
                let whole_list = self.items.len() == 1 || !self.monsters.is_empty();
                let suits =
                    |kind| data.items.get(kind).is_some_and(|item| whole_list || item.drop_level <= level);
                let listed = self.items.iter().enumerate().filter(|(_, kind)| suits(**kind));
                listed.map(|(place, kind)| self.listed_candidate(place, *kind, data)).collect()
            }
            DropKind::Ancient => {
                let level = level.saturating_sub(self.levels_below);
                let pieces = data.items.ancient_pieces().filter(|(item, _)| item.drop_level <= level);
                pieces
                    .map(|(item, piece)| Candidate::ancient(item, piece, self.item_level.unwrap_or(0), data))
                    .collect()
            }
            DropKind::Random | DropKind::Equipment | DropKind::Excellent => {
                let level = level.saturating_sub(self.levels_below);
                let suits = |item: &&ItemDefinition| {
                    item.random_drop
                        && (self.kind == DropKind::Random || !item.slots.is_empty())
                        && level.checked_sub(item.drop_level).is_some_and(|above| above < self.level_window)
                        && item.max_drop_level.is_none_or(|highest| level <= highest)
                };
                data.items
                    .iter()
                    .filter(suits)
                    .filter_map(|item| {
                        let is_excellent = self.kind == DropKind::Excellent;
                        let earned =
                            if is_excellent { 0 } else { ((level - item.drop_level) / 3).min(15) as u8 };
                        Candidate::equipment(item, self.item_level.unwrap_or(earned), is_excellent, data)
                    })
                    .collect()
            }
        }
    }
}
