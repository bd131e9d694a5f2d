//! The server's rates. Every call that hands out new experience or Zen goes through these, so no game can forget them.

use devias_protocol::{Loot, Zen};

use crate::data::rules::Rules;

impl Rules {
    /// Returns what this much experience becomes at the server's rate.
    pub(crate) fn experience_at_rate(&self, experience: f64) -> u32 {
        (experience * self.experience_rate) as u32
    }

    /// Returns what this much Zen becomes at the server's rate. It is at most a full purse.
    pub(crate) fn zen_at_rate(&self, zen: f64) -> Zen {
        Zen((zen * self.zen_rate) as u32).min(Zen::MAX)
    }

    /// What a player will find if this loot is dropped: Zen at the server's rate, or the same item.
    ///
    /// Use it for words about a reward. The calls that give the reward apply the rate themselves.
    pub fn loot_at_rate(&self, loot: Loot) -> Loot {
        match loot {
            Loot::Zen(zen) => Loot::Zen(self.zen_at_rate(zen.0.into())),
            item @ Loot::Item(_) => item,
        }
    }
}
