//! Giving buffs and ailments.

mod applying;
mod blessing;

pub(crate) use applying::{afflict, bless, pause_ailments, resume_ailments, stun};
pub(crate) use blessing::ask_for_blessing;
