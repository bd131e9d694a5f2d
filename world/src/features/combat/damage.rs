//! The arithmetic of one blow.

use devias_protocol::DamageKind;
use rand::{Rng, RngExt};

use crate::actors::{Combatant, Ctx, Player};
use crate::data::monsters::Figures;
use crate::data::skills::DamageType;
use crate::data::stats::Stat;
use crate::seed::Chance;

/// What a skill adds to its caster's own figures.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Attack {
    pub damage_type: DamageType,
    pub damage: u32,
    pub factor: f64,
    /// Damage that is added after everything else.
    pub bonus: u32,
    pub is_skill: bool,
}

impl Attack {
    /// An ordinary blow, without a skill.
    pub const PLAIN: Attack =
        Attack { damage_type: DamageType::Physical, damage: 0, factor: 1.0, bonus: 0, is_skill: false };
}

/// The figures of one side of a blow. A figure that is not set has no effect.
#[derive(Default)]
pub(super) struct Fighter {
    figures: Figures,
    critical: Chance,
    excellent: Chance,
    ignores_defense: Chance,
    dual_wielding: bool,
    critical_bonus: u32,
    greater_damage: u32,
    /// Damage that is added after every factor.
    final_bonus: u32,
    damage_factor: Option<f64>,
    weakness: Chance,
    absorbed: Chance,
    damage_taken_factor: Option<f64>,
}

impl Fighter {
    fn player(player: &Player, attack: Attack, pvp: bool) -> Fighter {
        let sheet = player.sheet();
        let chance = |stat| Chance::new(sheet.get(stat));
        let either = |monsters, players| sheet.whole(if pvp { players } else { monsters });
        let (least, most, factor) = attack.damage_type.range(sheet);
        let is_raven = attack.damage_type == DamageType::Raven;
        Fighter {
            figures: Figures {
                level: player.level(),
                health: player.maximum().health,
                min_damage: scaled(least.saturating_add(attack.damage), factor),
                max_damage: scaled(
                    most.saturating_add(attack.damage).saturating_add(attack.damage / 2),
                    factor,
                ),
                defense: sheet.whole(Stat::DEFENSE),
                attack_rate: if is_raven {
                    sheet.whole(Stat::RAVEN_ATTACK_RATE)
                } else {
                    either(Stat::ATTACK_RATE, Stat::ATTACK_RATE_PVP)
                },
                defense_rate: either(Stat::DEFENSE_RATE, Stat::DEFENSE_RATE_PVP),
            },
            critical: chance(if is_raven { Stat::RAVEN_CRITICAL_CHANCE } else { Stat::CRITICAL_CHANCE }),
            excellent: chance(Stat::EXCELLENT_CHANCE),
            ignores_defense: chance(Stat::IGNORE_DEFENSE_CHANCE),
            dual_wielding: attack.damage_type == DamageType::Physical && sheet.get(Stat::DUAL_WIELDING) > 0.0,
            critical_bonus: sheet.whole(Stat::CRITICAL_BONUS),
            greater_damage: sheet.whole(Stat::GREATER_DAMAGE),
            final_bonus: sheet.whole(Stat::FINAL_DAMAGE_BONUS),
            damage_factor: Some(sheet.get(Stat::DAMAGE_FACTOR)),
            weakness: Chance::default(),
            absorbed: chance(Stat::ARMOR_DAMAGE_DECREASE),
            damage_taken_factor: Some(sheet.get(Stat::DAMAGE_TAKEN_FACTOR)),
        }
    }
}

/// Multiplies damage by a factor and rounds down. A floating-point error does not cost a whole point.
pub(super) fn scaled(damage: u32, factor: f64) -> u32 {
    (f64::from(damage) * factor + 1e-6) as u32
}

/// The result of a blow that missed.
pub(super) const MISS: (u32, DamageKind) = (0, DamageKind::Normal);

/// Rolls one blow, and returns its damage and its kind. A damage of 0 is a miss.
pub(super) fn blow(
    attacker: &Fighter,
    attack: Attack,
    target: &Fighter,
    pvp: bool,
    rng: &mut impl Rng,
) -> (u32, DamageKind) {
    const EXCELLENT: f64 = 1.2;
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
        (max_damage, DamageKind::Excellent)
    } else if attacker.critical.happens(rng) {
        (max_damage.saturating_add(attacker.critical_bonus), DamageKind::Critical)
    } else if min_damage < max_damage {
        (rng.random_range(min_damage..max_damage), DamageKind::Normal)
    } else {
        (min_damage, DamageKind::Normal)
    };
    // A weapon's excellent hit is raised before the defense is taken off, and a spell's after.
    let [before, after] = match (kind, attack.damage_type) {
        (DamageKind::Excellent, DamageType::Physical) => [EXCELLENT, 1.0],
        (DamageKind::Excellent, _) => [1.0, EXCELLENT],
        _ => [1.0, 1.0],
    };
    damage = scaled(damage, before).saturating_mul(if attacker.dual_wielding { 2 } else { 1 });
    if attacker.ignores_defense.happens(rng) {
        kind = DamageKind::IgnoresDefense;
    } else {
        damage = damage.saturating_sub(defense);
    }
    damage = scaled(damage, after).saturating_add(attacker.greater_damage);
    damage = scaled(damage, 1.0 - attacker.weakness.value());
    if defense_rate > attack_rate && !pvp {
        damage = scaled(damage, 0.3);
    }
    damage = scaled(damage, 1.0 - target.absorbed.value()).max(u32::from(level / 10).max(1));
    damage = scaled(damage, attacker.damage_factor.unwrap_or(1.0));
    if damage > 1 {
        damage = scaled(damage, target.damage_taken_factor.unwrap_or(1.0));
    }
    (scaled(damage, attack.factor).saturating_add(attack.bonus).saturating_add(attacker.final_bonus), kind)
}

/// Converts a share to the 250ths that MuMain's bars use. Anything that is alive shows at least one.
pub(super) fn bar(left: u32, maximum: u32) -> u8 {
    (u64::from(left) * 250).div_ceil(maximum.max(1).into()).min(250) as u8
}

/// Collects a combatant's figures for one blow, with the effects of its buffs.
pub(super) fn fighter(cx: &Ctx, combatant: Combatant, attack: Attack, pvp: bool) -> Fighter {
    let buffs = cx.buffs_of(combatant);
    let mut fighter = match combatant {
        Combatant::Player(id) => Fighter::player(&cx.players[id], attack, pvp),
        Combatant::Monster(id) => {
            let mut figures = cx.monsters[id].figures;
            figures.defense = buffs.applied_to(Stat::DEFENSE, figures.defense.into()) as u32;
            figures.defense_rate = buffs.applied_to(Stat::DEFENSE_RATE, figures.defense_rate.into()) as u32;
            let greater_damage = buffs.applied_to(Stat::GREATER_DAMAGE, 0.0) as u32;
            Fighter { figures, greater_damage, ..Fighter::default() }
        }
    };
    fighter.figures.defense = scaled(fighter.figures.defense, buffs.applied_to(Stat::DEFENSE_FACTOR, 1.0));
    if attack.damage_type == DamageType::Physical {
        fighter.weakness = Chance::new(buffs.applied_to(Stat::WEAKNESS, 0.0));
    }
    fighter
}

/// Returns the upper end of the attacker's damage range for this attack.
pub(crate) fn hardest_blow(cx: &Ctx, attacker: Combatant, attack: Attack) -> u32 {
    fighter(cx, attacker, attack, false).figures.max_damage
}
