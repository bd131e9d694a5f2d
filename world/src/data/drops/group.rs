use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use super::candidate::Candidate;
use crate::data::GameData;
use crate::data::items::ItemDefinition;
use crate::seed::{Chance, Origin, Record};

/// What a group drops.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub enum DropKind {
    /// One of the group's listed items.
    #[default]
    Items,
    /// As much as the kill is worth.
    Zen,
    /// Any item marked `random_drop` that suits the monster's level, perhaps with skill, luck and an option.
    Random,
    /// The same, but only what can be worn.
    Equipment,
    /// The same with its skill and an excellent option.
    Excellent,
}

/// One possible outcome of a roll, and the monsters that it applies to.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DropGroup {
    /// In one roll, before the drop rate.
    pub chance: Chance,
    /// What it drops.
    pub kind: DropKind,
    /// For [`DropKind::Items`].
    pub items: Vec<ItemKind>,
    /// If left out, equipment gains a level for each three that the monster is above it.
    pub item_level: Option<u8>,
    /// Equipment's drop level is at least this far below the monster's level...
    pub levels_below: u16,
    /// ...and within this many levels of that.
    pub level_window: u16,
    /// Of the monsters that it applies to.
    pub monster_levels: RangeInclusive<u16>,
    /// Empty for all.
    pub maps: Vec<MapId>,
    /// Empty for all.
    pub monsters: Vec<MonsterKind>,
    pub(crate) origin: Option<Origin>,
}

/// All that decides what a group drops from a monster of a given level.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct YieldKey<'g> {
    kind: DropKind,
    items: &'g [ItemKind],
    item_level: Option<u8>,
    levels_below: u16,
    level_window: u16,
    names_monsters: bool,
}

/// Equipment drops from monsters of this many levels.
const LEVEL_WINDOW: u16 = 12;

impl DropGroup {
    /// One kind of item, from every monster on every map.
    pub fn of_item(item: ItemKind, chance: Chance) -> DropGroup {
        DropGroup {
            chance,
            kind: DropKind::Items,
            items: vec![item],
            item_level: None,
            levels_below: 0,
            level_window: LEVEL_WINDOW,
            monster_levels: 0..=u16::MAX,
            maps: Vec::new(),
            monsters: Vec::new(),
            origin: None,
        }
    }

    /// Reads a table with the keys of a `[[drop]]` in `drops.toml`.
    pub fn read(record: &Record, data: &GameData) -> DropGroup {
        let chance = record.get("chance");
        DropGroup { chance, ..DropGroup::read_outcome(record, data) }
    }

    /// The same without the key `chance`, which is left at zero.
    pub fn read_outcome(record: &Record, data: &GameData) -> DropGroup {
        use DropKind::*;
        let kinds = [
            (Items, "items"),
            (Zen, "zen"),
            (Random, "random"),
            (Equipment, "equipment"),
            (Excellent, "excellent"),
        ];
        let kind = record.optional_as("kind", kinds).unwrap_or_default();
        let group = DropGroup {
            chance: Chance::default(),
            kind,
            items: record.list_as("items", &data.items),
            item_level: record.optional_as("item_level", 0..=15u8),
            levels_below: record.optional("levels_below").unwrap_or(if kind == Excellent { 25 } else { 0 }),
            level_window: record.optional("level_window").unwrap_or(LEVEL_WINDOW),
            monster_levels: record.or_default("min_monster_level")
                ..=record.optional("max_monster_level").unwrap_or(u16::MAX),
            maps: record.list_as("maps", &data.maps),
            monsters: record.list_as("monsters", &data.monsters),
            origin: Some(record.origin("chance")),
        };
        let listed = (kind == Items) != group.items.is_empty();
        record.require(
            listed,
            "items",
            "a drop needs either `items` or a `kind`",
            "give exactly one of them",
        );
        let problem = "no monster level lies between the minimum and the maximum";
        record.require(!group.monster_levels.is_empty(), "max_monster_level", problem, "swap them");
        group
    }

    /// Where it is written, if it was read from a file.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Whether this monster can drop it there, at that level.
    pub fn applies_to(&self, map: MapId, monster: MonsterKind, level: u16) -> bool {
        self.monster_levels.contains(&level)
            && (self.maps.is_empty() || self.maps.contains(&map))
            && (self.monsters.is_empty() || self.monsters.contains(&monster))
    }

    /// Groups with equal keys have the same [`candidates`](Self::candidates).
    pub(crate) fn yield_key(&self) -> YieldKey<'_> {
        YieldKey {
            kind: self.kind,
            items: &self.items,
            item_level: self.item_level,
            levels_below: self.levels_below,
            level_window: self.level_window,
            names_monsters: !self.monsters.is_empty(),
        }
    }

    /// The items of which a monster of this level drops one. Empty for Zen.
    pub(crate) fn candidates(&self, data: &GameData, level: u16) -> Vec<Candidate> {
        match self.kind {
            DropKind::Zen => Vec::new(),
            DropKind::Items => {
                // Of a mixed list, weak monsters drop only the lesser items.
                let whole_list = self.items.len() == 1 || !self.monsters.is_empty();
                let suits = |item: &&ItemDefinition| whole_list || item.drop_level <= level;
                let listed = self.items.iter().filter_map(|kind| data.items.get(*kind)).filter(suits);
                listed
                    .map(|item| Candidate::plain(data.items.fresh(item.kind, self.item_level.unwrap_or(0))))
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
