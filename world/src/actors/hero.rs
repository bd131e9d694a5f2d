//! A character in memory, in the world or at rest.

use devias_protocol::Appearance;

use crate::data::GameData;
use crate::data::items::{Belongings, Items};
use crate::data::stats::{Contribution, Sheet, Stat};
use crate::ledger::{Character, CharacterRecord, Checkpoint, Holder};

/// A character in memory, with a copy of what the store has so that only changes are written.
#[derive(Debug)]
pub(crate) struct Hero {
    pub character: Character,
    pub items: Belongings,
    stored: CharacterRecord,
}

impl Hero {
    /// Makes the character from what the store holds.
    pub fn new(record: CharacterRecord) -> Hero {
        Hero {
            character: record.character.clone(),
            items: Belongings::new(record.items.clone()),
            stored: record,
        }
    }

    /// Adds what has changed since the last checkpoint to this one.
    pub fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        if self.character != self.stored.character {
            self.stored.character.clone_from(&self.character);
            checkpoint.characters.push(self.character.clone());
        }
        let without_lent = self.items.lent().next().map(|_| self.items.without_lent());
        let own = without_lent.as_ref().unwrap_or(&self.items);
        checkpoint.add_items(Holder::Character(self.character.id), own.all(), &mut self.stored.items);
    }

    /// Returns how others see the character: its class, and what it wears.
    pub fn appearance(&self, items: &Items, game_master: bool) -> Appearance {
        let mut appearance = Appearance {
            class: self.character.class,
            game_master,
            full_ancient_set: items.wears_full_ancient_set(&self.items),
            ..Appearance::default()
        };
        for placed in self.items.worn() {
            if let Some(worn) = appearance.worn.get_mut(usize::from(placed.slot.0)) {
                *worn = Some(placed.item.state.view().into());
            }
        }
        appearance
    }

    /// Works out the character's stats from its class, attributes, items, quests and master skills, and from `effects` such as buffs.
    pub fn sheet(
        &self,
        data: &GameData,
        in_safe_zone: bool,
        effects: impl Iterator<Item = Contribution>,
    ) -> Sheet {
        self.sheet_wearing(&self.items, data, in_safe_zone, effects)
    }

    /// Works out the stats that the character would have with other items.
    pub fn sheet_wearing(
        &self,
        items: &Belongings,
        data: &GameData,
        in_safe_zone: bool,
        effects: impl Iterator<Item = Contribution>,
    ) -> Sheet {
        let character = &self.character;
        let mut all =
            data.classes.get(character.class).map_or_else(Vec::new, |class| class.contributions.clone());
        all.push(Contribution::add(Stat::LEVEL, character.level.into()));
        all.push(Contribution::add(Stat::MASTER_LEVEL, character.mastery.level.into()));
        all.extend(data.master_tree.contributions(character.class, &character.mastery, items, &data.items));
        all.push(Contribution::add(Stat::IN_SAFE_ZONE, u8::from(in_safe_zone).into()));
        let attributes = Stat::BASE_ATTRIBUTES.into_iter().zip(character.attributes);
        all.extend(attributes.map(|(stat, value)| Contribution::add(stat, value.into())));
        for placed in items.worn() {
            data.items.add_contributions(placed.item.state, &mut all);
        }
        data.items.add_set_bonus(items, character.class, &mut all);
        data.items.add_ancient_sets(items, &mut all);
        data.items.add_socket_packages(items, &mut all);
        all.extend(effects.chain(data.quests.contributions(&character.quests)));
        data.stats.evaluate(all)
    }
}
