//! Monsters and NPCs.

mod attacks;
mod behaviour;
mod definitions;
mod monster;
mod summons;

pub use definitions::{Behaviour, Figures, MonsterDefinition, Monsters};
pub use monster::{Monster, MonsterId, NewMonster, SpecialAttack};
pub(crate) use monster::{Post, Spoils};
pub(crate) use summons::Summon;
