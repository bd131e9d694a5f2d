//! One skill of the tree, and the figure that it has at each level.

use devias_protocol::{ClassId, MasterSkillView, SkillId};

use super::effects::Effect;
use crate::seed::Record;

/// Where a skill is in a client's window. The window has three branches, each of nine ranks with four places.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place(pub u8);

impl Place {
    const IN_A_RANK: u8 = 4;
    const IN_A_BRANCH: u8 = 36;
    pub const LAST: u8 = 3 * Place::IN_A_BRANCH;

    /// Returns the branch, from 0 to 2.
    pub fn branch(self) -> u8 {
        self.0.saturating_sub(1) / Place::IN_A_BRANCH
    }

    /// Returns the rank, which starts at 1.
    pub fn rank(self) -> u8 {
        self.0.saturating_sub(1) % Place::IN_A_BRANCH / Place::IN_A_RANK + 1
    }
}

/// How a skill's figure follows its level.
#[derive(Debug)]
struct Curve {
    base: f64,
    growth: f64,
    per_level: f64,
    divided: f64,
}

impl Curve {
    /// The growth of the game's own curve slows down until this level. It would speed up again beyond it.
    const LAST_LEVEL: u8 = 30;

    fn read(row: &Record) -> Curve {
        let figure = |key| row.optional_as(key, 0.0..=1e6).unwrap_or(0.0);
        Curve {
            base: figure("base"),
            growth: figure("growth"),
            per_level: figure("per_level"),
            divided: figure("divided"),
        }
    }

    fn at(&self, level: u8) -> f64 {
        let level = f64::from(level);
        // This rises from 0.2 at level 1 to 8 at level 20.
        let grown = ((level - f64::from(Curve::LAST_LEVEL)).powi(3) + 25_000.0) / 2994.0;
        self.base + self.growth * grown + self.per_level * level + self.divided / (1.0 + grown)
    }
}

/// A row of `master/skills.csv`, with its places and its effects.
#[derive(Debug)]
pub(crate) struct MasterSkill {
    pub id: SkillId,
    pub name: String,
    /// The ordinary skills and master skills without which it cannot be learnt.
    pub needs: Vec<SkillId>,
    /// The points that must be spent at once to learn it. They buy as many levels.
    pub first_points: u8,
    pub max_level: u8,
    pub(super) places: Vec<(ClassId, Place)>,
    pub(super) effects: Vec<Effect>,
    curve: Curve,
}

impl MasterSkill {
    pub(super) fn read(row: &Record) -> MasterSkill {
        let skill = MasterSkill {
            id: SkillId(row.get("skill")),
            name: row.get("name"),
            needs: row.list("needs").into_iter().map(SkillId).collect(),
            first_points: row.optional_as("first_points", 1..=Curve::LAST_LEVEL).unwrap_or(1),
            max_level: row.optional_as("max_level", 1..=Curve::LAST_LEVEL).unwrap_or(20),
            places: Vec::new(),
            effects: Vec::new(),
            curve: Curve::read(row),
        };
        row.require(
            skill.first_points <= skill.max_level,
            "first_points",
            "the first points buy more levels than the skill has",
            "lower them, or raise `max_level`",
        );
        row.require(
            skill.value(1) > 0.0,
            "base",
            "the skill's figure is 0 at every level",
            "give `base`, `growth`, `per_level` or `divided`",
        );
        skill
    }

    /// Returns the figure that the skill's description shows at this level. Its effects are worked out from it.
    pub fn value(&self, level: u8) -> f64 {
        self.curve.at(level.clamp(1, self.max_level))
    }

    /// Returns the skill's place in the tree of this class, or `None` if the class cannot learn it.
    pub fn place_for(&self, class: ClassId) -> Option<Place> {
        self.places.iter().find(|(owner, _)| *owner == class).map(|(_, place)| *place)
    }

    /// Returns the points that the step after this level costs.
    pub fn price_after(&self, level: u8) -> u8 {
        if level == 0 { self.first_points } else { 1 }
    }

    /// Returns what a client shows of the skill at this level.
    pub fn view(&self, place: Place, level: u8) -> MasterSkillView {
        MasterSkillView {
            place: place.0,
            level,
            value: self.value(level) as f32,
            next_value: self.value(level.saturating_add(1)) as f32,
        }
    }
}
