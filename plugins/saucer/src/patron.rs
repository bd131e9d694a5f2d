//! What the Saucer remembers of an account.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::jiff::Timestamp;
use devias_world::jiff::civil::Date;
use devias_world::saving::{Owner, SavedState, StateError};
use devias_world::{AccountId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::achievements::Feat;
use crate::cookies::{self, Cookies};
use crate::settings::Settings;
use crate::wager::Wager;
use crate::{blackjack, heist, roulette, slots};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Game {
    Slots,
    Blackjack,
    Roulette,
    Heist,
    Poker,
}

impl Game {
    pub const ALL: [Game; 5] = [Game::Slots, Game::Blackjack, Game::Roulette, Game::Heist, Game::Poker];

    pub fn title(self) -> Text {
        match self {
            Game::Slots => text!("saucer.slots"),
            Game::Blackjack => text!("saucer.blackjack"),
            Game::Roulette => text!("saucer.roulette"),
            Game::Heist => text!("saucer.heist"),
            Game::Poker => text!("saucer.poker"),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub played: u64,
    pub won: u64,
    pub wagered: Cookies,
    pub returned: Cookies,
    /// The largest gain of one play.
    pub best: Cookies,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    pub is_welcomed: bool,
    /// Counts what it did, and so tells a panel's buttons from those of the one before.
    pub moves: u64,
    /// The day of its last gift, in records from before the core counted gifts. Nothing sets it.
    pub last_gift: Option<Date>,
    pub tallies: BTreeMap<Game, Tally>,
    pub feats: BTreeMap<Feat, u64>,
    pub achievements: BTreeSet<String>,
    pub last_wager: Option<Wager>,
    /// How often in a row it has run its last wager back.
    pub chain: u64,
    pub slots: Option<slots::Spin>,
    pub blackjack: Option<blackjack::Round>,
    pub roulette: Option<roulette::Spin>,
    /// The last heist, in records from before [`Cooldowns`]. Nothing sets it.
    heist: Option<heist::Attempt>,
    /// The last bankruptcy, in records from before [`Cooldowns`]. Nothing sets it.
    last_bankruptcy: Option<Timestamp>,
    pub is_recovering: bool,
}

impl SavedState for Record {
    const KEY: &str = "saucer.patron";
}

impl Record {
    pub fn of(world: &World, account: AccountId) -> Result<Record, StateError> {
        world.state(Owner::Account(account))
    }

    pub fn tally(&self, game: Game) -> Tally {
        self.tallies.get(&game).copied().unwrap_or_default()
    }

    pub fn feat(&self, feat: Feat) -> u64 {
        self.feats.get(&feat).copied().unwrap_or(0)
    }

    pub fn count(&mut self, feat: Feat) {
        self.reach(feat, self.feat(feat) + 1);
    }

    pub fn reach(&mut self, feat: Feat, value: u64) {
        if value > self.feat(feat) {
            self.feats.insert(feat, value);
        }
    }

    /// One finished play.
    pub fn note_play(&mut self, game: Game, wagered: Cookies, returned: Cookies) {
        let tally = self.tallies.entry(game).or_default();
        *tally = Tally {
            played: tally.played + 1,
            won: tally.won + u64::from(returned > wagered),
            wagered: tally.wagered + wagered,
            returned: tally.returned + returned,
            best: tally.best.max(returned - wagered),
        };
        self.count(Feat::Plays);
        self.reach(Feat::BiggestWin, (returned - wagered).0);
    }
}

/// When an account last did what it must wait to do again. It is apart from the [`Record`], which holds open wagers
/// and so must be the same in a rehearsal.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cooldowns {
    pub heist: Option<heist::Attempt>,
    pub bankruptcy: Option<Timestamp>,
}

impl SavedState for Cooldowns {
    const KEY: &str = "saucer.cooldowns";
    const IS_DATED: bool = true;
}

impl Cooldowns {
    /// Times that version 0.1.0 saved in the record count until there are newer ones.
    pub fn of(world: &World, account: AccountId, record: &Record) -> Result<Cooldowns, StateError> {
        let saved: Cooldowns = world.state(Owner::Account(account))?;
        Ok(Cooldowns {
            heist: saved.heist.or(record.heist),
            bankruptcy: saved.bankruptcy.or(record.last_bankruptcy),
        })
    }

    pub fn save(&self, world: &mut World, account: AccountId) -> Result<(), StateError> {
        world.save_state(Owner::Account(account), self)
    }
}

/// An account at the Saucer, for the length of one step.
pub(crate) struct Patron<'w> {
    pub world: &'w mut World,
    pub settings: &'w Settings,
    pub account: AccountId,
    pub record: Record,
    /// Its highest balance in this step. Cookies may have come since the last, as from a table that closed.
    pub peak: Cookies,
    as_loaded: Record,
}

impl<'w> Patron<'w> {
    /// A newcomer gets its starting balance here.
    pub fn load(
        world: &'w mut World,
        settings: &'w Settings,
        account: AccountId,
    ) -> Result<Patron<'w>, Text> {
        let mut record = Record::of(world, account)?;
        if !record.is_welcomed {
            cookies::give(world, account, settings.starting_balance, text!("saucer.for_welcome"))?;
            record.is_welcomed = true;
            world.save_state(Owner::Account(account), &record)?;
        }
        let peak = cookies::balance(world, account);
        Ok(Patron { world, settings, account, peak, as_loaded: record.clone(), record })
    }

    pub fn balance(&self) -> Cookies {
        cookies::balance(self.world, self.account)
    }

    pub fn save(mut self) -> Result<(), Text> {
        self.peak = self.peak.max(self.balance());
        self.record.reach(Feat::Balance, self.peak.0);
        self.note_recovery();
        self.award_achievements();
        if self.record != self.as_loaded {
            self.world.save_state(Owner::Account(self.account), &self.record)?;
            self.world.confirm_when_saved();
            self.world.redraw_for(self.account);
        }
        Ok(())
    }
}
