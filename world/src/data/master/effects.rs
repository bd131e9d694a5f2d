//! What master skills do, from `effects.csv` and `gear.csv`.

use std::sync::Arc;

use devias_protocol::{ItemKind, SkillId, Slot};

use crate::data::buffs::BuffDefinition;
use crate::data::items::{Belongings, Items};
use crate::data::skills::{Skill, Skills};
use crate::data::stats::{Contribution, Giver, Mode, Stat, Stats, Term};
use crate::seed::{Chance, NameIndex, Record, Seed};

/// What an effect changes. The first two change the character's own stats, and the others change one skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Kind {
    #[default]
    Stat,
    /// Like `Stat`, but each of two weapons counts for half.
    StatByHand,
    Damage,
    FinalDamage,
    Health,
    HealthShare,
    StunChance,
    PushChance,
    DentChance,
    BuffStat,
    BuffStrength,
    BuffSeconds,
    BuffChance,
    HarmShare,
    HarmDamage,
}

impl Kind {
    const NAMES: [(Kind, &str); 15] = [
        (Self::Stat, "stat"),
        (Self::StatByHand, "stat_by_hand"),
        (Self::Damage, "damage"),
        (Self::FinalDamage, "final_damage"),
        (Self::Health, "health"),
        (Self::HealthShare, "health_share"),
        (Self::StunChance, "stun_chance"),
        (Self::PushChance, "push_chance"),
        (Self::DentChance, "dent_chance"),
        (Self::BuffStat, "buff_stat"),
        (Self::BuffStrength, "buff_strength"),
        (Self::BuffSeconds, "buff_seconds"),
        (Self::BuffChance, "buff_chance"),
        (Self::HarmShare, "harm_share"),
        (Self::HarmDamage, "harm_damage"),
    ];

    fn is_passive(self) -> bool {
        matches!(self, Self::Stat | Self::StatByHand)
    }

    /// Returns whether the skill has the part that this kind of effect changes.
    fn suits(self, skill: &Skill) -> bool {
        match self {
            Self::BuffStat | Self::BuffStrength | Self::BuffSeconds => skill.buff.is_some(),
            Self::BuffChance => skill.buff.as_ref().is_some_and(|buff| buff.chance.is_some()),
            Self::HarmShare | Self::HarmDamage => skill.buff.as_ref().is_some_and(|buff| buff.harm.is_some()),
            _ => true,
        }
    }
}

/// The sorts of weapon, shield and mount that an effect can ask for.
pub(super) struct GearSorts {
    all: Vec<Arc<[ItemKind]>>,
    names: NameIndex<usize>,
}

impl GearSorts {
    /// Reads `gear.csv`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, items: &Items) -> GearSorts {
        let mut all = Vec::new();
        let mut names = NameIndex::new("gear", "seed-data/master/gear.csv");
        for row in seed.table("seed-data/master/gear.csv", "gear") {
            let name: String = row.get("gear");
            row.require_new(names.add(&name, all.len()), "gear", &name);
            all.push(row.list_as("items", items).into());
        }
        GearSorts { all, names }
    }
}

/// A row of `effects.csv`.
#[derive(Debug)]
pub(super) struct Effect {
    kind: Kind,
    /// The ordinary skill that it changes. It is `None` if the effect is passive.
    pub on: Option<SkillId>,
    stat: Stat,
    mode: Mode,
    scale: f64,
    /// Whether the skill's figure is a divisor, as in "restores max life / 5.77".
    divides: bool,
    /// The effect works only while one of these is worn.
    gear: Option<Arc<[ItemKind]>>,
}

impl Effect {
    pub fn read(row: &Record, stats: &Stats, skills: &Skills, sorts: &GearSorts) -> Effect {
        let kind: Kind = row.get_as("effect", Kind::NAMES);
        let mut effect = Effect {
            kind,
            on: row.optional_as("on", skills),
            stat: Stat::default(),
            mode: row.optional_as("mode", Mode::NAMES).unwrap_or_default(),
            scale: row.optional_as("scale", -1000.0..=1000.0).unwrap_or(1.0),
            divides: row.or_default("divides"),
            gear: row.optional_as("gear", &sorts.names).map(|sort| sorts.all[sort].clone()),
        };
        if kind.is_passive() || kind == Kind::BuffStat {
            effect.stat = stats.read_given(row);
            let giver = if kind.is_passive() { Giver::ClassOrItem } else { Giver::Buff };
            stats.note_gift(effect.stat, Term::default(), giver, row);
        } else {
            row.require(!row.has("stat"), "stat", "this effect changes no stat", "leave the cell empty");
        }
        row.require(
            row.has("on") != kind.is_passive(),
            "on",
            "`stat` and `stat_by_hand` are on no skill, and all other effects are on one",
            "name the ordinary skill that is changed, or leave the cell empty",
        );
        row.require(
            kind.is_passive() || effect.gear.is_none(),
            "gear",
            "only `stat` and `stat_by_hand` can ask for gear",
            "leave the cell empty",
        );
        row.require(
            effect.on.and_then(|on| skills.all.get(&on)).is_none_or(|skill| kind.suits(skill)),
            "effect",
            "that skill has no buff with such a figure",
            "choose another effect or another skill",
        );
        effect
    }

    /// Converts the figure that a skill shows to the amount of this effect.
    pub fn amount(&self, shown: f64) -> f64 {
        if self.divides { self.scale / shown } else { self.scale * shown }
    }

    /// Returns the amount as a stat takes it. A factor is 1 more than the share that it adds.
    fn in_mode(&self, amount: f64) -> f64 {
        if self.mode == Mode::Multiply { 1.0 + amount } else { amount }
    }

    /// Returns what a passive effect gives to a character with these items, if anything.
    pub fn contribution(&self, amount: f64, belongings: &Belongings, items: &Items) -> Option<Contribution> {
        let share = self.gear.as_ref().map_or(1.0, |gear| self.share_of(gear, belongings, items));
        let term = Term::constant(self.in_mode(amount * share));
        (self.kind.is_passive() && share > 0.0).then_some(Contribution {
            stat: self.stat,
            mode: self.mode,
            term,
        })
    }

    /// Returns how much of the effect the worn items earn, from 0 to 1. A broken item does not count.
    fn share_of(&self, gear: &[ItemKind], belongings: &Belongings, items: &Items) -> f64 {
        let worn = || belongings.worn().filter(|placed| placed.item.state.durability > 0);
        let fitting = worn().filter(|placed| gear.contains(&placed.item.state.kind)).count();
        if self.kind != Kind::StatByHand {
            return fitting.min(1) as f64;
        }
        let in_hands = worn().filter(|placed| [Slot::WEAPON, Slot::OFF_HAND].contains(&placed.slot));
        let weapons = in_hands
            .filter_map(|placed| items.get(placed.item.state.kind))
            .filter(|item| item.affects(Stat::WEAPON_MINIMUM_DAMAGE));
        fitting as f64 / weapons.count().max(fitting).max(1) as f64
    }

    /// Applies the effect to a caster's own copy of the skill that it is on.
    pub fn strengthen(&self, skill: &mut Skill, amount: f64) {
        let raised = |chance: Chance| Chance::new(chance.value() + amount);
        let knocks = &mut skill.knocks;
        match self.kind {
            Kind::Stat | Kind::StatByHand => {}
            Kind::Damage => skill.damage.add(amount.floor()),
            Kind::FinalDamage => skill.final_damage = skill.final_damage.saturating_add(amount as u32),
            Kind::Health => skill.health.add(amount),
            Kind::HealthShare => skill.health.add_share(amount),
            Kind::StunChance => knocks.stun = raised(knocks.stun),
            Kind::PushChance => knocks.push = raised(knocks.push),
            Kind::DentChance => knocks.dent = raised(knocks.dent),
            _ => {
                if let Some(buff) = &mut skill.buff {
                    self.strengthen_buff(Arc::make_mut(buff), amount);
                }
            }
        }
    }

    fn strengthen_buff(&self, buff: &mut BuffDefinition, amount: f64) {
        match (self.kind, &mut buff.chance, &mut buff.harm) {
            (Kind::BuffChance, Some(chance), _) => chance.add(amount),
            (Kind::HarmShare, _, Some((_, share))) => *share = Chance::new(share.value() + amount),
            (Kind::HarmDamage, ..) => buff.extra_harm = buff.extra_harm.saturating_add(amount as u32),
            (Kind::BuffStat, ..) => buff.add_boost(self.stat, self.mode, self.in_mode(amount)),
            (Kind::BuffStrength, ..) => buff.add_strength(amount),
            (Kind::BuffSeconds, ..) => buff.extra_seconds += amount,
            _ => {}
        }
    }
}
