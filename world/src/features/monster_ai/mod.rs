//! What monsters do by themselves.

mod attacks;
mod behaviour;
mod powers;

pub(crate) use attacks::{players_in_reach, strike_around};
pub(crate) use behaviour::{lead_monster, plan_first_thought};
pub use powers::Strike;
pub(crate) use powers::{
    jump_monster, players_around, set_figures, set_temper, show_skill, strike_area, strike_player,
    stun_player, target_of,
};
