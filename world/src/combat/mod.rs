//! Blows, and what follows from them.

mod damage;
mod kills;
mod melee;
mod player_death;

pub(crate) use damage::Fighter;
