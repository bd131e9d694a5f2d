//! Life, mana, shield and AG: the four pools that are spent and come back.

use devias_protocol::Vitals;

use crate::data::stats::Stat;

/// One of a player's four pools. `Ability` is what the client calls AG.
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

    /// Returns this pool's value among the vitals, for reading or changing.
    pub fn of(self, vitals: &mut Vitals) -> &mut u32 {
        match self {
            Pool::Health => &mut vitals.health,
            Pool::Mana => &mut vitals.mana,
            Pool::Shield => &mut vitals.shield,
            Pool::Ability => &mut vitals.ability,
        }
    }

    /// Returns the two stats of this pool's recovery: the share of the maximum that comes back each time, and the fixed
    /// amount.
    pub(crate) fn recovery(self) -> (Stat, Stat) {
        match self {
            Pool::Health => (Stat::HEALTH_RECOVERY_SHARE, Stat::HEALTH_RECOVERY),
            Pool::Mana => (Stat::MANA_RECOVERY_SHARE, Stat::MANA_RECOVERY),
            Pool::Shield => (Stat::SHIELD_RECOVERY_SHARE, Stat::SHIELD_RECOVERY),
            Pool::Ability => (Stat::ABILITY_RECOVERY_SHARE, Stat::ABILITY_RECOVERY),
        }
    }
}
