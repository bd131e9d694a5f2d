//! Giving buffs and ailments.

mod applying;
mod blessing;
mod from_plugins;
mod knocks;

pub(crate) use applying::{afflict, bless, pause_ailments, resume_ailments, stun};
pub(crate) use blessing::{ask_for_blessing, choose_blessing};
pub(crate) use from_plugins::{buff_time_left, end_buff, give_buff, set_stat_boosts};
pub(crate) use knocks::{daze, knock};
