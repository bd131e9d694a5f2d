//! Master levels and the master skill tree, from the files of `seed-data/master/`.

mod effects;
mod mastery;
mod rules;
mod skill;
mod tree;

pub use mastery::Mastery;
pub use rules::MasterRules;
pub(crate) use skill::{MasterSkill, Place};
pub(crate) use tree::MasterTree;
