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
    /// What the caster's gear adds to both ends of the range, for the skill's element.
    pub for_element: u32,
    pub factor: f64,
    /// Damage that is added after everything else.
    pub bonus: u32,
    pub is_skill: bool,
}

impl Attack {
    /// An ordinary blow, without a skill.
    pub const PLAIN: Attack = Attack {
        damage_type: DamageType::Physical,
        damage: 0,
        for_element: 0,
        factor: 1.0,
        bonus: 0,
        is_skill: false,
    };
}

/// The figures of one side of a blow. A figure that is not set has no effect.
#[derive(Default)]
pub(super) struct Fighter {
    figures: Figures,
    critical: Chance,
    excellent: Chance,
    ignores_defense: Chance,
    dual_wielding: bool,
    /// What master skills add to a weapon's or a raven's blow. Two weapons do not double it.
    mastery_damage: u32,
    critical_bonus: u32,
    excellent_bonus: u32,
    /// The share that a two-handed weapon adds to the damage that has passed the defense.
    two_handed_bonus: f64,
    doubles: Chance,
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
        let is_physical = attack.damage_type == DamageType::Physical;
        let for_skill = match attack.damage_type {
            DamageType::Fenrir => 0,
            _ if attack.is_skill => sheet.whole(Stat::SKILL_DAMAGE_BONUS).saturating_add(attack.for_element),
            _ => 0,
        };
        let least = least.saturating_add(for_skill);
        let most = most.saturating_add(for_skill);
        let against_players = if pvp && !is_raven { sheet.whole(Stat::PVP_DAMAGE_BONUS) } else { 0 };
        let swings_with_both_hands = is_physical && sheet.get(Stat::TWO_HANDED) > 0.0;
        Fighter {
            figures: Figures {
                level: player.total_level(),
                health: player.maximum().health,
                min_damage: scaled(least.saturating_add(attack.damage), factor),
                max_damage: scaled(
                    most.saturating_add(attack.damage).saturating_add(attack.damage / 2),
                    factor,
                ),
                defense: either(Stat::DEFENSE, Stat::DEFENSE_PVP),
                attack_rate: if is_raven {
                    sheet.whole(Stat::RAVEN_ATTACK_RATE)
                } else {
                    either(Stat::ATTACK_RATE, Stat::ATTACK_RATE_PVP)
                },
                defense_rate: either(Stat::DEFENSE_RATE, Stat::DEFENSE_RATE_PVP),
            },
            critical: chance(if is_raven { Stat::RAVEN_CRITICAL_CHANCE } else { Stat::CRITICAL_CHANCE }),
            excellent: Chance::new(
                sheet.get(Stat::EXCELLENT_CHANCE)
                    + if is_raven { sheet.get(Stat::RAVEN_EXCELLENT_CHANCE) } else { 0.0 },
            ),
            mastery_damage: match attack.damage_type {
                DamageType::Physical => sheet.whole(Stat::MASTERY_DAMAGE),
                DamageType::Raven => sheet.whole(Stat::RAVEN_DAMAGE),
                _ => 0,
            },
            ignores_defense: chance(Stat::IGNORE_DEFENSE_CHANCE),
            dual_wielding: is_physical && sheet.get(Stat::DUAL_WIELDING) > 0.0,
            critical_bonus: sheet.whole(Stat::CRITICAL_BONUS),
            excellent_bonus: sheet.whole(Stat::EXCELLENT_BONUS),
            two_handed_bonus: if swings_with_both_hands { sheet.get(Stat::TWO_HANDED_BONUS) } else { 0.0 },
            doubles: if is_raven { Chance::default() } else { chance(Stat::DOUBLE_DAMAGE_CHANCE) },
            greater_damage: sheet.whole(Stat::GREATER_DAMAGE),
            final_bonus: sheet.whole(Stat::FINAL_DAMAGE_BONUS).saturating_add(against_players),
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

/// What one blow came to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Blow {
    /// A damage of 0 is a miss.
    pub damage: u32,
    pub kind: DamageKind,
    /// Whether the damage has been doubled.
    pub is_double: bool,
}

/// The result of a blow that missed.
pub(super) const MISS: Blow = Blow { damage: 0, kind: DamageKind::Normal, is_double: false };

/// Rolls one blow.
pub(super) fn blow(
    attacker: &Fighter,
    attack: Attack,
    target: &Fighter,
    pvp: bool,
    rng: &mut impl Rng,
) -> Blow {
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
    let is_excellent = kind == DamageKind::Excellent;
    let is_physical = attack.damage_type == DamageType::Physical;
    let raised = |damage| scaled(damage, EXCELLENT).saturating_add(attacker.excellent_bonus);
    if is_excellent && is_physical {
        damage = raised(damage);
    }
    damage = damage.saturating_mul(if attacker.dual_wielding { 2 } else { 1 });
    damage = damage.saturating_add(attacker.mastery_damage);
    if attacker.ignores_defense.happens(rng) {
        kind = DamageKind::IgnoresDefense;
    } else {
        damage = damage.saturating_sub(defense);
    }
    if is_excellent && !is_physical {
        damage = raised(damage);
    }
    damage = scaled(damage, 1.0 + attacker.two_handed_bonus).saturating_add(attacker.greater_damage);
    damage = scaled(damage, 1.0 - attacker.weakness.value());
    if defense_rate > attack_rate && !pvp {
        damage = scaled(damage, 0.3);
    }
    damage = scaled(damage, 1.0 - target.absorbed.value()).max(u32::from(level / 10).max(1));
    damage = scaled(damage, attacker.damage_factor.unwrap_or(1.0));
    if damage > 1 {
        damage = scaled(damage, target.damage_taken_factor.unwrap_or(1.0));
    }
    damage = scaled(damage, attack.factor).saturating_add(attack.bonus).saturating_add(attacker.final_bonus);
    let is_double = damage > 0 && attacker.doubles.happens(rng);
    Blow { damage: damage.saturating_mul(if is_double { 2 } else { 1 }), kind, is_double }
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
            figures.min_damage = figures.min_damage.saturating_add(attack.damage);
            figures.max_damage = figures.max_damage.saturating_add(attack.damage);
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
