//! The kinds of item, from `items.csv`.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_protocol::{ClassId, ItemKind, ItemView, SkillId, Slot};

use super::ancient::{AncientPiece, AncientSet};
use super::effects::WornEffect;
use super::harmony::HarmonyOption;
use super::item::ItemState;
use super::jewels::Jewel;
use super::options::{OptionKind, OptionSet, OptionSetId, OptionSets};
use super::potions::Potion;
use super::prices::ListedPrice;
use super::sockets::SocketTables;
use crate::data::buffs::BuffDefinitions;
use crate::data::classes::Classes;
use crate::data::pools::Pool;
use crate::data::stats::{Contribution, Stats};
use crate::seed::{Complaint, NameIndex, Parser, Record, Seed};

/// The names by which `items.csv` calls the slots in which items are worn.
const SLOTS: [(Slot, &str); 12] = [
    (Slot(0), "weapon"),
    (Slot(1), "off_hand"),
    (Slot(2), "helm"),
    (Slot(3), "armor"),
    (Slot(4), "pants"),
    (Slot(5), "gloves"),
    (Slot(6), "boots"),
    (Slot(7), "wings"),
    (Slot(8), "pet"),
    (Slot(9), "pendant"),
    (Slot(10), "left_ring"),
    (Slot(11), "right_ring"),
];

/// One kind of item, as a row of `items.csv` defines it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ItemDefinition {
    /// The item's group and number.
    pub kind: ItemKind,
    /// The name that the server uses in texts. Clients have their own names.
    pub name: String,
    /// The width in cells of the bag.
    pub width: u8,
    /// The height in cells of the bag.
    pub height: u8,
    /// The slots in which it can be worn. The list is empty if it cannot be worn.
    pub slots: Vec<Slot>,
    /// The classes that can wear or use it.
    pub classes: Vec<ClassId>,
    /// The full durability at +0. For an item that cannot be worn, this is the size of a full stack.
    pub durability: u8,
    /// The highest level to which it can be upgraded.
    pub max_level: u8,
    /// The figure from which its price is worked out, unless `prices.csv` lists it.
    pub value: u32,
    /// The lowest level of a monster that drops it at random.
    pub drop_level: u16,
    /// The highest level of a monster that drops it at random.
    pub max_drop_level: Option<u16>,
    /// Whether it is among the equipment that monsters drop at random.
    pub random_drop: bool,
    /// The level that its wearer needs.
    pub needs_level: u16,
    /// Factors, from which the real requirements follow; see [`ItemDefinition::requirements`].
    pub needs: [u16; 5],
    /// The skill that it teaches, or lends while it is worn.
    pub skill: Option<SkillId>,
    /// Whether each level of the item teaches the next skill.
    skill_by_level: bool,
    /// Whether it is a quiver of arrows or bolts.
    pub ammunition: bool,
    /// Whether it is bound to its owner. It then cannot be traded, put into the vault or picked up by others.
    pub bound: bool,
    /// How many of one level a character may pick up.
    pub carry_limit: Option<u8>,
    /// Whether picking it up is saved before the player is told.
    pub precious: bool,
    /// The most sockets that an item of this kind has, or 0.
    pub sockets: u8,
    pub(super) ancient_pieces: Vec<AncientPiece>,
    pub(super) harmony_options: Arc<[HarmonyOption]>,
    /// What the level-380 option does on it.
    pub(super) guardian_effects: Vec<Contribution>,
    pub(super) options: Vec<OptionSetId>,
    can_be_excellent: bool,
    pub(super) effects: Vec<WornEffect>,
    pub(crate) potion: Vec<Potion>,
    pub(crate) jewel: Option<Jewel>,
    pub(super) listed_price: Option<ListedPrice>,
}

impl ItemDefinition {
    fn read(row: &Record, classes: &Classes, options: &OptionSets) -> ItemDefinition {
        let sets = row.list_as("options", &options.names);
        ItemDefinition {
            kind: ItemKind::new(row.get_as("group", 0..=15u8), row.get_as("number", 0..=511u16)),
            name: row.get("name"),
            width: row.get_as("width", 1..=8u8).max(1),
            height: row.get_as("height", 1..=8u8).max(1),
            slots: row.list_as("slots", SLOTS),
            classes: classes.read_list(row),
            durability: row.get("durability"),
            max_level: row.or_default("max_level"),
            value: row.or_default("value"),
            drop_level: row.or_default("drop_level"),
            max_drop_level: row.optional("max_drop_level"),
            random_drop: row.or_default("random_drop"),
            needs_level: row.or_default("needs_level"),
            needs: ["needs_strength", "needs_agility", "needs_vitality", "needs_energy", "needs_command"]
                .map(|key| row.or_default(key)),
            skill: row.optional("skill").map(SkillId),
            ammunition: row.or_default("ammunition"),
            bound: row.or_default("bound"),
            carry_limit: row.optional("carry_limit"),
            precious: row.or_default("precious"),
            can_be_excellent: sets.iter().any(|set| options.sets[*set].kind == OptionKind::Excellent),
            options: sets,
            skill_by_level: row.or_default("skill_by_level"),
            sockets: 0,
            ancient_pieces: Vec::new(),
            harmony_options: Arc::default(),
            guardian_effects: Vec::new(),
            effects: Vec::new(),
            potion: Vec::new(),
            jewel: None,
            listed_price: None,
        }
    }

    /// Returns the skill that a scroll or orb of this level teaches.
    pub fn teaches(&self, level: u8) -> Option<SkillId> {
        let first = self.skill.filter(|_| self.slots.is_empty())?;
        Some(SkillId(first.0.saturating_add(if self.skill_by_level { level.into() } else { 0 })))
    }

    /// Returns whether each level of the item teaches another skill.
    pub(crate) fn teaches_by_level(&self) -> bool {
        self.skill_by_level
    }

    /// Returns whether the item has an excellent option. The special options of wings are in the same bits, and do
    /// not count.
    pub fn is_excellent(&self, item: impl Into<ItemState>) -> bool {
        let item = item.into();
        self.can_be_excellent && item.excellent != 0
    }

    /// Returns whether its level says how good it is. The level of a ring, a pet or arrows says what they are.
    pub fn is_gear(&self) -> bool {
        !self.ammunition && (self.slots == [Slot::WINGS] || self.kind.group <= 11 && !self.slots.is_empty())
    }

    /// Returns whether it is a potion that refills this pool.
    pub(crate) fn restores(&self, pool: Pool) -> bool {
        self.potion.iter().any(|potion| potion.pool == Some(pool))
    }

    /// Returns whether it forms stacks. Its durability then counts the pieces.
    pub fn stacks(&self) -> bool {
        self.slots.is_empty() && self.durability > 1
    }

    /// Returns the full durability of an item of this kind, which depends on its level and options.
    pub fn maximum_durability(&self, item: impl Into<ItemState>) -> u8 {
        let item = item.into();
        const BY_LEVEL: [u8; 16] = [0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 17, 21, 26, 32, 39, 47];
        if self.slots.is_empty() || self.ammunition {
            return self.durability;
        }
        let for_rarity = match item.ancient {
            Some(_) => 20,
            None if self.is_excellent(item) => 15,
            None => 0,
        };
        self.durability.saturating_add(BY_LEVEL[usize::from(item.level.min(15))] + for_rarity)
    }
}

/// All kinds of item. Data files name one by its name, or as `group/number`.
#[derive(Debug)]
pub struct Items {
    pub(super) by_kind: BTreeMap<ItemKind, ItemDefinition>,
    names: NameIndex<ItemKind>,
    pub(super) option_sets: Vec<OptionSet>,
    pub(super) ancient_sets: Vec<AncientSet>,
    pub(super) socket_tables: SocketTables,
}

impl Items {
    /// Reads `items.csv`, and the files that add options, effects and prices to it.
    pub(crate) fn load(seed: &Seed, stats: &mut Stats, classes: &Classes, buffs: &BuffDefinitions) -> Items {
        let options = OptionSets::load(seed, stats);
        let mut by_kind = BTreeMap::new();
        let mut names = NameIndex::new("item", "seed-data/items.csv");
        for row in seed.table("seed-data/items.csv", "number") {
            let definition = ItemDefinition::read(&row, classes, &options);
            let kind = definition.kind;
            names.add(&definition.name, kind);
            names.add_former(row.replaced("name"), kind);
            row.require_new(by_kind.insert(kind, definition).is_none(), "number", format!("item {kind}"));
        }
        let mut items = Items {
            by_kind,
            names,
            option_sets: options.sets,
            ancient_sets: Vec::new(),
            socket_tables: SocketTables::default(),
        };
        items.add_aliases(seed);
        items.load_effects(seed, stats);
        items.load_ancient_sets(seed, stats);
        items.load_guardian_options(seed, stats);
        items.load_sockets(seed, stats);
        items.load_harmony_options(seed, stats);
        items.load_potions(seed, buffs);
        items.load_jewels(seed);
        items.load_prices(seed);
        items
    }

    /// Lets items also be found by the names that an earlier release, or the client, gives them.
    fn add_aliases(&mut self, seed: &Seed) {
        for (alias, numbers) in seed.aliases("seed-data/items.csv").names {
            if let Some(kind) = self.by_numbers(&numbers).flatten() {
                self.names.add_former(Some(&alias), kind);
            }
        }
    }

    /// Returns a kind's definition, or `None` if the admin has removed a kind that players still own.
    pub fn get(&self, kind: ItemKind) -> Option<&ItemDefinition> {
        self.by_kind.get(&kind)
    }

    /// Returns all definitions, ordered by group and number.
    pub fn iter(&self) -> impl Iterator<Item = &ItemDefinition> {
        self.by_kind.values()
    }

    /// Returns a kind's name, or its numbers if the data lacks it.
    pub fn name(&self, kind: ItemKind) -> String {
        self.get(kind).map_or_else(|| kind.to_string(), |definition| definition.name.clone())
    }

    /// Describes one new piece of this kind, without options.
    pub fn fresh(&self, kind: ItemKind, level: u8) -> ItemView {
        let item = ItemView { kind, level, durability: 1, ..ItemView::default() };
        match self.get(kind) {
            Some(definition) if !definition.stacks() => {
                ItemView { durability: definition.maximum_durability(item), ..item }
            }
            _ => item,
        }
    }

    /// Returns the same item at another level. It lacks as many points of durability as it did before.
    pub(crate) fn at_level(&self, item: ItemState, level: u8) -> ItemState {
        let full =
            |item: ItemState| self.get(item.kind).map_or(0, |definition| definition.maximum_durability(item));
        let lost = full(item).saturating_sub(item.durability);
        let changed = ItemState { level, ..item };
        ItemState { durability: full(changed).saturating_sub(lost), ..changed }
    }

    /// Returns the size of a stack, or 1 for an item that does not stack.
    pub fn pieces(&self, item: impl Into<ItemState>) -> u32 {
        let item = item.into();
        if self.get(item.kind).is_some_and(ItemDefinition::stacks) { item.durability.into() } else { 1 }
    }
}

impl Items {
    /// Complains of a text for which [`find`](Parser::find) has found nothing.
    pub(super) fn complain_of_name(&self, text: &str) -> Complaint {
        self.parse(text).err().unwrap_or_else(|| self.names.unknown(text))
    }

    /// Returns `None` unless the text is two numbers, and then the kind if the data has it.
    pub(crate) fn by_numbers(&self, text: &str) -> Option<Option<ItemKind>> {
        let (group, number) = text.split_once(['/', ':'])?;
        let kind = ItemKind::new(group.trim().parse().ok()?, number.trim().parse().ok()?);
        Some(self.get(kind).map(|_| kind))
    }
}

impl Parser for Items {
    type Value = ItemKind;

    fn parse(&self, text: &str) -> Result<ItemKind, Complaint> {
        self.names.by_number_or_name(text, self.by_numbers(text))
    }

    fn find(&self, text: &str) -> Option<ItemKind> {
        self.by_numbers(text).unwrap_or_else(|| self.names.find(text))
    }
}
