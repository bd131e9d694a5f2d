//! `skills.csv` and `skill-buffs.csv`.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_protocol::{BuffId, ClassId, SkillId};

use super::Ailment;
use crate::characters::Classes;
use crate::seed::{NameIndex, Record, Seed};
use crate::stats::{Formula, Mode, Sheet, Stat, Stats};

/// The furthest that a client sees.
const FURTHEST: u8 = 19;
const DAY: f64 = 86_400.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Kind {
    #[default]
    Targeted,
    Area,
    Aid(Helped),
    Teleport,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Helped {
    Caster,
    AnyPlayer,
    Member,
    PartyInSight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum DamageType {
    #[default]
    Physical,
    Wizardry,
    Curse,
}

/// The widths are to each side of its middle line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cone {
    pub start: f64,
    pub end: f64,
    pub length: f64,
}

/// What a buff does to one stat, by the caster's figures.
#[derive(Debug)]
pub(super) struct Boost {
    pub stat: Stat,
    pub mode: Mode,
    pub formula: Formula,
    pub most: f64,
}

#[derive(Debug)]
pub(super) struct Skill {
    pub id: SkillId,
    pub kind: Kind,
    pub classes: Vec<ClassId>,
    /// The classes that need not learn it.
    pub innate: Vec<ClassId>,
    pub needs_level: u16,
    pub needs: [(Stat, u32); 2],
    pub mana: u32,
    pub ability: u32,
    pub range: u8,
    pub damage_type: DamageType,
    pub damage: Formula,
    pub factor: Option<Formula>,
    pub hits: u8,
    pub radius: u8,
    pub cone: Option<Cone>,
    pub most_targets: usize,
    pub ailment: Option<Ailment>,
    pub buff: Option<BuffId>,
    pub boosts: Vec<Boost>,
    pub health: Formula,
    pub shield: Formula,
    seconds: Formula,
    most_seconds: f64,
}

impl Skill {
    fn read(row: &Record, stats: &Stats, classes: &Classes) -> Skill {
        use {DamageType::*, Helped::*};
        let kinds = [
            (Kind::Targeted, "targeted"),
            (Kind::Area, "area"),
            (Kind::Aid(Caster), "aid_self"),
            (Kind::Aid(AnyPlayer), "aid_player"),
            (Kind::Aid(Member), "aid_member"),
            (Kind::Aid(PartyInSight), "aid_party"),
            (Kind::Teleport, "teleport"),
        ];
        let formula = |key| row.optional_as(key, stats.formulas());
        let tiles = |key| row.optional_as(key, 0..=FURTHEST).unwrap_or(0);
        let [start, end, length] = ["cone_start", "cone_end", "cone_length"]
            .map(|key| row.optional_as(key, 0.0..=FURTHEST.into()).unwrap_or(0.0));
        Skill {
            id: SkillId(row.get("skill")),
            kind: row.get_as("kind", kinds),
            classes: classes.read_list(row),
            innate: row.list_as("innate", classes),
            needs_level: row.or_default("needs_level"),
            needs: [
                (Stat::ENERGY, row.or_default("needs_energy")),
                (Stat::COMMAND, row.or_default("needs_command")),
            ],
            mana: row.or_default("mana"),
            ability: row.or_default("ability"),
            range: tiles("range"),
            damage_type: row
                .optional_as(
                    "damage_type",
                    [(Physical, "physical"), (Wizardry, "wizardry"), (Curse, "curse")],
                )
                .unwrap_or_default(),
            damage: formula("damage").unwrap_or_default(),
            factor: formula("factor"),
            hits: row.optional_as("hits", 1..=10u8).unwrap_or(1),
            radius: tiles("radius"),
            cone: (length > 0.0).then_some(Cone { start, end, length }),
            most_targets: row.optional_as("most_targets", 1..=u16::MAX).unwrap_or(u16::MAX).into(),
            ailment: row.optional_as("ailment", Ailment::NAMES),
            buff: row.optional("effect").map(BuffId),
            boosts: Vec::new(),
            health: formula("health").unwrap_or_default(),
            shield: formula("shield").unwrap_or_default(),
            seconds: formula("seconds").unwrap_or_default(),
            most_seconds: row.optional_as("most_seconds", 0.0..=DAY).unwrap_or(DAY),
        }
    }

    /// Of its buff or ailment.
    pub fn duration(&self, caster: &Sheet) -> Duration {
        Duration::from_millis((1000.0 * self.seconds.value(caster).clamp(0.0, self.most_seconds)) as u64)
    }
}

#[derive(Debug)]
pub(crate) struct Skills(pub(super) BTreeMap<SkillId, Skill>);

impl Skills {
    pub fn has(&self, id: SkillId) -> bool {
        self.0.contains_key(&id)
    }

    pub fn load(seed: &Seed, stats: &Stats, classes: &Classes) -> Skills {
        let (mut skills, mut names) = (BTreeMap::new(), NameIndex::new("skill", "seed-data/skills.csv"));
        for row in seed.table("seed-data/skills.csv", "skill") {
            let skill = Skill::read(&row, stats, classes);
            let id = skill.id;
            names.add(&row.get::<String>("name"), id);
            row.require_new(skills.insert(id, skill).is_none(), "skill", format!("skill {}", id.0));
        }
        for row in seed.table("seed-data/skill-buffs.csv", "skill") {
            let boost = Boost {
                stat: row.get_as("stat", stats),
                mode: row.get_as("mode", Mode::NAMES),
                formula: row.get_as("formula", stats.formulas()),
                most: row.optional("max").unwrap_or(f64::MAX),
            };
            if let Some(skill) = skills.get_mut(&row.get_as("skill", &names)) {
                row.require(
                    skill.buff.is_some(),
                    "skill",
                    "this skill has no effect",
                    "give it one in skills.csv",
                );
                skill.boosts.push(boost);
            }
        }
        Skills(skills)
    }
}
