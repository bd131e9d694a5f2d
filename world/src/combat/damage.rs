//! The arithmetic of one blow.

use devias_protocol::DamageKind;
use rand::{Rng, RngExt};

use crate::monsters::Figures;
use crate::skills::DamageType;
use crate::stats::Stat;
use crate::{Chance, Player};

/// Either side of a blow, player or monster.
pub(crate) struct Fighter {
    figures: Figures,
    critical: Chance,
    excellent: Chance,
    ignores_defense: Chance,
    dual_wielding: bool,
    critical_bonus: u32,
    greater_damage: u32,
    damage_factor: f64,
    skill_factor: f64,
    absorbed: Chance,
    damage_taken_factor: f64,
}

impl From<Figures> for Fighter {
    fn from(figures: Figures) -> Fighter {
        let never = Chance::default();
        Fighter {
            figures,
            critical: never,
            excellent: never,
            ignores_defense: never,
            dual_wielding: false,
            critical_bonus: 0,
            greater_damage: 0,
            damage_factor: 1.0,
            skill_factor: 1.0,
            absorbed: never,
            damage_taken_factor: 1.0,
        }
    }
}

impl From<&Player> for Fighter {
    fn from(player: &Player) -> Fighter {
        let sheet = player.sheet();
        let chance = |stat| Chance::new(sheet.get(stat));
        Fighter {
            figures: Figures {
                level: player.level(),
                health: player.maximum().health,
                min_damage: sheet.whole(Stat::MINIMUM_DAMAGE),
                max_damage: sheet.whole(Stat::MAXIMUM_DAMAGE),
                defense: sheet.whole(Stat::DEFENSE),
                attack_rate: sheet.whole(Stat::ATTACK_RATE),
                defense_rate: sheet.whole(Stat::DEFENSE_RATE),
            },
            critical: chance(Stat::CRITICAL_CHANCE),
            excellent: chance(Stat::EXCELLENT_CHANCE),
            ignores_defense: chance(Stat::IGNORE_DEFENSE_CHANCE),
            dual_wielding: sheet.get(Stat::DUAL_WIELDING) > 0.0,
            critical_bonus: sheet.whole(Stat::CRITICAL_BONUS),
            greater_damage: sheet.whole(Stat::GREATER_DAMAGE),
            damage_factor: sheet.get(Stat::DAMAGE_FACTOR),
            skill_factor: 1.0,
            absorbed: chance(Stat::ARMOR_DAMAGE_DECREASE),
            damage_taken_factor: sheet.get(Stat::DAMAGE_TAKEN_FACTOR),
        }
    }
}

impl Fighter {
    pub fn casting(player: &Player, damage_type: DamageType, damage: u32, skill_factor: f64) -> Fighter {
        let (sheet, mut fighter) = (player.sheet(), Fighter { skill_factor, ..Fighter::from(player) });
        let (least, most, factor) = match damage_type {
            DamageType::Physical => (Stat::MINIMUM_DAMAGE, Stat::MAXIMUM_DAMAGE, 1.0),
            DamageType::Wizardry => {
                (Stat::MINIMUM_WIZARDRY, Stat::MAXIMUM_WIZARDRY, sheet.get(Stat::WIZARDRY_FACTOR))
            }
            DamageType::Curse => (Stat::MINIMUM_CURSE, Stat::MAXIMUM_CURSE, sheet.get(Stat::CURSE_FACTOR)),
        };
        fighter.figures.min_damage = scaled(sheet.whole(least).saturating_add(damage), factor);
        fighter.figures.max_damage =
            scaled(sheet.whole(most).saturating_add(damage).saturating_add(damage / 2), factor);
        fighter.dual_wielding &= damage_type == DamageType::Physical;
        fighter
    }

    pub fn hardest_blow(&self) -> u32 {
        self.figures.max_damage
    }
}

pub(super) fn scaled(damage: u32, factor: f64) -> u32 {
    (f64::from(damage) * factor + 1e-6) as u32
}

pub(super) const MISS: (u32, DamageKind) = (0, DamageKind::Normal);

/// The damage of one blow; 0 is a miss.
pub(super) fn blow(attacker: &Fighter, target: &Fighter, rng: &mut impl Rng) -> (u32, DamageKind) {
    let Figures { level, min_damage, max_damage, attack_rate, .. } = attacker.figures;
    let Figures { defense, defense_rate, .. } = target.figures;
    let lands = if attack_rate > defense_rate {
        1.0 - f64::from(defense_rate) / f64::from(attack_rate)
    } else {
        0.03
    };
    if !Chance::new(lands).happens(rng) {
        return MISS;
    }
    let (mut damage, mut kind) = if attacker.excellent.happens(rng) {
        (scaled(max_damage, 1.2), DamageKind::Excellent)
    } else if attacker.critical.happens(rng) {
        (max_damage.saturating_add(attacker.critical_bonus), DamageKind::Critical)
    } else if min_damage < max_damage {
        (rng.random_range(min_damage..max_damage), DamageKind::Normal)
    } else {
        (min_damage, DamageKind::Normal)
    };
    if attacker.dual_wielding {
        damage = damage.saturating_mul(2);
    }
    if attacker.ignores_defense.happens(rng) {
        kind = DamageKind::IgnoresDefense;
    } else {
        damage = damage.saturating_sub(defense);
    }
    damage = damage.saturating_add(attacker.greater_damage);
    if defense_rate > attack_rate {
        damage = scaled(damage, 0.3);
    }
    damage = scaled(damage, 1.0 - target.absorbed.value()).max(u32::from(level / 10).max(1));
    damage = scaled(damage, attacker.damage_factor);
    if damage > 1 {
        damage = scaled(damage, target.damage_taken_factor);
    }
    (scaled(damage, attacker.skill_factor), kind)
}

/// A share in the 250ths of MuMain's bars. Anything alive shows at least one.
pub(super) fn bar(left: u32, maximum: u32) -> u8 {
    (u64::from(left) * 250).div_ceil(maximum.max(1).into()).min(250) as u8
}
