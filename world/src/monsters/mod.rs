//! Monsters and NPCs.

mod behaviour;
mod definitions;
mod monster;

pub use definitions::{Behaviour, Figures, MonsterDefinition, Monsters, Resistances};
pub use monster::{Monster, MonsterId, NewMonster, SpecialAttack};
pub(crate) use monster::{Post, Spoils};
