//! The rates of experience, Zen and drops.
//!
//! A player's [`Rates`] are those of `rules.toml`, times every factor that a plugin contributes with
//! [`Registry::rates`](crate::Registry::rates). The server applies them wherever it hands out something new. Ask for
//! them with [`rates_of`](crate::World::rates_of) only to show a figure, or to roll a table of your own.

use crate::features::rates;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Recipient;
use crate::plugins::World;

pub use crate::data::rates::Rates;
pub use crate::features::rates::{Earner, RateFactors};

/// # Rates
impl World {
    /// Returns the rates that are in force for a player, on the map where it stands.
    pub fn rates_of(&self, id: PlayerId) -> Rates {
        rates::rates_of(&self.cx, id)
    }

    /// Returns the rates that [`deliver`](Self::deliver) would apply now. They are the player's if the recipient is in
    /// the world.
    pub fn rates_of_delivery(&self, to: Recipient) -> Rates {
        rates::rates_of_delivery(&self.cx, to)
    }

    /// Returns the factors whose product is [`rates_of`](Self::rates_of), each with its reason. Factors that change
    /// nothing are left out.
    pub fn explain_rates(&self, id: PlayerId) -> Vec<(Text, Rates)> {
        rates::explain_rates(&self.cx, id)
    }
}
