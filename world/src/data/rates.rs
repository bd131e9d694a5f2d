//! The factors by which experience, Zen and the chances of drops are multiplied.

use std::ops::Mul;

use devias_protocol::Zen;

use crate::data::rules::Rules;
use crate::seed::Record;

/// Factors for experience, Zen and drops. Multiplying two of them multiplies each factor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rates {
    /// Multiplies experience from kills and rewards.
    pub experience: f64,
    /// Multiplies Zen from kills and rewards.
    pub zen: f64,
    /// Multiplies the chances of drops. See [`DropTable::new`](crate::drops::DropTable::new).
    pub drops: f64,
}

impl Rates {
    /// The rates that change nothing.
    pub const ONE: Rates = Rates { experience: 1.0, zen: 1.0, drops: 1.0 };
    /// The highest that a rate can be, also as the product of several.
    pub const HIGHEST: f64 = 1e6;

    /// Reads the keys `experience`, `zen` and `drops`. A key that is left out is 1.
    pub fn read(record: &Record) -> Rates {
        let factor = |key| record.optional_as(key, 0.0..=Rates::HIGHEST).unwrap_or(1.0);
        Rates { experience: factor("experience"), zen: factor("zen"), drops: factor("drops") }
    }

    /// Returns what this much Zen becomes, which is at most a full purse.
    ///
    /// Use it for words about a reward. The calls that give the reward apply the rate themselves.
    pub fn zen_from(self, zen: Zen) -> Zen {
        self.scale_zen(zen.0.into())
    }

    /// Works like [`zen_from`](Self::zen_from), for an amount that has not been rounded yet.
    pub(crate) fn scale_zen(self, zen: f64) -> Zen {
        Zen(whole(zen * self.zen)).min(Zen::MAX)
    }

    /// Returns what this much experience becomes.
    pub(crate) fn scale_experience(self, experience: f64) -> u32 {
        whole(experience * self.experience)
    }
}

/// Rounds down. A floating-point error must not cost a whole point: 100 x 1.15 is 115.
fn whole(amount: f64) -> u32 {
    (amount + 1e-6) as u32
}

impl Mul for Rates {
    type Output = Rates;

    /// Keeps each product between 0 and [`Rates::HIGHEST`]. A factor that is not a number changes nothing.
    fn mul(self, other: Rates) -> Rates {
        let times = |rate: f64, factor: f64| {
            let product = rate * factor;
            if product.is_nan() { rate } else { product.clamp(0.0, Rates::HIGHEST) }
        };
        Rates {
            experience: times(self.experience, other.experience),
            zen: times(self.zen, other.zen),
            drops: times(self.drops, other.drops),
        }
    }
}

impl Rules {
    /// Returns the server's own rates, before any plugin has contributed to them.
    pub fn rates(&self) -> Rates {
        Rates { experience: self.experience_rate, zen: self.zen_rate, drops: self.drop_rate }
    }
}
