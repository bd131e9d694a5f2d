//! Skills: knowing them and casting them.

mod aid;
mod attacks;
mod casting;
mod charging;
mod combo;
mod definitions;
mod interrupting;
mod learning;
mod list;
mod raven;
mod teleports;

pub(crate) use casting::Casters;
pub(crate) use casting::Order;
pub(crate) use charging::Charge;
pub(crate) use combo::Combo;
pub(crate) use definitions::{Helped, Kind as SkillKind, Skill, Skills};
pub(crate) use learning::SkillLists;
pub(crate) use list::SkillList;
pub(crate) use raven::Raven;
