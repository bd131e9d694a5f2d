//! Penalties: taking experience, Zen or a life.

use devias_protocol::Zen;

use crate::features::{combat, losses};
use crate::kernel::PlayerId;
use crate::plugins::World;

/// # Penalties
impl World {
    /// Takes up to `most` experience, but never a level, and returns how much it took. No rate applies. A third
    /// class at level 400 loses master experience, and sees that at once.
    ///
    /// A dead player sees the loss when it respawns. A living player's client reloads its map to show it. If the player
    /// is busy or in a mini-game, its client shows the old figure until the next respawn or login.
    pub fn take_experience(&mut self, id: PlayerId, most: u64) -> u64 {
        losses::take_experience(&mut self.cx, id, most)
    }

    /// Takes up to `most` Zen from a player's purse, and returns how much it took. It leaves what the player is offering
    /// in a trade. The ledger books the loss under `reason`.
    pub fn forfeit_zen(&mut self, id: PlayerId, most: Zen, reason: &'static str) -> Zen {
        losses::forfeit_zen(&mut self.cx, id, most, reason)
    }

    /// Kills a player, even in a safe zone. The death has no killer. Returns `false` if the player is already dead, is
    /// between maps or has left.
    pub fn kill_player(&mut self, id: PlayerId) -> bool {
        combat::kill_player(&mut self.cx, id)
    }
}
