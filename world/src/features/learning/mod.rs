//! Which skills a player has.

mod list;
mod sources;

pub(crate) use sources::{
    LentSkills, SkillLists, check_learnable, known_skill, learn, lend_skills, new_skill_list, skills_of,
    strengthened, teach, update_skill_list,
};
