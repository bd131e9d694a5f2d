//! All master skills, and what those that a character has learnt do for it.

use std::borrow::Cow;
use std::collections::BTreeMap;

use devias_protocol::{ClassId, SkillId};

use super::effects::{Effect, GearSorts};
use super::mastery::Mastery;
use super::skill::{MasterSkill, Place};
use crate::data::classes::Classes;
use crate::data::items::{Belongings, Items};
use crate::data::skills::{FURTHEST, Skill, Skills};
use crate::data::stats::{Contribution, Stats};
use crate::seed::{Record, Seed};

/// The trees of all classes.
#[derive(Debug, Default)]
pub(crate) struct MasterTree {
    skills: BTreeMap<SkillId, MasterSkill>,
    /// The master skills that are cast. Each is a copy of the skill that it replaces, with its own number and cost.
    casts: BTreeMap<SkillId, Skill>,
}

impl MasterTree {
    /// Reads the four tables of `seed-data/master/`. Mistakes are reported to `seed`.
    pub fn load(
        seed: &Seed,
        stats: &Stats,
        classes: &Classes,
        items: &Items,
        ordinary: &Skills,
    ) -> MasterTree {
        let mut tree = MasterTree::default();
        let rows = seed.table("seed-data/master/skills.csv", "skill");
        for row in &rows {
            tree.read_skill(row, ordinary);
        }
        for row in seed.table("seed-data/master/tree.csv", "skill") {
            tree.read_place(&row, classes);
        }
        let gear = GearSorts::load(seed, items);
        for row in seed.table("seed-data/master/effects.csv", "skill") {
            let effect = Effect::read(&row, stats, ordinary, &gear);
            if let Some(skill) = tree.skill_of_row(&row) {
                skill.effects.push(effect);
            }
        }
        if seed.is_clean() {
            for row in &rows {
                tree.check_skill(row, ordinary);
            }
        }
        tree
    }

    fn read_skill(&mut self, row: &Record, ordinary: &Skills) {
        let skill = MasterSkill::read(row);
        let id = skill.id;
        let is_new = !ordinary.has(id) && self.skills.insert(id, skill).is_none();
        row.require_new(is_new, "skill", format!("skill {}", id.0));

        let mana = row.or_default("mana");
        let ability = row.or_default("ability");
        let range = row.optional_as("range", 1..=FURTHEST);
        let Some(replaces) = row.optional("replaces").map(SkillId) else { return };
        let Some(replaced) = ordinary.all.get(&replaces).or(self.casts.get(&replaces)) else {
            let problem = format!("there is no skill {} that could be replaced", replaces.0);
            row.require(false, "replaces", problem, "name an ordinary skill, or one above that replaces one");
            return;
        };
        let mut cast = Skill { id, mana, ability, ..replaced.clone() };
        cast.replaced.push(replaces);
        if let Some(range) = range {
            cast.range = range;
            if let Some(cone) = &mut cast.cone {
                cone.length = range.into();
            }
        }
        self.casts.insert(id, cast);
    }

    /// Returns the master skill that a row names, and reports a mistake if there is none.
    fn skill_of_row(&mut self, row: &Record) -> Option<&mut MasterSkill> {
        let id = SkillId(row.get("skill"));
        let skill = self.skills.get_mut(&id);
        let problem = format!("there is no master skill {}", id.0);
        row.require(skill.is_some(), "skill", problem, "add it to seed-data/master/skills.csv");
        skill
    }

    fn read_place(&mut self, row: &Record, classes: &Classes) {
        let place = Place(row.get_as("place", 1..=Place::LAST));
        for class in classes.read_list(row) {
            let is_free = self.skills.values().all(|skill| skill.place_for(class) != Some(place));
            row.require(is_free, "place", "another skill of that class has this place", "choose a free one");
            let Some(skill) = self.skill_of_row(row) else { return };
            let is_new = skill.place_for(class).is_none();
            row.require(
                is_new,
                "classes",
                "the skill has another place for that class",
                "remove one of them",
            );
            skill.places.push((class, place));
        }
    }

    /// Reports a skill that could not be learnt, or that would take points and give nothing.
    fn check_skill(&self, row: &Record, ordinary: &Skills) {
        let Some(skill) = self.skills.get(&SkillId(row.get("skill"))) else { return };
        row.require(
            skill.places.is_empty() || !skill.effects.is_empty(),
            "skill",
            "this skill does nothing",
            "give it a row in effects.csv, or remove it from tree.csv",
        );
        for need in &skill.needs {
            let is_learnable = ordinary.has(*need)
                || skill.places.iter().all(|(class, _)| self.find(*class, *need).is_some());
            let problem = format!("this skill needs skill {}, which its classes cannot learn", need.0);
            row.require(
                is_learnable,
                "needs",
                problem,
                "remove that need, or take this skill out of tree.csv",
            );
        }
    }

    /// Returns a skill of this class's tree with its place, or `None` if the tree does not have it.
    pub fn find(&self, class: ClassId, id: SkillId) -> Option<(&MasterSkill, Place)> {
        let skill = self.skills.get(&id)?;
        Some((skill, skill.place_for(class)?))
    }

    /// Returns all skills of this class's tree, with their places.
    pub fn of_class(&self, class: ClassId) -> impl Iterator<Item = (&MasterSkill, Place)> {
        self.skills.values().filter_map(move |skill| Some((skill, skill.place_for(class)?)))
    }

    /// Returns the skills that a character has learnt, each with its place and its level.
    pub fn learnt(
        &self,
        class: ClassId,
        mastery: &Mastery,
    ) -> impl Iterator<Item = (&MasterSkill, Place, u8)> {
        mastery
            .skills
            .iter()
            .filter_map(move |(id, level)| self.find(class, *id).map(|(skill, place)| (skill, place, *level)))
    }

    /// Returns the master skill of this number as it is cast, or `None` if there is none or it is passive.
    pub fn cast(&self, id: SkillId) -> Option<&Skill> {
        self.casts.get(&id)
    }

    /// Returns the number by which a character casts an ordinary skill. It is that of the last master skill that has
    /// replaced it, or else the skill's own.
    pub fn number_for(&self, class: ClassId, mastery: &Mastery, ordinary: SkillId) -> SkillId {
        let casts = self.learnt(class, mastery).filter_map(|(skill, ..)| self.cast(skill.id));
        let last = casts.filter(|cast| cast.ordinary() == ordinary).max_by_key(|cast| cast.replaced.len());
        last.map_or(ordinary, |cast| cast.id)
    }

    /// Returns each effect that a character has, with its amount.
    fn effects(&self, class: ClassId, mastery: &Mastery) -> impl Iterator<Item = (&Effect, f64)> {
        self.learnt(class, mastery).flat_map(|(skill, _, level)| {
            skill.effects.iter().map(move |effect| (effect, effect.amount(skill.value(level))))
        })
    }

    /// Returns what a character's passive skills add to its sheet while it has these items.
    pub fn contributions(
        &self,
        class: ClassId,
        mastery: &Mastery,
        belongings: &Belongings,
        items: &Items,
    ) -> impl Iterator<Item = Contribution> {
        self.effects(class, mastery)
            .filter_map(|(effect, amount)| effect.contribution(amount, belongings, items))
    }

    /// Returns a skill with all that a character's master skills add to it.
    pub fn strengthened<'s>(&self, class: ClassId, mastery: &Mastery, skill: &'s Skill) -> Cow<'s, Skill> {
        let mut own = Cow::Borrowed(skill);
        for (effect, amount) in self.effects(class, mastery) {
            if effect.on == Some(skill.ordinary()) {
                effect.strengthen(own.to_mut(), amount);
            }
        }
        own
    }
}
