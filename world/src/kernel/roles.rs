//! What an account may do.

use serde::{Deserialize, Serialize};

/// Each role may do all that those before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub enum Role {
    /// Anyone.
    #[default]
    Player,
    /// Has commands such as `/item`.
    GameMaster,
    /// Has those, and the console.
    Admin,
}
