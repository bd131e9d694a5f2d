//! What every plugin needs of the world: its data, its time, and who is in it.
//!
//! [`data`](crate::World::data) has the definitions, [`now`](crate::World::now) and
//! [`calendar`](crate::World::calendar) have the time, and [`rng`](crate::World::rng) gives random numbers.
//! [`player`](crate::World::player), [`players`](crate::World::players) and [`monster`](crate::World::monster) look up
//! who is there.

use std::sync::Arc;

use crate::actors::{Monster, Player};
use crate::data::GameData;
use crate::kernel::{Calendar, Moment, MonsterId, PlayerId};
use crate::plugins;
use crate::plugins::World;

/// # The basics
impl World {
    /// Returns a monster or an NPC, or `None` if it is gone. A dead monster is gone two seconds after its death.
    pub fn monster(&self, id: MonsterId) -> Option<&Monster> {
        self.cx.monsters.get(id)
    }

    /// Returns the game's data: all definitions of items, monsters, maps and so on. Clone the `Arc` to keep it while
    /// you change the world.
    pub fn data(&self) -> &Arc<GameData> {
        &self.cx.data
    }

    /// Returns the present game time, which is the time to use for deadlines.
    pub fn now(&self) -> Moment {
        self.cx.now
    }

    /// Returns the calendar, which has the date and the time of day in the server's time zone.
    pub fn calendar(&self) -> &Calendar {
        &self.cx.calendar
    }

    /// Returns the world's random number generator. Use no other, or a replay will differ from the recorded run.
    pub fn rng(&mut self) -> &mut (impl rand::Rng + use<>) {
        &mut self.cx.rng
    }

    /// Returns a player, or `None` if it has left the world.
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.cx.players.get(id)
    }

    /// Returns all players who are in the world on this channel.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.cx.players.iter().filter(|(_, player)| !player.is_away())
    }

    /// Returns the names of the plugins that are switched on.
    pub fn plugins(&self) -> &[&'static str] {
        plugins::plugins(&self.cx)
    }
}
