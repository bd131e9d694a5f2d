//! What every skill of every tree does. Something is measured before and after the skill is learnt, and the change is
//! compared with the sample's figure.

use devias_world::stats::Stat;

use super::probes::{Happening, Lab, Probe};
use super::*;

type Gear = &'static [(&'static str, Slot)];

const ONE_HANDED_SWORD: Gear = &[("Kris", Slot::WEAPON)];
const TWO_HANDED_SWORD: Gear = &[("Sword of Salamander", Slot::WEAPON)];
const MACE: Gear = &[("Mace", Slot::WEAPON)];
const SPEAR: Gear = &[("Light Spear", Slot::WEAPON)];
const ONE_HANDED_STAFF: Gear = &[("Skull Staff", Slot::WEAPON)];
const TWO_HANDED_STAFF: Gear = &[("Angelic Staff", Slot::WEAPON)];
const SHIELD: Gear = &[("Small Shield", Slot::OFF_HAND)];
const BOW: Gear = &[("Short Bow", Slot::OFF_HAND), ("Arrows", Slot::WEAPON)];
const CROSSBOW: Gear = &[("Crossbow", Slot::WEAPON), ("Bolt", Slot::OFF_HAND)];
const STICK: Gear = &[("5/14", Slot::WEAPON)];
const BOOK: Gear = &[("5/21", Slot::OFF_HAND)];
const SCEPTER: Gear = &[("Battle Scepter", Slot::WEAPON)];
const HORSE: Gear = &[("Dark Horse", Slot::PET)];
const GLOVE: Gear = &[("Sacred Glove", Slot::WEAPON)];

/// How a probe's reading should follow a skill's figure.
#[derive(Debug, Clone, Copy)]
struct Check {
    probe: Probe,
    /// Converts the sample's figure to the change.
    change: fn(f64) -> f64,
    /// Whether the change is a share of what is measured with an empty tree.
    is_share: bool,
}

impl Check {
    fn by(self, change: fn(f64) -> f64) -> Check {
        Check { change, ..self }
    }

    /// Returns how far a reading may be off.
    fn tolerance(&self) -> f64 {
        match self.probe {
            Probe::Sheet(_) | Probe::BuffGain(..) | Probe::BuffFactor(..) => 0.002,
            Probe::BuffSeconds(..) => 0.01,
            Probe::AfterKill(_) | Probe::Bleeding | Probe::Weakening | Probe::Denting => 0.0005,
            Probe::Chance(_) => 0.03,
            Probe::Wear(..) => 2.0,
            _ => 1.0,
        }
    }
}

fn adds(probe: Probe) -> Check {
    Check { probe, change: |value| value, is_share: false }
}

fn adds_share(probe: Probe) -> Check {
    Check { is_share: true, ..adds(probe) }
}

fn stat(stat: Stat) -> Check {
    adds(Probe::Sheet(stat))
}

fn spares(item: &'static str, slot: Slot) -> Check {
    adds_share(Probe::Wear(item, slot)).by(|percent| -percent / 100.0)
}

fn after_kill(pool: fn(Vitals) -> u32) -> Check {
    adds(Probe::AfterKill(pool)).by(f64::recip)
}

fn chance(happening: Happening) -> Check {
    adds(Probe::Chance(happening))
}

/// Returns the gear without which a skill must do nothing.
fn gear_for(skill: u16) -> Gear {
    match skill {
        349 | 353 => ONE_HANDED_SWORD,
        348 | 352 => TWO_HANDED_SWORD,
        350 | 354 => MACE,
        351 | 355 => SPEAR,
        397 | 400 => ONE_HANDED_STAFF,
        398 | 401 => TWO_HANDED_STAFF,
        399 | 402 | 437 | 440 | 528 | 532 => SHIELD,
        435 | 438 => BOW,
        436 | 439 => CROSSBOW,
        465 | 467 => STICK,
        466 | 468 => BOOK,
        527 | 529 | 531 | 533 => SCEPTER,
        510 => HORSE,
        568 | 571 => GLOVE,
        _ => &[],
    }
}

/// Returns the gear without which the strengthened skill cannot be cast.
fn gear_to_cast(skill: u16) -> Gear {
    match skill {
        414 | 416 | 424 => BOW,
        558 | 560 => GLOVE,
        _ => &[],
    }
}

fn checks_of(sample: &Sample) -> Vec<Check> {
    let wizardry = [stat(Stat::MINIMUM_WIZARDRY), stat(Stat::MAXIMUM_WIZARDRY)];
    let curse = [stat(Stat::MINIMUM_CURSE), stat(Stat::MAXIMUM_CURSE)];
    // OpenMU lengthens these buffs by a hundred times the share that it adds.
    let longer = |skill, buff| adds(Probe::BuffSeconds(skill, buff)).by(|share| 100.0 * share);
    let stronger_attack = adds_share(Probe::BuffGain(28, Stat::GREATER_DAMAGE));
    let stronger_defense = adds_share(Probe::BuffGain(27, Stat::DEFENSE));
    // Berserker adds a share of the damage that comes from energy.
    let berserk = |stat| adds(Probe::BuffGain(218, stat)).by(|share| share * Lab::ENERGY / 4.0);
    match sample.skill {
        386 | 397 | 398 | 465 | 488 => wizardry.into(),
        466 => curse.into(),
        457 => [wizardry, curse].concat(),
        471 => vec![wizardry[0], curse[0]],
        353 | 400 | 438 | 468 => vec![stat(Stat::ATTACK_SPEED)],
        384 => vec![adds(Probe::SkillDamage(1)).by(f64::floor), adds(Probe::ExtraPoison).by(f64::floor)],
        458 => vec![adds(Probe::SkillDamage(214)).by(f64::floor), adds(Probe::Healing(214))],
        417 => vec![stronger_defense],
        420 => vec![stronger_attack],
        422 => vec![stronger_attack, longer(28, "Greater Damage")],
        423 => vec![stronger_defense, longer(27, "Greater Defense")],
        469 => vec![berserk(Stat::MAXIMUM_CURSE)],
        470 => vec![berserk(Stat::MAXIMUM_WIZARDRY), adds(Probe::BuffFactor(218, Stat::MAGIC_SPEED))],
        _ => vec![only_check_of(sample)],
    }
}

fn only_check_of(sample: &Sample) -> Check {
    match sample.skill {
        300 | 578 => {
            let armor = match sample.class {
                GRAND_MASTER => "Pad Armor",
                HIGH_ELF => "Vine Armor",
                DIMENSION_MASTER => "8/39",
                _ => "Leather Armor",
            };
            spares(armor, Slot::ARMOR[1])
        }
        305 | 583 => spares("Ring of Ice", Slot(10)),
        312 | 590 => spares("Guardian Angel", Slot::PET),
        535 => spares("Dark Horse", Slot::PET),
        301 | 579 => stat(Stat::DEFENSE_RATE_PVP),
        302 | 580 => stat(Stat::MAXIMUM_SHIELD),
        303 | 581 => stat(Stat::MANA_RECOVERY_SHARE),
        304 | 582 => stat(Stat::POISON_RESISTANCE),
        306 | 584 => stat(Stat::SHIELD_RECOVERY_SHARE),
        307 | 585 => stat(Stat::HEALTH_RECOVERY_SHARE),
        308 | 586 => stat(Stat::LIGHTNING_RESISTANCE),
        309 | 587 => stat(Stat::BASE_DEFENSE),
        310 | 588 => stat(Stat::ABILITY_RECOVERY_SHARE),
        311 | 589 => stat(Stat::ICE_RESISTANCE),
        313 | 591 => adds_share(Probe::Sheet(Stat::DEFENSE_RATE)).by(|factor| factor - 1.0),
        325 | 599 => stat(Stat::ATTACK_RATE),
        334 | 600 => stat(Stat::MAXIMUM_HEALTH),
        338 | 601 => stat(Stat::MAXIMUM_MANA),
        347 | 603 => stat(Stat::ATTACK_RATE_PVP),
        357 | 604 => adds_share(Probe::ManaPaid).by(|share| -share),
        358 | 605 => after_kill(|pools| pools.shield),
        359 | 606 => after_kill(|pools| pools.health),
        362 | 608 => after_kill(|pools| pools.mana),
        361 | 442 | 607 => stat(Stat::MINIMUM_DAMAGE),
        405 => stat(Stat::MINIMUM_WIZARDRY),
        335 | 348..=351 | 421 | 435 | 436 | 485 | 513 | 527 | 557 | 568 => adds(Probe::Blow),
        533 => adds(Probe::Blow).by(|per_point| per_point * Lab::COMMAND),
        352 | 401 | 439 | 467 | 531 => adds(Probe::BlowAtPlayer),
        355 | 571 => stat(Stat::DOUBLE_DAMAGE_CHANCE),
        399 | 437 | 510 | 528 => stat(Stat::DEFENSE),
        402 | 440 | 532 => stat(Stat::DEFENSE_RATE),
        418 => stat(Stat::EXTRA_ARROWS),
        332 => chance(Happening::Push(41)),
        453 => chance(Happening::Push(225)),
        333 => chance(Happening::DamagedArmor),
        354 => chance(Happening::Stun(None)),
        452 => chance(Happening::Stun(Some(224))),
        514 => chance(Happening::Stun(Some(61))),
        516 => chance(Happening::Stun(Some(62))),
        454 => chance(Happening::Sleep),
        356 => adds(Probe::BuffFactor(48, Stat::MAXIMUM_HEALTH)),
        360 => adds(Probe::BuffFactor(48, Stat::MAXIMUM_MANA)),
        380 => adds(Probe::BuffFactor(233, Stat::MAXIMUM_WIZARDRY)),
        383 => adds(Probe::BuffGain(233, Stat::CRITICAL_CHANCE)),
        403 => adds(Probe::BuffGain(16, Stat::BARRIER_SHARE)),
        404 => adds(Probe::BuffSeconds(16, "Soul Barrier")),
        441 => adds(Probe::BuffFactor(77, Stat::DAMAGE_FACTOR)),
        511 => adds(Probe::BuffGain(64, Stat::CRITICAL_BONUS)),
        515 => adds(Probe::BuffSeconds(64, "Increase Critical Damage")),
        517 => adds(Probe::BuffGain(64, Stat::CRITICAL_CHANCE)),
        569 => adds(Probe::BuffFactor(268, Stat::DEFENSE_RATE)),
        572 => adds(Probe::BuffGain(268, Stat::DEFENSE)),
        573 => adds(Probe::BuffGain(267, Stat::VITALITY)),
        413 => adds_share(Probe::Healing(26)).by(|percent| percent / 100.0),
        415 => adds_share(Probe::Summon(|figures| figures.health)),
        419 => adds_share(Probe::Summon(|figures| figures.defense)),
        448 => adds(Probe::SkillBlow(223)),
        449 => adds(Probe::SkillBlow(224)),
        450 => adds(Probe::SkillBlow(225)),
        451 => adds(Probe::Bleeding),
        526 | 529 => adds(Probe::RavenBlow),
        530 => stat(Stat::RAVEN_CRITICAL_CHANCE),
        534 => chance(Happening::ExcellentRaven),
        554 => adds(Probe::Weakening),
        555 => adds(Probe::Denting).by(f64::abs),
        _ => adds(Probe::SkillDamage(sample.replaces.expect("a check for the skill"))).by(f64::floor),
    }
}

/// Learns a skill level by level, and returns a line for each reading that is wrong.
fn faults_of(sample: &Sample, check: Check, has_gear: bool) -> Vec<String> {
    let mut lab = Lab::new(sample.class);
    let ann = lab.ann;
    let asked_for = gear_for(sample.skill);
    for (item, slot) in gear_to_cast(sample.skill).iter().chain(asked_for.iter().filter(|_| has_gear)) {
        lab.put_on(ann, item, *slot);
    }
    let unit = if check.is_share { lab.measure(check.probe) } else { 1.0 };
    open(&mut lab.kit, ann, sample);
    let before = lab.measure(check.probe);
    let is_slow = matches!(check.probe, Probe::Chance(_));
    let levels =
        if is_slow { vec![sample.max_level] } else { vec![sample.first_points, 10, sample.max_level] };
    let mut faults = Vec::new();
    for level in levels {
        raise(&mut lab.kit, ann, sample.skill, level);
        let change = lab.measure(check.probe) - before;
        let expected = if has_gear { unit * (check.change)(sample.value(level)) } else { 0.0 };
        let is_right = (change - expected).abs() <= check.tolerance();
        if !is_right {
            let skill = sample.skill;
            faults.push(format!(
                "{skill} at level {level}: {:?} changes by {change}, not {expected}",
                check.probe
            ));
        }
    }
    faults
}

fn every_skill_has_its_effect(class: ClassId) {
    let mut faults = Vec::new();
    for sample in samples::tree_of(class) {
        for check in checks_of(&sample) {
            faults.extend(faults_of(&sample, check, true));
            if !gear_for(sample.skill).is_empty() {
                faults.extend(faults_of(&sample, check, false));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn of_the_grand_master() {
    every_skill_has_its_effect(GRAND_MASTER);
}

#[test]
fn of_the_blade_master() {
    every_skill_has_its_effect(BLADE_MASTER);
}

#[test]
fn of_the_high_elf() {
    every_skill_has_its_effect(HIGH_ELF);
}

#[test]
fn of_the_duel_master() {
    every_skill_has_its_effect(DUEL_MASTER);
}

#[test]
fn of_the_lord_emperor() {
    every_skill_has_its_effect(LORD_EMPEROR);
}

#[test]
fn of_the_dimension_master() {
    every_skill_has_its_effect(DIMENSION_MASTER);
}

#[test]
fn of_the_fist_master() {
    every_skill_has_its_effect(FIST_MASTER);
}

/// The strengthener of one-handed swords adds 44.08 at level 20.
#[test]
fn each_of_two_weapons_earns_half_of_its_strengthener() {
    let gains = ["Kris", "Mace"].map(|second| {
        let mut lab = Lab::new(BLADE_MASTER);
        lab.put_on(lab.ann, "Kris", Slot::WEAPON);
        lab.put_on(lab.ann, second, Slot::OFF_HAND);
        let before = lab.measure(Probe::Blow);
        learn(&mut lab.kit, lab.ann, 349, 20);
        lab.measure(Probe::Blow) - before
    });
    assert_eq!(gains, [44.0, 22.0]);
}

/// Twisting Slash Strengthener adds 52 at level 10.
#[test]
fn a_mastery_keeps_the_damage_of_the_strengthener_that_it_replaces() {
    let mut lab = Lab::new(BLADE_MASTER);
    let plain = lab.measure(Probe::SkillDamage(41));
    learn(&mut lab.kit, lab.ann, 332, 1);
    assert_eq!((lab.measure(Probe::SkillDamage(41)) - plain).round(), 52.0);
}
