use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, MapId, MonsterKind};

use crate::seed::Record;
use crate::{Chance, GameData};

/// What a group drops.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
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

    /// Whether this monster can drop it there, at that level.
    pub fn applies_to(&self, map: MapId, monster: MonsterKind, level: u16) -> bool {
        self.monster_levels.contains(&level)
            && (self.maps.is_empty() || self.maps.contains(&map))
            && (self.monsters.is_empty() || self.monsters.contains(&monster))
    }
}
