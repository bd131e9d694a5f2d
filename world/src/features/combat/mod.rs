//! Blows, and the deaths that come of them.

mod credit;
mod damage;
mod kills;
mod melee;
mod player_death;
mod strikes;

pub(crate) use credit::{WoundsOfMonsters, damage_share};
pub(crate) use damage::{Attack, hardest_blow};
pub(crate) use kills::kill_monster;
pub(crate) use melee::{
    Attackers, can_be_prey, choose_victim, find_prey_near, foe_of, hit, is_in_reach, keeps_attack_pace,
};
pub(crate) use player_death::{end_all_effects, kill_player, throw_player};
pub(crate) use strikes::{hurt, hurt_foe, strike, wound};
