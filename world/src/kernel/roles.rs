//! What an account may do.

use serde::{Deserialize, Serialize};

/// What an account may do. Each role may do everything that the roles before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub enum Role {
    /// An ordinary player.
    #[default]
    Player,
    /// A game master, who has commands such as `/item`.
    GameMaster,
    /// An admin, who has a game master's commands and also the console.
    Admin,
}
