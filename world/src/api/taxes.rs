//! Taxes on merchants' prices and on the fees of mixes.

use devias_protocol::{GuildId, Tax};

use crate::actors::Player;
use crate::features::{own_shops, taxes};
use crate::kernel::PlayerId;
use crate::plugins::World;

/// # Taxes
impl World {
    /// Adds a percentage to the prices of ordinary merchants or to the fees of mixes, in place of the one that `source` has
    /// set before. Members of the `exempt` guilds pay none. The taxes of all sources add up, to at most 100%.
    ///
    /// Clients show the prices with the tax. Each payment raises [`Event::TaxPaid`](crate::Event::TaxPaid), so keep the
    /// takings there. A tax outlasts a reload, but not a restart.
    pub fn set_tax(&mut self, source: &'static str, tax: Tax, percent: u8, exempt: Vec<GuildId>) {
        if !taxes::set(&mut self.cx, source, tax, percent, exempt) {
            return;
        }
        let is_paying = |(id, player): &(PlayerId, &Player)| match tax {
            Tax::Mix => player.machine().is_some(),
            Tax::Shop => player.merchant().is_some() && own_shops::open_shop_of(&self.cx, *id).is_none(),
        };
        let paying: Vec<PlayerId> = self.cx.players.iter().filter(is_paying).map(|(id, _)| id).collect();
        for id in paying {
            taxes::show(&mut self.cx, id, tax);
        }
    }

    /// Sets all taxes of a source to nothing.
    pub fn end_taxes(&mut self, source: &'static str) {
        for tax in [Tax::Mix, Tax::Shop] {
            if taxes::is_known(&self.cx, source, tax) {
                self.set_tax(source, tax, 0, Vec::new());
            }
        }
    }

    /// Returns the percentage that all sources together take from a player.
    pub fn tax_of(&self, id: PlayerId, tax: Tax) -> u8 {
        taxes::percent(&self.cx, id, tax)
    }
}
