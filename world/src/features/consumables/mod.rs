//! Items that are used up: potions, jewels and fruits.

mod fruits;
mod jewels;
mod potions;

pub(crate) use fruits::eat_fruit;
pub(crate) use jewels::apply_jewel;
pub(crate) use potions::{Drinkers, drink};
