//! The skills, from `skills.csv`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ClassId, MonsterKind, SkillId};

use crate::data::buffs::{BuffDefinition, BuffDefinitions, Element};
use crate::data::classes::Classes;
use crate::data::monsters::Monsters;
use crate::data::skill_hits::HitPattern;
use crate::data::stats::{Formula, Sheet, Stat, Stats};
use crate::seed::{Chance, Complaint, NameIndex, Parser, Record, Seed};

/// The furthest that a client sees.
pub(super) const FURTHEST: u8 = 19;

/// How a skill is cast, and what it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Kind {
    #[default]
    Targeted,
    Area,
    /// The skill grows while its button is held, and strikes around the caster when it is let go.
    Charged,
    Aid(Helped),
    Summon,
    Teleport,
    TeleportAlly,
    SummonParty,
    /// The core takes its cost and shows it, and a plugin gives it an effect.
    Plugin,
}

/// Whom a healing skill or a buff can help.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Helped {
    Caster,
    AnyPlayer,
    Member,
    PartyInSight,
}

impl Kind {
    const NAMES: [(Kind, &str); 12] = [
        (Self::Targeted, "targeted"),
        (Self::Area, "area"),
        (Self::Charged, "charged"),
        (Self::Aid(Helped::Caster), "aid_self"),
        (Self::Aid(Helped::AnyPlayer), "aid_player"),
        (Self::Aid(Helped::Member), "aid_member"),
        (Self::Aid(Helped::PartyInSight), "aid_party"),
        (Self::Summon, "summon"),
        (Self::Teleport, "teleport"),
        (Self::TeleportAlly, "teleport_ally"),
        (Self::SummonParty, "summon_party"),
        (Self::Plugin, "plugin"),
    ];
}

/// The area that a skill covers in front of its caster. `start` and `end` are its widths to each side of its middle
/// line.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cone {
    pub start: f64,
    pub end: f64,
    pub length: f64,
}

/// The chances of what a skill's blow may do besides its damage. Only master skills give them.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Knocks {
    pub stun: Chance,
    /// The chance to throw the victim back.
    pub push: Chance,
    /// The chance to damage a piece of a player's armor.
    pub dent: Chance,
}

/// A row of `skills.csv`.
#[derive(Debug, Clone)]
pub(crate) struct Skill {
    pub id: SkillId,
    /// The skills whose place a master skill has taken, the ordinary one first. It is empty for an ordinary skill.
    pub replaced: Vec<SkillId>,
    pub knocks: Knocks,
    /// Damage that is added after everything else.
    pub final_damage: u32,
    pub kind: Kind,
    pub classes: Vec<ClassId>,
    /// The classes that need not learn it.
    pub innate: Vec<ClassId>,
    pub needs_level: u16,
    pub needs: [(Stat, u32); 2],
    /// A stat that the right weapon or mount gives.
    pub needs_gear: Option<Stat>,
    pub mana: u32,
    pub ability: u32,
    pub range: u8,
    /// The wait between two casts.
    pub delay: Duration,
    pub damage_type: DamageType,
    /// Ancient rings and pendants add to the skills of their element. It comes from `skill-elements.csv`.
    pub element: Option<Element>,
    pub damage: Formula,
    pub factor: Option<Formula>,
    /// The number of blows at each victim. With 0, the skill only inflicts its buff.
    pub hits: u8,
    pub radius: u8,
    pub cone: Option<Cone>,
    pub most_targets: usize,
    pub pattern: HitPattern,
    /// The strength of each leap after the first victim.
    pub chain: Vec<Chance>,
    pub combo_steps: Vec<u8>,
    /// The number by which clients begin to charge the skill.
    pub begun_by: Option<SkillId>,
    /// The extra damage at each stage of a charge.
    pub stages: Vec<u32>,
    pub summons: Option<MonsterKind>,
    pub buff: Option<Arc<BuffDefinition>>,
    pub health: Formula,
    pub shield: Formula,
}

impl Skill {
    /// Returns the ordinary skill that this one is, or has grown from.
    pub fn ordinary(&self) -> SkillId {
        self.replaced.first().copied().unwrap_or(self.id)
    }

    /// Returns whether a number means this skill. The number of a replaced skill still does, since a client's hot keys
    /// and its helper's settings keep it.
    pub fn answers_to(&self, number: SkillId) -> bool {
        self.id == number || self.replaced.contains(&number)
    }

    fn read(
        row: &Record,
        stats: &Stats,
        classes: &Classes,
        buffs: &BuffDefinitions,
        monsters: &Monsters,
    ) -> Skill {
        let formula = |key| row.optional_as(key, stats.formulas());
        let tiles = |key| row.optional_as(key, 0..=FURTHEST).unwrap_or(0);
        let [start, end, length] = ["cone_start", "cone_end", "cone_length"]
            .map(|key| row.optional_as(key, 0.0..=FURTHEST.into()).unwrap_or(0.0));
        let skill = Skill {
            id: SkillId(row.get("skill")),
            replaced: Vec::new(),
            knocks: Knocks::default(),
            final_damage: 0,
            kind: row.get_as("kind", Kind::NAMES),
            classes: classes.read_list(row),
            innate: row.list_as("innate", classes),
            needs_level: row.or_default("needs_level"),
            needs: [
                (Stat::ENERGY, row.or_default("needs_energy")),
                (Stat::COMMAND, row.or_default("needs_command")),
            ],
            needs_gear: row.optional_as("needs_gear", stats),
            mana: row.or_default("mana"),
            ability: row.or_default("ability"),
            range: tiles("range"),
            delay: row.or_default("delay"),
            damage_type: row.optional_as("damage_type", DamageType::NAMES).unwrap_or_default(),
            element: None,
            damage: formula("damage").unwrap_or_default(),
            factor: formula("factor"),
            hits: row.optional_as("hits", 0..=10u8).unwrap_or(1),
            radius: tiles("radius"),
            cone: (length > 0.0).then_some(Cone { start, end, length }),
            most_targets: row.optional_as("most_targets", 1..=u16::MAX).unwrap_or(u16::MAX).into(),
            pattern: HitPattern::default(),
            chain: row.list("chain"),
            combo_steps: row.list_as("combo_steps", 1..=STEPS),
            begun_by: row.optional("begun_by").map(SkillId),
            stages: row.list("stages"),
            summons: row.optional_as("summons", monsters),
            buff: row.optional_as("buff", buffs),
            health: formula("health").unwrap_or_default(),
            shield: formula("shield").unwrap_or_default(),
        };
        let fights =
            skill.summons.and_then(|kind| monsters.get(kind)).is_some_and(|kind| kind.behaviour.roams());
        row.require(
            fights == (skill.kind == Kind::Summon),
            "summons",
            "a summon, and only a summon, names a monster",
            "name one whose behaviour is monster",
        );
        row.require(
            skill.begun_by.is_some() == (skill.kind == Kind::Charged),
            "begun_by",
            "a charged skill, and only that, has `begun_by`",
            "give the client's number for its beginning",
        );
        row.require(skill.chain.len() <= 10, "chain", "the chain has over 10 leaps", "remove some");
        skill
    }
}

/// All skills. As a parser, it finds one by its name or number.
#[derive(Debug)]
pub(crate) struct Skills {
    pub all: BTreeMap<SkillId, Skill>,
    names: NameIndex<SkillId>,
}

impl Skills {
    /// Returns whether the data has this skill.
    pub fn has(&self, id: SkillId) -> bool {
        self.all.contains_key(&id)
    }

    /// Reads `skills.csv` and `skill-hits.csv`. Mistakes are reported to `seed`.
    pub fn load(
        seed: &Seed,
        stats: &Stats,
        classes: &Classes,
        buffs: &BuffDefinitions,
        monsters: &Monsters,
    ) -> Skills {
        let mut all = BTreeMap::new();
        let mut names = NameIndex::new("skill", "seed-data/skills.csv");
        for row in seed.table("seed-data/skills.csv", "skill") {
            let skill = Skill::read(&row, stats, classes, buffs, monsters);
            let id = skill.id;
            names.add(&row.get::<String>("name"), id);
            names.add_former(row.replaced("name"), id);
            row.require_new(all.insert(id, skill).is_none(), "skill", format!("skill {}", id.0));
        }
        for row in seed.table("seed-data/skill-hits.csv", "skill") {
            let pattern = HitPattern::read(&row);
            // An admin who removes a skill need not know of its row here.
            if let Some(skill) = all.get_mut(&SkillId(row.get("skill"))) {
                skill.pattern = pattern;
            }
        }
        let mut skills = Skills { all, names };
        skills.load_elements(seed);
        skills
    }

    fn load_elements(&mut self, seed: &Seed) {
        for row in seed.table_about("seed-data/skill-elements.csv", "skill", "seed-data/skills.csv", &*self) {
            let element = row.optional_as("element", Element::NAMES);
            if let Some(skill) = row.optional_as("skill", &*self).and_then(|id| self.all.get_mut(&id)) {
                skill.element = element;
            }
        }
    }
}

impl Parser for Skills {
    type Value = SkillId;

    fn parse(&self, text: &str) -> Result<SkillId, Complaint> {
        let by_number = text.parse().ok().map(|number| Some(SkillId(number)).filter(|id| self.has(*id)));
        self.names.by_number_or_name(text, by_number)
    }
}

/// The number of skills in a combo.
pub(crate) const STEPS: u8 = 3;

/// Which of a player's damage ranges a blow uses. A monster has only one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum DamageType {
    #[default]
    Physical,
    Wizardry,
    Curse,
    Fenrir,
    Raven,
}

impl DamageType {
    pub const NAMES: [(DamageType, &str); 4] = [
        (Self::Physical, "physical"),
        (Self::Wizardry, "wizardry"),
        (Self::Curse, "curse"),
        (Self::Fenrir, "fenrir"),
    ];

    /// Returns the least and the most damage of this type on a sheet, and the factor that applies to both.
    pub(crate) fn range(self, sheet: &Sheet) -> (u32, u32, f64) {
        let (least, most, factor) = match self {
            Self::Physical => (Stat::MINIMUM_DAMAGE, Stat::MAXIMUM_DAMAGE, 1.0),
            Self::Wizardry => {
                (Stat::MINIMUM_WIZARDRY, Stat::MAXIMUM_WIZARDRY, sheet.get(Stat::WIZARDRY_FACTOR))
            }
            Self::Curse => (Stat::MINIMUM_CURSE, Stat::MAXIMUM_CURSE, sheet.get(Stat::CURSE_FACTOR)),
            Self::Fenrir => (Stat::FENRIR_DAMAGE, Stat::FENRIR_DAMAGE, 1.0),
            Self::Raven => (Stat::MINIMUM_RAVEN, Stat::MAXIMUM_RAVEN, 1.0 + sheet.get(Stat::RAVEN_BONUS)),
        };
        (sheet.whole(least), sheet.whole(most), factor)
    }
}
