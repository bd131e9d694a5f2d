//! A character's progress beyond level 400.

use devias_protocol::{ClassId, SkillId};
use serde::{Deserialize, Serialize};

use super::rules::MasterRules;
use crate::data::GameData;
use crate::data::experience::experience_for_master_level;

/// A character's master level and what it has learnt in the tree. All of it is 0 or empty for a new character.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mastery {
    /// The master level, which starts at 0.
    pub level: u16,
    /// The total master experience.
    pub experience: u64,
    /// The points that are not spent yet.
    pub points: u16,
    /// Each learnt skill with its level, which is also the number of points that were spent on it.
    pub skills: Vec<(SkillId, u8)>,
}

impl Mastery {
    /// Returns the level of a master skill, which is 0 if it has not been learnt.
    pub fn level_of(&self, skill: SkillId) -> u8 {
        self.skills.iter().find(|(learnt, _)| *learnt == skill).map_or(0, |(_, level)| *level)
    }

    /// Returns the number of points that are in the tree.
    pub fn spent(&self) -> u16 {
        self.skills.iter().fold(0, |sum, (_, level)| sum.saturating_add((*level).into()))
    }

    /// Empties the tree, and gives all its points back.
    pub fn unlearn(&mut self) {
        self.points = self.points.saturating_add(self.spent());
        self.skills.clear();
    }

    /// Sets the master level, and the experience to the start of that level. Points are granted for levels gained, and
    /// taken back for levels lost. If too few of them are unspent, the tree is unlearnt first.
    pub fn set_level(&mut self, rules: &MasterRules, level: u16) {
        let difference = level.abs_diff(self.level).saturating_mul(rules.points_per_level);
        if level >= self.level {
            self.points = self.points.saturating_add(difference);
        } else {
            if self.points < difference {
                self.unlearn();
            }
            self.points = self.points.saturating_sub(difference);
        }
        self.level = level;
        self.experience = experience_for_master_level(level);
    }

    /// Gives back the points of skills that the class's tree does not have, and of levels above a skill's highest.
    /// Returns the number of those points.
    pub fn fit_to_tree(&mut self, data: &GameData, class: ClassId) -> u16 {
        let before = self.spent();
        for (id, level) in &mut self.skills {
            *level = data.master_tree.find(class, *id).map_or(0, |(skill, _)| skill.max_level.min(*level));
        }
        self.skills.retain(|(_, level)| *level > 0);
        let freed = before - self.spent();
        self.points = self.points.saturating_add(freed);
        freed
    }

    /// Spends points on a skill, without any check.
    pub(crate) fn raise(&mut self, skill: SkillId, points: u8) {
        self.points = self.points.saturating_sub(points.into());
        match self.skills.iter_mut().find(|(learnt, _)| *learnt == skill) {
            Some((_, level)) => *level = level.saturating_add(points),
            None => self.skills.push((skill, points)),
        }
    }
}
