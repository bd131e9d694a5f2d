//! Skills: knowing them, casting them, and what they leave behind.

mod ailments;
mod attacks;
mod buffs;
mod casting;
mod definitions;
mod learning;

pub(crate) use ailments::{Ailing, Ailment};
pub(crate) use buffs::Buff;
pub(crate) use definitions::{DamageType, Skills};
