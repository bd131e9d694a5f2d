//! What monsters do by themselves.

mod attacks;
mod behaviour;

pub(crate) use attacks::{players_in_reach, strike_around};
pub(crate) use behaviour::{lead_monster, plan_first_thought};
