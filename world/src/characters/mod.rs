//! Characters, and players: characters who are in the world.

mod activity;
mod character;
mod classes;
mod experience;
mod figures;
mod player;
mod points;
mod presence;
mod proposals;
mod recovery;
mod resets;

pub(crate) use activity::{Action, Window};
pub(crate) use character::Hero;
pub use character::{Character, CharacterRecord};
pub use classes::{Class, Classes};
pub use experience::experience_for_level;
pub(crate) use experience::kill_experience;
pub use player::{Player, PlayerId};
pub(crate) use player::{Players, Presence};
pub(crate) use proposals::ProposalKind;
pub(crate) use proposals::Proposals;
pub(crate) use recovery::Pool;
pub(crate) use resets::ResetCount;
pub(crate) use recovery::Recoveries;
