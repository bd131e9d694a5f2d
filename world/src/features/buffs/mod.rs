//! Giving buffs and ailments.

mod applying;
mod blessing;

pub(crate) use applying::{afflict, bless};
pub(crate) use blessing::ask_for_blessing;
