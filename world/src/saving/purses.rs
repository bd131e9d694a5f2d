//! Plugins' currencies. They move only from purse to purse, and each movement is a line of the ledger.

use crate::feature_state::FeatureState;
use crate::mini_games::Tables;
use crate::plugins::Notice;
use crate::saving::AccountRecord;
use crate::saving::Run;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Checkpoint;
use crate::mini_games::TableId;
use crate::{AccountId, Text, ToText, World};

/// Such as `cookies`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Currency(pub &'static str);

impl Currency {
    /// What one purse can hold.
    pub const MOST: u64 = i64::MAX as u64;
}

/// Where a plugin's currency can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Purse {
    /// Where new money comes from and destroyed money goes. It has no balance.
    Mint,
    /// The channel's own.
    House,
    /// Shared by its characters and its browser.
    Account(AccountId),
    /// What its players have at stake.
    Table(TableId),
}

/// What a purse holds of one currency.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    /// Whose it is.
    pub purse: Purse,
    /// Its name.
    pub currency: String,
    /// In whole units.
    pub amount: u64,
}

/// A ledger line of a plugin's currency.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Movement {
    /// Never issued twice.
    pub id: i64,
    /// By the game's calendar.
    pub at: Timestamp,
    /// Its name.
    pub currency: String,
    /// The payer.
    pub from: Purse,
    /// The payee.
    pub to: Purse,
    /// Above zero.
    pub amount: u64,
    /// Shown to the player.
    pub reason: Text,
}

/// Nothing moved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TransferError {
    /// The payer does not have that much.
    #[error("the purse holds too little")]
    TooLittle,
    /// The payee cannot hold that much.
    #[error("the purse cannot hold so much")]
    TooMuch,
    /// One of the accounts is not on this channel.
    #[error("the account is not on this channel")]
    NotHeld,
}

#[derive(Default)]
pub(crate) struct Purses {
    all: BTreeMap<Purse, BTreeMap<String, u64>>,
    changed: BTreeSet<Purse>,
    movements: Vec<Movement>,
}

impl FeatureState for Purses {
    fn adopt_run(&mut self, run: &mut Run) {
        self.adopt(std::mem::take(&mut run.balances));
    }

    fn adopt_account(&mut self, record: &mut AccountRecord) {
        self.adopt(std::mem::take(&mut record.balances));
    }

    fn forget_account(&mut self, account: AccountId) {
        self.all.remove(&Purse::Account(account));
    }

    fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    fn has_changes_of(&self, account: AccountId) -> bool {
        self.changed.contains(&Purse::Account(account))
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.movements.append(&mut self.movements);
        for purse in std::mem::take(&mut self.changed) {
            let contents = self.all.remove(&purse).unwrap_or_default();
            let balances = contents.into_iter().map(|(currency, amount)| Balance { purse, currency, amount });
            let balances: Vec<_> = balances.collect();
            self.adopt(balances.iter().filter(|balance| balance.amount > 0).cloned().collect());
            checkpoint.balances.extend(balances);
        }
    }
}

impl Purses {
    fn adopt(&mut self, balances: Vec<Balance>) {
        for Balance { purse, currency, amount } in balances {
            self.all.entry(purse).or_default().insert(currency, amount);
        }
    }

    fn get(&self, purse: Purse, currency: &str) -> u64 {
        self.all.get(&purse).and_then(|contents| contents.get(currency)).copied().unwrap_or(0)
    }
}

impl World {
    /// Zero too for an account that the channel does not hold.
    pub fn balance(&self, currency: Currency, purse: Purse) -> u64 {
        self.features.get::<Purses>().get(purse, currency.0)
    }

    /// What all the account's tables hold, its own stakes among it.
    pub fn at_stake(&self, currency: Currency, account: AccountId) -> u64 {
        self.features
            .get::<Tables>()
            .of(account)
            .fold(0, |sum, id| sum.saturating_add(self.balance(currency, Purse::Table(id))))
    }

    /// Nobody is told anything of this step until it is saved. `reason` is what the player's ledger shows.
    pub fn transfer(
        &mut self,
        currency: Currency,
        (from, to): (Purse, Purse),
        amount: u64,
        reason: impl ToText,
    ) -> Result<(), TransferError> {
        self.move_money(currency.0, (from, to), amount, reason)
    }

    fn move_money(
        &mut self,
        currency: &str,
        (from, to): (Purse, Purse),
        amount: u64,
        reason: impl ToText,
    ) -> Result<(), TransferError> {
        if [from, to].iter().any(|purse| matches!(purse, Purse::Account(id) if !self.accounts.is_loaded(*id)))
        {
            return Err(TransferError::NotHeld);
        }
        let left = if from == Purse::Mint {
            Some(0)
        } else {
            self.features.get::<Purses>().get(from, currency).checked_sub(amount)
        };
        let left = left.ok_or(TransferError::TooLittle)?;
        let sum = self
            .features
            .get::<Purses>()
            .get(to, currency)
            .checked_add(amount)
            .filter(|sum| *sum <= Currency::MOST);
        let sum = sum.ok_or(TransferError::TooMuch)?;
        if amount == 0 || from == to {
            return Ok(());
        }
        for (purse, amount) in
            [(from, left), (to, sum)].into_iter().filter(|(purse, _)| *purse != Purse::Mint)
        {
            self.features.get_mut::<Purses>().adopt(vec![Balance {
                purse,
                currency: currency.into(),
                amount,
            }]);
            self.features.get_mut::<Purses>().changed.insert(purse);
            if let Purse::Account(account) = purse {
                self.notices.push_back(Notice::AccountChanged(account));
            }
        }
        let (id, at) = (self.serials.issue(), self.calendar.instant());
        self.features.get_mut::<Purses>().movements.push(Movement {
            id,
            at,
            currency: currency.into(),
            from,
            to,
            amount,
            reason: reason.to_text(),
        });
        self.confirm_when_saved();
        Ok(())
    }

    pub(crate) fn sweep_table_purses(&mut self, table: TableId) {
        let from = Purse::Table(table);
        for (currency, amount) in self.features.get::<Purses>().all.get(&from).cloned().unwrap_or_default() {
            _ = self
                .move_money(&currency, (from, Purse::House), amount, "table closed")
                .or_else(|_| self.move_money(&currency, (from, Purse::Mint), amount, "table closed"));
        }
    }
}
