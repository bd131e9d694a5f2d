//! The character classes of `classes.csv`, their formulas and their starting items.

use std::collections::BTreeMap;

use devias_protocol::{ClassId, GateId, ItemView, Slot, Storage};

use crate::data::items::{Belongings, Item, Items, PlacedItem};
use crate::data::maps::Maps;
use crate::data::stats::{Contribution, Stats};
use crate::kernel::ItemId;
use crate::seed::{Chance, Complaint, NameIndex, Parser, Record, Seed};

/// A row of `classes.csv`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Class {
    /// The client's number for the class.
    pub id: ClassId,
    /// The name of the class, such as `Dark Knight`.
    pub name: String,
    /// Whether a new character can have this class.
    pub creatable: bool,
    /// Some character of the account must have this level before the class can be created.
    pub unlock_level: u16,
    /// The bit that tells the client that the class is unlocked.
    pub unlock_flag: u8,
    /// Whether this is a third class.
    pub master: bool,
    /// The arrival at which new characters start.
    pub home_gate: GateId,
    /// The attributes at level 1, in the order of `Attribute::ALL`.
    pub attributes: [u16; 5],
    /// The points that each level gives, before any that quests add.
    pub points_per_level: u16,
    /// How much lower the level limits of gates and warps are.
    pub gate_discount: Chance,
    /// The larger it is, the fewer points fruits can give.
    pub(crate) fruit_divisor: u32,
    pub(crate) contributions: Vec<Contribution>,
    pub(crate) starting_items: Vec<(Slot, ItemView)>,
}

impl Class {
    /// Returns whether the class has the fifth attribute, Command. Only Dark Lords do.
    pub fn has_command(&self) -> bool {
        self.attributes[4] > 0
    }

    /// Returns the level that this class needs for a gate or a warp where others need `level`. Level 400 is never
    /// discounted.
    pub fn gate_level(&self, level: u16) -> u16 {
        const NEVER_DISCOUNTED: u16 = 400;
        let discounted = (f64::from(level) * (1.0 - self.gate_discount.value()) + 1e-6) as u16;
        if level == NEVER_DISCOUNTED { level } else { discounted }
    }
}

/// All classes. As a parser, it finds one by its number, by its code, such as `DK`, or by its name.
#[derive(Debug)]
pub struct Classes {
    by_id: BTreeMap<ClassId, Class>,
    /// The classes by their codes. The code `all` gives `None`.
    codes: NameIndex<Option<ClassId>>,
}

impl Classes {
    /// Reads `classes.csv` and `class-stats.csv`. Mistakes are reported to `seed`.
    pub(crate) fn load(seed: &Seed, stats: &mut Stats, maps: &Maps) -> Classes {
        let mut classes =
            Classes { by_id: BTreeMap::new(), codes: NameIndex::new("class", "seed-data/classes.csv") };
        classes.codes.add("all", None);
        for row in seed.table("seed-data/classes.csv", "class") {
            let class = Class {
                id: ClassId(row.get_as("class", 0..=31u8)),
                name: row.get("name"),
                creatable: row.or_default("creatable"),
                unlock_level: row.or_default("unlock_level"),
                unlock_flag: row.or_default("unlock_flag"),
                master: row.or_default("master"),
                home_gate: row.get_as("home_gate", maps.arrivals()),
                attributes: ["strength", "agility", "vitality", "energy", "command"]
                    .map(|key| row.or_default(key)),
                points_per_level: row.get("points_per_level"),
                gate_discount: row.or_default("gate_discount"),
                fruit_divisor: row.optional_as("fruit_divisor", 1..=u32::MAX).unwrap_or(400),
                contributions: Vec::new(),
                starting_items: Vec::new(),
            };
            let id = class.id;
            let code: String = row.get("code");
            row.require_new(classes.codes.add(&code, Some(id)), "code", &code);
            row.require_new(classes.by_id.insert(id, class).is_none(), "class", format!("class {}", id.0));
        }
        for row in seed.table("seed-data/class-stats.csv", "stat") {
            let contribution = stats.read_contribution(&row);
            classes.for_listed(&row, |class| class.contributions.push(contribution));
        }
        classes
    }

    /// Reads `starting-items.csv`. This is a separate step because items can be read only after the classes.
    pub(crate) fn load_starting_items(&mut self, seed: &Seed, items: &Items) {
        for row in seed.table("seed-data/starting-items.csv", "item") {
            let slot = Slot(row.get("slot"));
            let written = row.get_as("item", items.single("give more in starter-kits.toml"));
            let kind = written.item.kind;
            let level = row.optional_as("level", 0..=15u8).unwrap_or(0);
            let item = if written.is_bare { items.fresh(kind, level) } else { written.item };
            self.for_listed(&row, |class| {
                let placed = class.starting_items.iter().map(|(slot, view)| PlacedItem {
                    storage: Storage::INVENTORY,
                    slot: *slot,
                    item: Item { id: ItemId(0), state: (*view).into() },
                });
                let fits = Belongings::new(placed.collect()).fits(Storage::INVENTORY, slot, kind, items);
                if row.require(
                    fits,
                    "slot",
                    "the item does not fit there",
                    "choose a free slot that takes it",
                ) {
                    class.starting_items.push((slot, item));
                }
            });
        }
    }

    fn for_listed(&mut self, row: &Record, mut action: impl FnMut(&mut Class)) {
        let listed = self.read_list(row);
        row.require(!listed.is_empty(), "classes", "no class is named", "list class codes, or write all");
        self.by_id.values_mut().filter(|class| listed.contains(&class.id)).for_each(&mut action);
    }

    /// Reads the column `classes`, in which `all` stands for every class.
    pub(crate) fn read_list(&self, row: &Record) -> Vec<ClassId> {
        let listed: Option<Vec<ClassId>> = row.list_as("classes", &self.codes).into_iter().collect();
        listed.unwrap_or_else(|| self.by_id.keys().copied().collect())
    }

    /// Returns a class, or `None` if the data has no such class.
    pub fn get(&self, id: ClassId) -> Option<&Class> {
        self.by_id.get(&id)
    }

    /// Returns all classes, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = &Class> {
        self.by_id.values()
    }
}

impl Parser for Classes {
    type Value = ClassId;

    fn parse(&self, text: &str) -> Result<ClassId, Complaint> {
        let by_number = text.parse().ok().map(|number| self.get(ClassId(number)).map(|class| Some(class.id)));
        let by_name = self.iter().find(|class| class.name.eq_ignore_ascii_case(text));
        match (self.codes.by_number_or_name(text, by_number), by_name) {
            (Err(_), Some(class)) => Ok(class.id),
            (by_code, _) => by_code?.ok_or_else(|| self.codes.unknown(text)),
        }
    }
}
