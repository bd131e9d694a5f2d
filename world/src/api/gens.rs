//! The Gens.

use devias_protocol::GensStanding;

use crate::features::known_gens;
use crate::kernel::PlayerId;
use crate::plugins::World;

/// # The Gens
impl World {
    /// Returns the player's family, rank and contribution, or `None` if it is no member or has left the world. The place,
    /// and a rank that goes by it, can be ten seconds old.
    pub fn gens_of(&self, id: PlayerId) -> Option<GensStanding> {
        known_gens::standing_of(&self.cx, id)
    }
}
