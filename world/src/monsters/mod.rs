//! Monsters and NPCs.

mod attacks;
mod behaviour;
mod definitions;
mod fallen;
mod marching;
mod monster;
mod posts;
mod spacing;
mod summons;

pub use definitions::{Behaviour, Figures, MonsterDefinition, Monsters};
pub(crate) use fallen::Fallen;
pub use marching::March;
pub(crate) use monster::Spoils;
pub use monster::{Monster, MonsterId, NewMonster, SpecialAttack, Temper};
pub use posts::Crew;
pub(crate) use posts::Post;
pub(crate) use posts::{Crews, Posts};
pub(crate) use summons::Summons;
