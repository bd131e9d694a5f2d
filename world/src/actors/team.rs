//! The teams of players and monsters.

use serde::{Deserialize, Serialize};

/// One of the teams of a session or of a map. The game chooses the numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Team(pub u8);
