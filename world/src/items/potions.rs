//! Using an item from the bag.

use std::time::Duration;

use devias_protocol::{ServerMessage, Slot, Storage};

use super::Items;
use crate::characters::Pool;
use crate::seed::Seed;
use crate::time::Timer;
use crate::{Chance, PlayerId, Text, World, text};

/// A row of `potions.csv`. An item with several rows restores several pools.
#[derive(Debug, Clone, Copy)]
pub(super) struct Potion {
    pool: Pool,
    share: Chance,
    share_per_level: Chance,
    /// Extra points, less one for each level of the drinker.
    bonus: u16,
}

/// When each part of a potion takes effect, in milliseconds, and the percentage that has by then.
const SIPS: [(u64, u64); 3] = [(200, 20), (800, 80), (1000, 100)];

impl Items {
    pub(super) fn load_potions(&mut self, seed: &Seed) {
        for row in seed.table("seed-data/potions.csv", "item") {
            let kind = row.get_as("item", &*self);
            let potion = Potion {
                pool: row.get_as("restores", Pool::NAMES),
                share: row.get("share"),
                share_per_level: row.or_default("share_per_level"),
                bonus: row.or_default("bonus"),
            };
            if let Some(definition) = self.by_kind.get_mut(&kind) {
                definition.potion.push(potion);
            }
        }
    }
}

impl World {
    pub(crate) fn use_item(&mut self, id: PlayerId, slot: Slot) {
        if let Err(reason) = self.drink(id, slot) {
            self.send(id, ServerMessage::UseRefused(self.players[id].character().vitals));
            // Players hold the potion key down, so a cooldown is refused without words.
            if let Some(reason) = reason {
                self.tell(id, reason);
            }
        }
    }

    fn drink(&mut self, id: PlayerId, slot: Slot) -> Result<(), Option<Text>> {
        let data = self.data.clone();
        let player = &mut self.players[id];
        let in_bag = player.belongings().get(Storage::INVENTORY, slot).filter(|_| !slot.is_worn());
        let item = in_bag.ok_or(text!("core.no_such_item"))?.view;
        let definition = data.items.get(item.kind).filter(|definition| !definition.potion.is_empty());
        let potions = &definition.ok_or(text!("core.cannot_use"))?.potion;
        if player.is_dead() || self.now < player.next_potion {
            return Err(None);
        }
        player.next_potion = self.now + data.rules.potion_cooldown;
        let left = data.items.pieces(item).saturating_sub(1) as u8;
        player.hero.items.resize_stack(Storage::INVENTORY, slot, left);
        let (mut maximum, level) = (player.maximum(), player.level());
        let reply = ServerMessage::Durability { slot, durability: left, used: true };
        self.send(id, if left == 0 { ServerMessage::SlotEmptied(slot) } else { reply });
        for potion in potions {
            let share = potion.share.value() + potion.share_per_level.value() * f64::from(item.level);
            let total = (f64::from(*potion.pool.of(&mut maximum)) * share) as u64
                + u64::from(potion.bonus.saturating_sub(level));
            let mut given = 0;
            for (wait, percent) in SIPS {
                let wait = Duration::from_millis(wait * (16 - u64::from(item.level.min(15))) / 16);
                let amount = total * percent / 100 - given;
                given += amount;
                self.after(wait, Timer::Potion { player: id, pool: potion.pool, amount: amount as u32 });
            }
        }
        Ok(())
    }
}
