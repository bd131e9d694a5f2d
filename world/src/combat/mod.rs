//! Blows, and what follows from them.

mod combatant;
mod credit;
mod damage;
mod kills;
mod melee;
mod outlaws;
mod player_death;
mod pvp;
mod strikes;

pub(crate) use combatant::Combatant;
pub(crate) use credit::WoundsOfMonsters;
pub(crate) use damage::{Attack, DamageType};
pub(crate) use kills::CORPSE_TIME;
pub(crate) use melee::Attackers;
pub(crate) use pvp::Assailants;
