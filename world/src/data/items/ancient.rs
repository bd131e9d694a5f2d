//! Ancient sets, from `ancient-sets.csv` and `ancient-items.csv`.

use devias_protocol::{Ancient, ItemKind, ItemView};
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::belongings::Belongings;
use super::definitions::{ItemDefinition, Items};
use super::item::ItemState;
use crate::data::stats::{Contribution, Giver, Stat, Stats, Term};
use crate::seed::{NameIndex, Parser, Seed};

/// Each level of a piece's bonus gives this many points.
pub(super) const POINTS_PER_BONUS: u8 = 5;
/// The highest level of a piece's bonus.
pub(super) const HIGHEST_BONUS: u8 = 2;

/// An ancient set.
#[derive(Debug)]
pub(super) struct AncientSet {
    name: String,
    /// The options with their `order`, in which they switch on.
    options: Vec<(u8, Contribution)>,
    /// The number of its pieces.
    pieces: usize,
}

/// The place that a kind of item has in one ancient set.
#[derive(Debug)]
#[non_exhaustive]
pub struct AncientPiece {
    /// The value of [`Ancient::variant`] that makes the item this piece.
    pub variant: u8,
    /// The name of the set, such as "Warrior".
    pub set_name: String,
    /// The position of the set in the list of all sets.
    set: usize,
    /// The attribute that the piece's own bonus raises, if it has a bonus.
    bonus_stat: Option<Stat>,
}

impl AncientPiece {
    /// Returns whether the piece has a bonus of its own.
    pub fn has_bonus(&self) -> bool {
        self.bonus_stat.is_some()
    }

    /// Returns the highest level of the piece's own bonus, which is 0 if it has none.
    pub(crate) fn highest_bonus(&self) -> u8 {
        if self.has_bonus() { HIGHEST_BONUS } else { 0 }
    }

    /// Returns the attribute that the piece's own bonus raises.
    pub(super) fn bonus_stat(&self) -> Option<Stat> {
        self.bonus_stat
    }
}

impl ItemDefinition {
    /// Returns the ancient pieces that an item of this kind can be. There are two at most.
    pub fn ancient_pieces(&self) -> &[AncientPiece] {
        &self.ancient_pieces
    }

    /// Returns the piece that this very item is. Returns `None` if it is not ancient, or the data has lost its set.
    pub fn ancient_piece(&self, item: impl Into<ItemState>) -> Option<&AncientPiece> {
        let variant = item.into().ancient?.variant;
        self.ancient_pieces.iter().find(|piece| piece.variant == variant)
    }

    /// Describes a new ancient item of this level. It has its skill, and the lower of the two bonuses.
    pub fn fresh_ancient(&self, piece: &AncientPiece, level: u8) -> ItemView {
        let item = ItemView {
            kind: self.kind,
            level: level.min(self.max_level),
            skill: self.skill.is_some(),
            ancient: Some(Ancient { variant: piece.variant, bonus: piece.has_bonus().into() }),
            ..ItemView::default()
        };
        ItemView { durability: self.maximum_durability(item), ..item }
    }

    /// Adds what an ancient item has by itself, on top of the figures of an excellent one.
    pub(super) fn add_ancient_gains(&self, item: ItemState, all: &mut Vec<Contribution>) {
        /// What a ring or a pendant adds to the skills of the element that it resists.
        const ELEMENT_DAMAGE: f64 = 5.0;

        let grade = f64::from(self.drop_level) + 30.0;
        if self.affects(Stat::WEAPON_MINIMUM_DAMAGE) {
            let damage = 5.0 + (grade / 40.0).floor();
            all.push(Contribution::add(Stat::WEAPON_MINIMUM_DAMAGE, damage));
            all.push(Contribution::add(Stat::WEAPON_MAXIMUM_DAMAGE, damage));
        } else if let Some(defense) = self.plain(Stat::SHIELD_DEFENSE) {
            let gain = 2.0 + (20.0 * (defense + f64::from(item.level)) / grade).floor();
            all.push(Contribution::add(Stat::SHIELD_DEFENSE, gain));
        } else if let Some(defense) = self.plain(Stat::BASE_DEFENSE) {
            let so_far = defense + self.excellent_defense(defense);
            let gain = 2.0 + (3.0 * so_far / grade).floor() + (grade / 30.0).floor();
            all.push(Contribution::add(Stat::BASE_DEFENSE, gain));
        }
        for rise in Stat::RISES.into_iter().filter(|rise| self.affects(*rise)) {
            all.push(Contribution::add(rise, ((2.0 + (grade / 60.0).floor()) / 2.0).floor()));
        }
        for (resistance, damage) in Stat::RESISTANCES.into_iter().zip(Stat::ELEMENT_DAMAGES) {
            if self.affects(resistance) {
                all.push(Contribution::add(damage, ELEMENT_DAMAGE));
            }
        }
        if let Some(stat) = self.ancient_piece(item).and_then(AncientPiece::bonus_stat) {
            let bonus = item.ancient.map_or(0, |ancient| ancient.bonus.min(HIGHEST_BONUS));
            all.push(Contribution::add(stat, f64::from(bonus * POINTS_PER_BONUS)));
        }
    }
}

impl Items {
    /// Reads the sets, and their pieces into the definitions.
    pub(super) fn load_ancient_sets(&mut self, seed: &Seed, stats: &mut Stats) {
        let mut sets: Vec<AncientSet> = Vec::new();
        let mut names = NameIndex::new("ancient set", "seed-data/ancient-sets.csv");
        for row in seed.table("seed-data/ancient-sets.csv", "set") {
            let name: String = row.get("set");
            let set = names.find(&name).unwrap_or_else(|| {
                names.add(&name, sets.len());
                sets.push(AncientSet { name, options: Vec::new(), pieces: 0 });
                sets.len() - 1
            });
            sets[set].options.push((row.get_as("order", 1..=u8::MAX), stats.read_contribution(&row)));
        }
        for row in seed.table_about("seed-data/ancient-items.csv", "item", "seed-data/items.csv", &*self) {
            let kind = row.optional_as("item", &*self);
            let variant = row.get_as("variant", 1..=2u8);
            let set = row.optional_as("set", &names);
            row.require(row.has("set"), "set", "the piece belongs to no set", "name one of ancient-sets.csv");
            let bonus_stat = row.has("stat").then(|| stats.read_given(&row));
            if let Some(stat) = bonus_stat {
                stats.note_gift(stat, Term::default(), Giver::ClassOrItem, &row);
            }
            let definition = kind.and_then(|kind| self.by_kind.get_mut(&kind));
            let Some((definition, set)) = definition.zip(set) else { continue };
            let is_new = definition.ancient_pieces.iter().all(|it| it.variant != variant && it.set != set);
            let problem = format!("{} cannot be worn", definition.name);
            if row.require(!definition.slots.is_empty(), "item", problem, "name a piece of equipment")
                && row.require_new(is_new, "item", format!("this set or variant of {}", definition.name))
            {
                let set_name = sets[set].name.clone();
                definition.ancient_pieces.push(AncientPiece { variant, set_name, set, bonus_stat });
                sets[set].pieces += 1;
            }
        }
        self.ancient_sets = sets;
    }

    /// Returns every piece of every ancient set, with its kind.
    pub fn ancient_pieces(&self) -> impl Iterator<Item = (&ItemDefinition, &AncientPiece)> {
        self.iter().flat_map(|kind| kind.ancient_pieces.iter().map(move |piece| (kind, piece)))
    }

    /// Describes a new ancient item at +0, with a bonus of 5 or 10. Every piece of every set is equally likely. Returns
    /// `None` if the data has no set.
    pub fn random_ancient(&self, rng: &mut impl Rng) -> Option<ItemView> {
        let pieces: Vec<_> = self.ancient_pieces().collect();
        let (definition, piece) = pieces.choose(rng)?;
        Some(with_random_bonus(definition.fresh_ancient(piece, 0), rng))
    }

    /// Returns each set of which the character wears a piece, with the number of different unbroken pieces.
    fn worn_sets(&self, belongings: &Belongings) -> Vec<(&AncientSet, usize)> {
        let unbroken = belongings.worn().map(|placed| placed.item.state).filter(|item| item.durability > 0);
        let mut pieces: Vec<(usize, ItemKind)> = unbroken
            .filter(|item| item.ancient.is_some())
            .filter_map(|item| Some((self.get(item.kind)?.ancient_piece(item)?.set, item.kind)))
            .collect();
        pieces.sort_unstable();
        pieces.dedup();
        pieces.chunk_by(|a, b| a.0 == b.0).map(|same| (&self.ancient_sets[same[0].0], same.len())).collect()
    }

    /// Adds the options of the sets that are worn. Each piece after the first switches one on, and the last piece all.
    pub(crate) fn add_ancient_sets(&self, belongings: &Belongings, all: &mut Vec<Contribution>) {
        for (set, worn) in self.worn_sets(belongings) {
            let is_on = |order: u8| worn == set.pieces || usize::from(order) < worn;
            all.extend(set.options.iter().filter(|(order, _)| is_on(*order)).map(|(_, option)| *option));
            if worn == set.pieces {
                all.push(Contribution::add(Stat::FULL_ANCIENT_SET, 1.0));
            }
        }
    }

    /// Returns whether every piece of some ancient set is worn and unbroken. Clients show that with an aura.
    pub fn wears_full_ancient_set(&self, belongings: &Belongings) -> bool {
        self.worn_sets(belongings).iter().any(|(set, worn)| *worn == set.pieces)
    }
}

/// Draws the level of an ancient item's bonus, if it has one. Any other item stays as it is.
pub(crate) fn with_random_bonus(mut item: ItemView, rng: &mut impl Rng) -> ItemView {
    if let Some(ancient) = item.ancient.as_mut().filter(|ancient| ancient.bonus > 0) {
        ancient.bonus = rng.random_range(1..=HIGHEST_BONUS);
    }
    item
}
