//! Skills: knowing them and casting them.

mod aid;
mod attacks;
mod casting;
mod charging;
mod combo;
mod definitions;
mod learning;
mod raven;
mod teleports;

pub(crate) use casting::Order;
pub(crate) use charging::Charge;
pub(crate) use combo::Combo;
pub(crate) use definitions::{Helped, Kind as SkillKind, Skill, Skills};
pub(crate) use raven::Raven;
