//! Health, mana, shield and ability coming back.

use crate::actors::Ctx;
use crate::data::pools::Pool;
use crate::data::stats::Stat;
use crate::features::outlaws;
use crate::kernel::PlayerId;
use crate::ledger::SideTable;

/// The fractions of a point that recovery has left over, by pool.
#[derive(Default)]
pub(crate) struct Recovery([f64; Pool::ALL.len()]);

/// The leftover fractions of each player.
pub(crate) type Recoveries = SideTable<PlayerId, Recovery>;

/// Restores a little of a player's pools, and plans the next recovery. The shield comes back only in safe zones,
/// unless a level-380 option says otherwise. The same timer serves the player's sentence and updates a crowded view.
pub(crate) fn recover(cx: &mut Ctx, id: PlayerId) {
    let Some(player) = cx.players.get(id) else { return };
    let needs_recovery = player.can_act() && player.character().vitals != player.maximum();
    cx.after(cx.data.rules.recovery_interval, move |cx| recover(cx, id));
    if cx.players[id].is_idle() {
        return;
    }
    cx.look_again_if_crowded(id);
    outlaws::serve_sentence(cx, id, cx.data.rules.recovery_interval);
    if !needs_recovery {
        return;
    }
    let safe = cx.is_in_safe_zone(id);
    if safe != (cx.players[id].sheet.get(Stat::IN_SAFE_ZONE) > 0.0) {
        cx.recalculate(id);
    }
    let player = &mut cx.players[id];
    let Recovery(fractions) = cx.features.get_mut::<Recoveries>().entry(id);
    let before = player.character().vitals;
    let mut maximum = player.maximum();
    let shield_recovers = safe || player.sheet.get(Stat::SHIELD_RECOVERS_EVERYWHERE) > 0.0;
    for pool in Pool::ALL.into_iter().filter(|pool| shield_recovers || *pool != Pool::Shield) {
        let (share, fixed) = pool.recovery();
        let limit = *pool.of(&mut maximum);
        let gain =
            fractions[pool as usize] + f64::from(limit) * player.sheet.get(share) + player.sheet.get(fixed);
        fractions[pool as usize] = gain.fract();
        let current = pool.of(&mut player.hero.character.vitals);
        *current = current.saturating_add(gain as u32).min(limit);
    }
    if player.character().vitals != before {
        cx.send_vitals(id);
    }
}
