//! Health, mana, shield and ability coming back.

use crate::feature_state::SideTable;
use devias_protocol::Vitals;

use super::PlayerId;
use crate::World;
use crate::stats::Stat;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Pool {
    #[default]
    Health,
    Mana,
    Shield,
    Ability,
}

impl Pool {
    pub const ALL: [Pool; 4] = [Pool::Health, Pool::Mana, Pool::Shield, Pool::Ability];
    pub const NAMES: [(Pool, &str); 4] = [
        (Pool::Health, "health"),
        (Pool::Mana, "mana"),
        (Pool::Shield, "shield"),
        (Pool::Ability, "ability"),
    ];

    pub fn of(self, vitals: &mut Vitals) -> &mut u32 {
        match self {
            Pool::Health => &mut vitals.health,
            Pool::Mana => &mut vitals.mana,
            Pool::Shield => &mut vitals.shield,
            Pool::Ability => &mut vitals.ability,
        }
    }

    /// The share of the maximum that comes back each time, and the fixed amount.
    fn recovery(self) -> (Stat, Stat) {
        match self {
            Pool::Health => (Stat::HEALTH_RECOVERY_SHARE, Stat::HEALTH_RECOVERY),
            Pool::Mana => (Stat::MANA_RECOVERY_SHARE, Stat::MANA_RECOVERY),
            Pool::Shield => (Stat::SHIELD_RECOVERY_SHARE, Stat::SHIELD_RECOVERY),
            Pool::Ability => (Stat::ABILITY_RECOVERY_SHARE, Stat::ABILITY_RECOVERY),
        }
    }
}

/// The fractions of a point that recovery has left over, by pool.
#[derive(Default)]
pub(crate) struct Recovery([f64; Pool::ALL.len()]);

pub(crate) type Recoveries = SideTable<PlayerId, Recovery>;

impl World {
    pub(crate) fn recover(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(id) else { return };
        let needs_recovery = player.can_act() && player.character().vitals != player.maximum();
        self.after(self.data.rules.recovery_interval, move |cx| cx.recover(id));
        self.look_again_if_crowded(id);
        self.serve_sentence(id, self.data.rules.recovery_interval);
        if !needs_recovery {
            return;
        }
        let safe = self.is_in_safe_zone(id);
        if safe != (self.players[id].sheet.get(Stat::IN_SAFE_ZONE) > 0.0) {
            self.recalculate(id);
        }
        let player = &mut self.players[id];
        let Recovery(fractions) = self.features.get_mut::<Recoveries>().entry(id);
        let (before, mut maximum) = (player.character().vitals, player.maximum());
        for pool in Pool::ALL.into_iter().filter(|pool| safe || *pool != Pool::Shield) {
            let ((share, fixed), limit) = (pool.recovery(), *pool.of(&mut maximum));
            let gain = fractions[pool as usize]
                + f64::from(limit) * player.sheet.get(share)
                + player.sheet.get(fixed);
            fractions[pool as usize] = gain.fract();
            let current = pool.of(&mut player.hero.character.vitals);
            *current = current.saturating_add(gain as u32).min(limit);
        }
        if player.character().vitals != before {
            self.send_vitals(id);
        }
    }

    /// These shares of the maxima.
    pub(crate) fn restore_shares(&mut self, id: PlayerId, health: f64, mana: f64) {
        let maximum = self.players[id].maximum();
        for (pool, share, whole) in [(Pool::Health, health, maximum.health), (Pool::Mana, mana, maximum.mana)]
        {
            if let amount @ 1.. = (share * f64::from(whole)) as u32 {
                self.restore(id, pool, amount);
            }
        }
    }

    pub(crate) fn restore(&mut self, id: PlayerId, pool: Pool, amount: u32) {
        let Some(player) = self.players.get_mut(id).filter(|player| !player.is_dead()) else { return };
        let limit = *pool.of(&mut player.maximum());
        let current = pool.of(&mut player.hero.character.vitals);
        *current = current.saturating_add(amount).min(limit);
        self.send_vitals(id);
    }
}
