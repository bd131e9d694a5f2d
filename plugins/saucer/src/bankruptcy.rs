//! A way back for whoever has lost everything.

use std::time::Duration;

use devias_world::panels::Tone;
use devias_world::seed::Record;
use devias_world::{Command, PluginError, Text, text};

use crate::achievements::Feat;
use crate::cookies::{self, CURRENCY, Cookies};
use crate::patron::{Cooldowns, Patron};
use crate::{Desk, blackjack, hub, roulette, slots};

pub(crate) struct Rules {
    pub below: Cookies,
    pub restores_to: Cookies,
    pub cooldown: Duration,
    pub recovered_at: Cookies,
}

impl Rules {
    pub fn read(record: &Record) -> Rules {
        let rules = Rules {
            below: record.get("below"),
            restores_to: record.get("restores_to"),
            cooldown: record.interval("cooldown"),
            recovered_at: record.get("recovered_at"),
        };
        let rises = rules.below <= rules.restores_to && rules.restores_to < rules.recovered_at;
        record.require(
            rises,
            "restores_to",
            "this must be at least `below` and less than `recovered_at`",
            "change one of them",
        );
        rules
    }
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.command(Command::new("bankrupt", text!("saucer.help_bankrupt")), |patron, visitor, _| {
        patron.declare_bankruptcy()?;
        let news = text!("saucer.fresh_start", balance = patron.balance());
        for panel in [slots::PANEL, blackjack::PANEL, roulette::PANEL] {
            patron.world.set_outcome(patron.account, panel, Tone::Plain, vec![news.clone()]);
        }
        patron.world.congratulate(patron.account, news);
        patron.world.show_panel(visitor, hub::PANEL);
        Ok(())
    })
}

impl Patron<'_> {
    fn declare_bankruptcy(&mut self) -> Result<(), Text> {
        let rules = &self.settings.bankruptcy;
        let balance = self.balance();
        let mut cooldowns = Cooldowns::of(self.world, self.account, &self.record)?;
        if balance >= rules.below {
            return Err(text!("saucer.not_bankrupt", below = rules.below, balance = balance));
        } else if self.record.open_round().is_some() || self.world.at_stake(CURRENCY, self.account) > 0 {
            return Err(text!("saucer.still_at_stake"));
        } else if let Some(left) = self.world.calendar().cooldown_left(cooldowns.bankruptcy, rules.cooldown) {
            return Err(text!("saucer.bankrupt_too_soon", time = left));
        }
        cookies::give(self.world, self.account, rules.restores_to - balance, text!("saucer.for_bankruptcy"))?;
        cooldowns.bankruptcy = Some(self.world.calendar().instant());
        cooldowns.save(self.world, self.account)?;
        let record = &mut self.record;
        record.is_recovering = true;
        record.last_wager = None;
        record.slots = None;
        record.blackjack = None;
        record.roulette = None;
        record.chain = 0;
        record.moves += 1;
        record.count(Feat::Bankruptcies);
        Ok(())
    }

    /// It is the balance that counts, not what was won on the way.
    pub fn note_recovery(&mut self) {
        if self.record.is_recovering && self.peak >= self.settings.bankruptcy.recovered_at {
            self.record.is_recovering = false;
            self.record.count(Feat::Recoveries);
            self.world.congratulate(self.account, text!("saucer.recovered"));
        }
    }
}
