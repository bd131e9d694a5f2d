//! Potions.

use crate::feature_state::SideTable;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ItemView, Slot};

use super::Items;
use crate::buffs::{BuffDefinition, BuffDefinitions};
use crate::characters::Pool;
use crate::combat::Combatant;
use crate::seed::Seed;
use crate::{Chance, Moment, PlayerId, World};

/// A row of `potions.csv`. An item with several rows does all of them.
#[derive(Debug)]
pub(super) struct Potion {
    /// The item's, if it is not for all.
    level: Option<u8>,
    gives: Option<Arc<BuffDefinition>>,
    cures: Option<Arc<BuffDefinition>>,
    pub pool: Option<Pool>,
    share: Chance,
    share_per_level: Chance,
    /// Extra points, less one for each level of the drinker.
    bonus: u16,
}

/// When a player may next drink each kind of potion: one for each pool, then those that give and that cure a buff.
#[derive(Debug, Default)]
pub(crate) struct PotionPauses([Moment; Pool::ALL.len() + 2]);

pub(crate) type Drinkers = SideTable<PlayerId, PotionPauses>;

impl Potion {
    /// Its places in [`PotionPauses`].
    fn kinds(&self) -> impl Iterator<Item = usize> {
        let restores = self.pool.map(|pool| pool as usize);
        let gives = self.gives.is_some().then_some(Pool::ALL.len());
        let cures = self.cures.is_some().then_some(Pool::ALL.len() + 1);
        [restores, gives, cures].into_iter().flatten()
    }
}

/// When each part of a potion takes effect, in milliseconds, and the percentage that has by then.
const SIPS: [(u64, u64); 3] = [(200, 20), (800, 80), (1000, 100)];

impl Items {
    pub(super) fn load_potions(&mut self, seed: &Seed, buffs: &BuffDefinitions) {
        for row in seed.table("seed-data/potions.csv", "item") {
            let kind = row.get_as("item", &*self);
            let potion = Potion {
                level: row.optional_as("level", 0..=15u8),
                gives: row.optional_as("gives", buffs),
                cures: row.optional_as("cures", buffs),
                pool: row.optional_as("restores", Pool::NAMES),
                share: row.or_default("share"),
                share_per_level: row.or_default("share_per_level"),
                bonus: row.or_default("bonus"),
            };
            let works = potion.pool.is_some() || potion.gives.is_some() || potion.cures.is_some();
            row.require(
                works,
                "restores",
                "the potion does nothing",
                "fill in `restores`, `gives` or `cures`",
            );
            if let Some(definition) = self.by_kind.get_mut(&kind) {
                definition.potion.push(potion);
            }
        }
    }
}

impl World {
    /// False during the pause after another potion of its kind.
    pub(super) fn drink(&mut self, id: PlayerId, slot: Slot, item: ItemView, potions: &[Potion]) -> bool {
        let player = &mut self.players[id];
        let potions = potions.iter().filter(|potion| potion.level.is_none_or(|level| level == item.level));
        let pauses = &mut self.features.get_mut::<Drinkers>().entry(id).0;
        if potions.clone().flat_map(Potion::kinds).any(|kind| self.now < pauses[kind]) {
            return false;
        }
        for kind in potions.clone().flat_map(Potion::kinds) {
            pauses[kind] = self.now + self.data.rules.potion_cooldown;
        }
        let mut maximum = player.maximum();
        let level = player.level();
        self.use_up(id, slot, item);
        for potion in potions {
            if let Some(buff) = &potion.gives {
                self.bless(Combatant::Player(id), buff, &self.players[id].sheet.clone());
            }
            if let Some(ailment) = &potion.cures {
                self.end_buffs(Combatant::Player(id), |buff| buff.is_like(ailment));
            }
            let Some(pool) = potion.pool else { continue };
            let share = potion.share.value() + potion.share_per_level.value() * f64::from(item.level);
            let total = (f64::from(*pool.of(&mut maximum)) * share) as u64
                + u64::from(potion.bonus.saturating_sub(level));
            let mut given = 0;
            for (wait, percent) in SIPS {
                let wait = Duration::from_millis(wait * (16 - u64::from(item.level.min(15))) / 16);
                let amount = total * percent / 100 - given;
                given += amount;
                self.after(wait, move |cx| cx.restore(id, pool, amount as u32));
            }
        }
        true
    }
}
