//! What every plugin needs of the world: its data, its time, and who is in it.

use std::sync::Arc;

use crate::actors::{Monster, Player};
use crate::data::GameData;
use crate::kernel::{Calendar, Moment, MonsterId, PlayerId};
use crate::plugins;
use crate::plugins::World;

/// # The basics
impl World {
    /// `None` once it has gone, which for the dead is after two seconds.
    pub fn monster(&self, id: MonsterId) -> Option<&Monster> {
        self.cx.monsters.get(id)
    }

    /// All definitions. Clone the `Arc` to keep them while changing the world.
    pub fn data(&self) -> &Arc<GameData> {
        &self.cx.data
    }

    /// Game time.
    pub fn now(&self) -> Moment {
        self.cx.now
    }

    /// The date and the time of day.
    pub fn calendar(&self) -> &Calendar {
        &self.cx.calendar
    }

    /// The only source of randomness that keeps a replay the same.
    pub fn rng(&mut self) -> &mut (impl rand::Rng + use<>) {
        &mut self.cx.rng
    }

    /// `None` once it has left.
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.cx.players.get(id)
    }

    /// All characters in the world.
    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.cx.players.iter()
    }

    /// The names of the plugins that are switched on.
    pub fn plugins(&self) -> &[&'static str] {
        plugins::plugins(&self.cx)
    }
}
