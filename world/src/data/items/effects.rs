//! What worn items do to stats.

use devias_protocol::{ClassId, ItemKind, Slot, Storage};

use super::belongings::Belongings;
use super::definitions::{ItemDefinition, Items};
use super::item::ItemState;
use crate::data::stats::{Contribution, Giver, Mode, Stat, Stats, Term};
use crate::seed::{NameIndex, Seed};

pub(crate) const LEVEL_COLUMNS: [&str; 16] = [
    "level_0", "level_1", "level_2", "level_3", "level_4", "level_5", "level_6", "level_7", "level_8",
    "level_9", "level_10", "level_11", "level_12", "level_13", "level_14", "level_15",
];

/// What a worn item does to one stat, as a row of `item-stats.csv` says.
#[derive(Debug)]
pub(super) struct WornEffect {
    stat: Stat,
    mode: Mode,
    by_level: [f64; 16],
}

impl ItemDefinition {
    /// Returns what the item gives of a stat at +0, if it changes that stat.
    pub(super) fn plain(&self, stat: Stat) -> Option<f64> {
        self.effects.iter().find(|effect| effect.stat == stat).map(|effect| effect.by_level[0])
    }

    /// Returns what an excellent piece of armour has on top of this plain defense.
    pub(super) fn excellent_defense(&self, plain: f64) -> f64 {
        let grade = f64::from(self.drop_level.max(1));
        (12.0 * plain / grade).floor() + (grade / 5.0).floor() + 4.0
    }

    /// Adds the damage, rise or defense that an excellent or ancient item has beside its options.
    fn add_excellence(&self, all: &mut Vec<Contribution>) {
        let gain = |plain: f64| (25.0 * plain / f64::from(self.drop_level.max(1))).floor() + 5.0;
        if let Some(damage) = self.plain(Stat::WEAPON_MINIMUM_DAMAGE) {
            all.push(Contribution::add(Stat::WEAPON_MINIMUM_DAMAGE, gain(damage)));
            all.push(Contribution::add(Stat::WEAPON_MAXIMUM_DAMAGE, gain(damage)));
        } else if let Some(rate) = self.plain(Stat::DEFENSE_RATE) {
            all.push(Contribution::add(Stat::DEFENSE_RATE, gain(rate)));
        } else if let Some(defense) = self.plain(Stat::BASE_DEFENSE) {
            all.push(Contribution::add(Stat::BASE_DEFENSE, self.excellent_defense(defense)));
        }
        for stat in Stat::RISES {
            // Clients work with the item's magic power, which is twice its rise.
            all.extend(
                self.plain(stat).map(|rise| Contribution::add(stat, (gain(2.0 * rise) / 2.0).floor())),
            );
        }
    }

    /// Returns whether wearing the item changes this stat.
    pub fn affects(&self, stat: Stat) -> bool {
        self.effects.iter().any(|effect| effect.stat == stat)
    }
}

impl Items {
    /// Reads `item-levels.csv` and `item-stats.csv` into the definitions.
    pub(super) fn load_effects(&mut self, seed: &Seed, stats: &Stats) {
        let mut tables = Vec::new();
        let mut names = NameIndex::new("table", "seed-data/item-levels.csv");
        for row in seed.table("seed-data/item-levels.csv", "table") {
            let name: String = row.get("table");
            row.require_new(names.add(&name, tables.len()), "table", &name);
            tables.push(LEVEL_COLUMNS.map(|key| row.get::<f64>(key)));
        }
        for row in seed.table("seed-data/item-stats.csv", "item") {
            let kind = row.get_as("item", &*self);
            let value: f64 = row.get("value");
            let bonus = row.optional_as("per_level", &names).map_or([0.0; 16], |table| tables[table]);
            let stat = stats.read_given(&row);
            let mode = row.get_as("mode", Mode::NAMES);
            let effect = WornEffect {
                stat,
                // The sum of two rings' shapes would be some other monster's number, or none that clients have.
                mode: if stat == Stat::SKIN { Mode::Best } else { mode },
                by_level: bonus.map(|bonus| value + bonus),
            };
            stats.note_gift(effect.stat, Term::default(), Giver::ClassOrItem, &row);
            if let Some(definition) = self.by_kind.get_mut(&kind) {
                definition.effects.push(effect);
            }
        }
    }

    /// Adds the bonus for wearing every piece of one armour that the class can wear. It is a tenth more defense
    /// rate, and 5% more defense for each level that the lowest piece has above +9.
    pub(crate) fn add_set_bonus(&self, belongings: &Belongings, class: ClassId, all: &mut Vec<Contribution>) {
        let worn = |slot| {
            belongings.get(Storage::INVENTORY, slot).map(|item| item.state).filter(|item| item.durability > 0)
        };
        let Some(body) = worn(Slot::ARMOR[1]) else { return };
        // A wearer whom the data has since forbidden the set keeps it on, and needs every piece like its rightful class.
        let allowed = self.get(body.kind).map_or(&[][..], |definition| &definition.classes);
        let class = allowed.first().copied().filter(|_| !allowed.contains(&class)).unwrap_or(class);
        let mut lowest = body.level;
        // The pieces of a set share a number, and their groups follow each other from the helm to the boots.
        for (slot, group) in Slot::ARMOR.into_iter().zip(body.kind.group.saturating_sub(1)..) {
            let kind = ItemKind::new(group, body.kind.number);
            if self.get(kind).is_some_and(|piece| piece.classes.contains(&class)) {
                let Some(piece) = worn(slot).filter(|piece| piece.kind == kind) else { return };
                lowest = lowest.min(piece.level);
            }
        }
        let factors = [
            (Stat::DEFENSE_RATE, 1.1),
            (Stat::BASE_DEFENSE, 1.0 + 0.05 * f64::from(lowest.saturating_sub(9))),
        ];
        all.extend(factors.map(|(stat, factor)| Contribution {
            stat,
            mode: Mode::Multiply,
            term: Term::constant(factor),
        }));
    }

    /// Adds what one worn item does to stats. A broken item gives nothing.
    pub(crate) fn add_contributions(&self, item: ItemState, all: &mut Vec<Contribution>) {
        let Some(definition) = self.get(item.kind).filter(|_| item.durability > 0) else { return };
        all.extend(definition.effects.iter().map(|effect| Contribution {
            stat: effect.stat,
            mode: effect.mode,
            term: Term::constant(effect.by_level[usize::from(item.level.min(15))]),
        }));
        if definition.is_excellent(item) || item.ancient.is_some() {
            definition.add_excellence(all);
        }
        if item.ancient.is_some() {
            definition.add_ancient_gains(item, all);
        }
        if item.guardian {
            all.extend(&definition.guardian_effects);
        }
        all.extend(definition.harmony_effect(item));
        self.add_socket_options(item, all);
        all.extend(self.options_of(definition, item));
    }
}
