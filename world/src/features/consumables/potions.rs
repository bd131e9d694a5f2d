//! Drinking potions, and the pause between two of a kind.

use std::time::Duration;

use devias_protocol::Slot;

use crate::actors::{Combatant, Ctx};
use crate::data::items::{ItemState, Potion};
use crate::data::pools::Pool;
use crate::features::buffs;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::SideTable;

/// When each part of a potion takes effect, in milliseconds, and the percentage that has by then.
const PORTIONS: [(u64, u64); 3] = [(200, 20), (800, 80), (1000, 100)];

/// When a player may next drink each kind of potion: one for each pool, then those that give and that cure a buff.
#[derive(Debug, Default)]
pub(crate) struct PotionPauses([Moment; Pool::ALL.len() + 2]);

/// Each player's pauses between potions.
pub(crate) type Drinkers = SideTable<PlayerId, PotionPauses>;

impl Potion {
    /// Returns the potion's places in [`PotionPauses`].
    fn kinds(&self) -> impl Iterator<Item = usize> {
        let restores = self.pool.map(|pool| pool as usize);
        let gives = self.gives.is_some().then_some(Pool::ALL.len());
        let cures = self.cures.is_some().then_some(Pool::ALL.len() + 1);
        [restores, gives, cures].into_iter().flatten()
    }
}

/// Drinks one piece of the item in a slot. Returns false, and uses nothing, during the pause after another potion
/// of its kind.
pub(crate) fn drink(cx: &mut Ctx, id: PlayerId, slot: Slot, item: ItemState, potions: &[Potion]) -> bool {
    let player = &mut cx.players[id];
    let potions = potions.iter().filter(|potion| potion.level.is_none_or(|level| level == item.level));
    let pauses = &mut cx.features.get_mut::<Drinkers>().entry(id).0;
    if potions.clone().flat_map(Potion::kinds).any(|kind| cx.now < pauses[kind]) {
        return false;
    }
    for kind in potions.clone().flat_map(Potion::kinds) {
        pauses[kind] = cx.now + cx.data.rules.potion_cooldown;
    }
    let mut maximum = player.maximum();
    let level = player.level();
    cx.use_up(id, slot, item);
    for potion in potions {
        if let Some(buff) = &potion.gives {
            buffs::bless(cx, Combatant::Player(id), buff, &cx.players[id].sheet.clone());
        }
        if let Some(ailment) = &potion.cures {
            cx.end_buffs(Combatant::Player(id), |buff| buff.is_like(ailment));
        }
        let Some(pool) = potion.pool else { continue };
        let share = potion.share.value() + potion.share_per_level.value() * f64::from(item.level);
        let total = (f64::from(*pool.of(&mut maximum)) * share) as u64
            + u64::from(potion.bonus.saturating_sub(level));
        let mut given = 0;
        for (wait, percent) in PORTIONS {
            // A potion of a higher level works faster.
            let wait = Duration::from_millis(wait * (16 - u64::from(item.level.min(15))) / 16);
            let amount = total * percent / 100 - given;
            given += amount;
            cx.after(wait, move |cx| cx.restore(id, pool, amount as u32));
        }
    }
    true
}
