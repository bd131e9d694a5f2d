//! The powers of bosses, traps and engines of war.

use std::time::Duration;

use devias_protocol::Tile;

use crate::actors::Temper;
use crate::data::monsters::Figures;
use crate::features::monster_ai::{self, Strike};
use crate::kernel::{InstanceId, MonsterId, PlayerId};
use crate::plugins::World;

/// # Bosses' powers
impl World {
    /// Shows a monster's skill to all who see it, and deals no damage. `animation` is the client's number for it. The
    /// monster turns to the target, if there is one that it sees.
    pub fn show_skill(&mut self, id: MonsterId, animation: u16, target: Option<PlayerId>) {
        monster_ai::show_skill(&mut self.cx, id, animation, target);
    }

    /// Makes a monster, a trap or an NPC strike one player on its map, however far away. No animation is shown. Returns
    /// the damage. That is 0 for a miss, if the monster is dead, or if the player is dead, elsewhere or in a safe zone.
    pub fn strike_player(&mut self, id: MonsterId, player: PlayerId, strike: &Strike) -> u32 {
        monster_ai::strike_player(&mut self.cx, id, player, strike)
    }

    /// Makes a monster, a trap or an NPC strike the [players around](Self::players_around) a tile of its map, however
    /// far away. No animation is shown. Returns those at whom it struck.
    pub fn strike_area(&mut self, id: MonsterId, centre: Tile, radius: u8, strike: &Strike) -> Vec<PlayerId> {
        monster_ai::strike_area(&mut self.cx, id, centre, radius, strike)
    }

    /// Returns the players within `radius` tiles of a tile who are alive, outside safe zones and not behind a wall.
    pub fn players_around(&self, instance: InstanceId, centre: Tile, radius: u8) -> Vec<PlayerId> {
        monster_ai::players_around(&self.cx, instance, centre, radius)
    }

    /// Makes a monster stun a player without a blow. A stun lasts a day at most, and is not renewed while it lasts.
    /// Nothing happens to a player
    /// who is dead, between maps or in a safe zone, or if the monster is dead.
    pub fn stun_player(&mut self, by: MonsterId, player: PlayerId, lasts: Duration) {
        monster_ai::stun_player(&mut self.cx, by, player, lasts);
    }

    /// Moves a monster at once, as [`place_monster`](Self::place_monster) does. It also forgets its target, and from
    /// now on wanders around the new place.
    pub fn jump_monster(&mut self, id: MonsterId, tile: Tile) {
        monster_ai::jump_monster(&mut self.cx, id, tile);
    }

    /// Replaces a monster's figures, for example to raise its damage. It keeps the life that it has, up to the new
    /// full life.
    pub fn set_figures(&mut self, id: MonsterId, figures: Figures) {
        monster_ai::set_figures(&mut self.cx, id, figures);
    }

    /// Changes when a monster fights. A [passive](Temper::Passive) one does only what you make it do.
    pub fn set_temper(&mut self, id: MonsterId, temper: Temper) {
        monster_ai::set_temper(&mut self.cx, id, temper);
    }

    /// Returns the player whom a monster is after, or who struck it last, if it can still see and hurt that player.
    pub fn target_of(&self, id: MonsterId) -> Option<PlayerId> {
        monster_ai::target_of(&self.cx, id)
    }
}
