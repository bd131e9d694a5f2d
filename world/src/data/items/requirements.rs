//! What it takes to wear an item.

use devias_protocol::Attribute;

use super::definitions::ItemDefinition;
use super::item::ItemState;
use super::pets::{DARK_RAVEN, command_for_raven};
use crate::data::stats::Stat;

impl ItemDefinition {
    /// Returns the attributes that are needed to wear this very item, in the order of [`Attribute::ALL`].
    pub fn requirements(&self, item: impl Into<ItemState>) -> [u32; 5] {
        let item = item.into();
        let for_rarity = match item.ancient {
            _ if self.is_excellent(item) => 25,
            Some(_) => 30,
            None => 0,
        };
        let plain = u32::from(self.drop_level) + for_rarity;
        let level = u32::from(item.level);
        Attribute::ALL.map(|attribute| {
            if (self.kind, attribute) == (DARK_RAVEN, Attribute::Command) {
                return command_for_raven(item.counted_level());
            }
            let factor = u64::from(self.needs[attribute as usize]);
            let (weight, grade) = match attribute {
                Attribute::Energy if self.affects(Stat::BOOK) => (3, plain + level),
                Attribute::Energy => (4, plain + 3 * level),
                _ => (3, plain + 3 * level),
            };
            let for_option = if attribute == Attribute::Strength { 4 * u32::from(item.option) } else { 0 };
            let relief = match attribute {
                Attribute::Strength => self.harmony_gift(item, Stat::LESS_STRENGTH_NEEDED),
                Attribute::Agility => self.harmony_gift(item, Stat::LESS_AGILITY_NEEDED),
                _ => 0.0,
            };
            let needed = (weight * u64::from(grade) * factor / 100) as u32 + 20 + for_option;
            if factor == 0 { 0 } else { needed.saturating_sub(relief as u32) }
        })
    }

    /// Returns whether the other hand may hold nothing but ammunition.
    pub(crate) fn needs_both_hands(&self) -> bool {
        [Stat::TWO_HANDED, Stat::BOW, Stat::CROSSBOW].into_iter().any(|stat| self.affects(stat))
    }
}
