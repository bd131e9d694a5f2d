//! Potions.

use std::time::Duration;

use devias_protocol::{ItemView, Slot};

use super::Items;
use crate::characters::Pool;
use crate::seed::Seed;
use crate::time::Timer;
use crate::{Chance, PlayerId, World};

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
    /// False during the cooldown.
    pub(super) fn drink(&mut self, id: PlayerId, slot: Slot, item: ItemView, potions: &[Potion]) -> bool {
        let player = &mut self.players[id];
        if self.now < player.next_potion {
            return false;
        }
        player.next_potion = self.now + self.data.rules.potion_cooldown;
        let (mut maximum, level) = (player.maximum(), player.level());
        self.use_up(id, slot, item);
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
        true
    }
}
