//! What slots, blackjack and roulette share: placing a wager, paying it, and running it back.

use devias_world::panels::{PanelId, Tone};
use devias_world::seed::{Complaint, Field, Parser};
use devias_world::{Command, PluginError, Text, text};
use serde::{Deserialize, Serialize};

use crate::achievements::Feat;
use crate::cookies::{self, Cookies};
use crate::patron::{Game, Patron};
use crate::{Desk, blackjack, roulette, slots, solo};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum On {
    Slots,
    Blackjack,
    Roulette(roulette::Bet),
}

impl On {
    pub fn kind(self) -> &'static str {
        match self {
            On::Slots => solo::SLOTS,
            On::Blackjack => solo::BLACKJACK,
            On::Roulette(_) => solo::ROULETTE,
        }
    }

    pub fn panel(self) -> PanelId {
        match self {
            On::Slots => slots::PANEL,
            On::Blackjack => blackjack::PANEL,
            On::Roulette(_) => roulette::PANEL,
        }
    }

    pub fn game(self) -> Game {
        match self {
            On::Slots => Game::Slots,
            On::Blackjack => Game::Blackjack,
            On::Roulette(_) => Game::Roulette,
        }
    }
}

/// As things were when it was placed, whatever the balance has become since.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Wager {
    pub on: On,
    pub amount: Cookies,
    pub was_all_in: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Amount {
    Exactly(Cookies),
    AllIn,
    /// What Run It Back repeats. It may be an earlier All-In's, and so above the usual most.
    Again(Cookies),
}

impl Field for Amount {
    fn parse(text: &str) -> Result<Amount, Complaint> {
        let number = || {
            let amount = (0..=Cookies::LIMIT.0).parse(text).map(|amount| Amount::Exactly(Cookies(amount)));
            amount.map_err(|complaint| {
                Complaint::new(complaint.problem, "write a number of Cookies in digits alone, or all")
            })
        };
        [(Amount::AllIn, "all"), (Amount::AllIn, "all-in")].parse(text).or_else(|_| number())
    }
}

impl Patron<'_> {
    /// Takes the Cookies, or refuses and changes nothing.
    pub fn place_wager(&mut self, on: On, wanted: Amount) -> Result<Wager, Text> {
        let definition = solo::admitting(self.world, self.account, on.kind())?;
        let balance = self.balance();
        let least = *self.settings.wagers.start();
        let most = *self.settings.wagers.end();
        let (amount, is_again) = match wanted {
            Amount::Exactly(amount) => (amount, false),
            Amount::AllIn => (balance.max(least), false),
            Amount::Again(amount) => (amount, true),
        };
        if balance > Cookies::LIMIT {
            return Err(text!("saucer.too_rich"));
        }
        let repeats_all_in =
            is_again && (self.record.chain > 0 || self.record.last_wager.is_some_and(|last| last.was_all_in));
        if amount < least || (amount > most && amount != balance && !repeats_all_in) {
            return Err(text!("saucer.wager_range", least = least, most = most));
        }
        solo::check_limits(&definition, amount)?;
        self.collect(on, amount)?;
        self.world.admit(self.account, &definition)?;
        let wager = Wager { on, amount, was_all_in: amount == balance };
        let record = &mut self.record;
        record.last_wager = Some(wager);
        record.chain = if is_again { record.chain + 1 } else { 0 };
        record.moves += 1;
        record.reach(Feat::Chain, record.chain);
        if wager.was_all_in {
            record.count(Feat::AllIns);
        }
        Ok(wager)
    }

    pub fn collect(&mut self, on: On, amount: Cookies) -> Result<(), Text> {
        let reason = text!("saucer.for_wager", game = on.game().title());
        cookies::collect(self.world, self.account, amount, reason)
    }

    /// `staked` is the wager and anything that was added to it, and `returned` includes it.
    pub fn settle(&mut self, wager: Wager, staked: Cookies, returned: Cookies) -> Result<(), Text> {
        let reason = text!("saucer.for_payout", game = wager.on.game().title());
        cookies::pay(self.world, self.account, returned, reason)?;
        self.record.note_play(wager.on.game(), staked, returned);
        let (verdict, tone) = verdict(wager, staked, returned);
        self.world.set_outcome(self.account, wager.on.panel(), tone, vec![verdict]);
        if wager.was_all_in && returned > staked {
            self.record.count(Feat::AllInsWon);
        }
        Ok(())
    }
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.command(Command::new("again", text!("saucer.help_again")), |patron, visitor, _| {
        let last = patron.record.last_wager.ok_or(text!("saucer.nothing_to_repeat"))?;
        let amount = Amount::Again(last.amount);
        match last.on {
            On::Slots => slots::spin(patron, amount)?,
            On::Blackjack => blackjack::deal(patron, amount)?,
            On::Roulette(bet) => roulette::spin(patron, bet, amount)?,
        }
        patron.world.show_panel(visitor, last.on.panel());
        Ok(())
    })
}

/// Says how a play ended.
pub(crate) fn verdict(wager: Wager, staked: Cookies, returned: Cookies) -> (Text, Tone) {
    match (returned.cmp(&staked), wager.was_all_in) {
        (std::cmp::Ordering::Greater, false) => {
            (text!("saucer.won", staked = staked, returned = returned), Tone::Good)
        }
        (std::cmp::Ordering::Greater, true) => {
            (text!("saucer.won_all_in", staked = staked, returned = returned), Tone::Good)
        }
        (std::cmp::Ordering::Equal, _) => (text!("saucer.pushed", staked = staked), Tone::Plain),
        (std::cmp::Ordering::Less, false) => (text!("saucer.lost", staked = staked), Tone::Bad),
        (std::cmp::Ordering::Less, true) => (text!("saucer.lost_all_in", staked = staked), Tone::Bad),
    }
}
