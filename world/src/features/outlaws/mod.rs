//! Fights between players, and their price.

mod pvp;
mod sentences;
mod sides;

pub(crate) use pvp::{Assailants, check_pvp, is_caught_by_areas, is_in_self_defence, note_assault};
pub(crate) use sentences::{judge_kill, serve_sentence, would_be_murder};
pub use sides::Hostility;
pub(crate) use sides::{Side, Sides, set_side};

pub use crate::actors::Team;
