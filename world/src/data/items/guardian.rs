//! The level-380 option, from `guardian-options.csv` and `guardian-items.csv`.

use super::definitions::{ItemDefinition, Items};
use crate::data::stats::{Contribution, Stats};
use crate::seed::{NameIndex, Parser, Seed};

impl ItemDefinition {
    /// Returns whether an item of this kind can get the level-380 option, which a Jewel of Guardian adds.
    pub fn can_have_guardian_option(&self) -> bool {
        !self.guardian_effects.is_empty()
    }
}

impl Items {
    /// Reads what the level-380 option does on each kind of item into the definitions.
    pub(super) fn load_guardian_options(&mut self, seed: &Seed, stats: &mut Stats) {
        let mut sets: Vec<Vec<Contribution>> = Vec::new();
        let mut names = NameIndex::new("level-380 option", "seed-data/guardian-options.csv");
        for row in seed.table("seed-data/guardian-options.csv", "set") {
            let name: String = row.get("set");
            let set = names.find(&name).unwrap_or_else(|| {
                names.add(&name, sets.len());
                sets.push(Vec::new());
                sets.len() - 1
            });
            sets[set].push(stats.read_contribution(&row));
        }
        for row in seed.table_about("seed-data/guardian-items.csv", "item", "seed-data/items.csv", &*self) {
            let kind = row.optional_as("item", &*self);
            let set = row.optional_as("set", &names);
            row.require(row.has("set"), "set", "the item has no option", "name one of guardian-options.csv");
            let definition = kind.and_then(|kind| self.by_kind.get_mut(&kind));
            let Some((definition, set)) = definition.zip(set) else { continue };
            let problem = format!("{} cannot be worn", definition.name);
            if row.require(!definition.slots.is_empty(), "item", problem, "name a piece of equipment")
                && row.require_new(!definition.can_have_guardian_option(), "item", &definition.name)
            {
                definition.guardian_effects.clone_from(&sets[set]);
            }
        }
    }
}
