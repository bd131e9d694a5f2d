//! What the store tells every channel of the Gens' members, most of whom are offline or elsewhere.

use devias_protocol::{Family, GuildId};
use serde::{Deserialize, Serialize};

use super::records::Ranking;
use crate::kernel::CharacterId;

/// One member in a family's ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct GensPlace {
    /// The member.
    pub character: CharacterId,
    /// The member's family.
    pub family: Family,
    /// Its place in that family, from 1.
    pub place: u32,
    /// Its contribution, as last saved.
    pub contribution: u32,
}

/// The Gens as they were saved a few seconds ago.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GensCensus {
    /// The leading members of both families, without staff and banned accounts.
    pub places: Vec<GensPlace>,
    /// Each guild with each family that any of its members is in.
    pub guilds: Vec<(GuildId, Family)>,
}

impl GensCensus {
    /// Returns the ranking whose scores are the contributions of this family's members. One who has left has the score 0.
    pub fn ranking_of(family: Family) -> Ranking {
        match family {
            Family::Duprian => Ranking("gens_duprian"),
            Family::Vanert => Ranking("gens_vanert"),
        }
    }
}
