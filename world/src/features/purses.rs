//! Plugins' currencies. They move only from purse to purse, and each movement is a line of the ledger.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::actors::{Ctx, Notice};
use crate::features::saved_state::{self, SavedState};
use crate::kernel::texts::{Text, Thousands, ToText};
use crate::kernel::{AccountId, SessionId};
use crate::ledger::{
    AccountRecord, Balance, Checkpoint, Currency, FeatureState, Movement, Owner, Purse, Run,
};
use crate::text;

/// Why a transfer failed. Nothing was moved.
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

/// The balances of all purses on this channel, and the movements that wait for the next checkpoint.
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

/// See [`World::balance`](crate::World::balance).
pub(crate) fn balance(cx: &Ctx, currency: Currency, purse: Purse) -> u64 {
    cx.features.get::<Purses>().get(purse, currency.0)
}

/// See [`World::transfer`](crate::World::transfer).
pub(crate) fn transfer(
    cx: &mut Ctx,
    currency: Currency,
    (from, to): (Purse, Purse),
    amount: u64,
    reason: impl ToText,
) -> Result<(), TransferError> {
    move_money(cx, currency.0, (from, to), amount, reason)
}

/// As [`transfer`], with the currency's name as it is saved.
pub(crate) fn move_money(
    cx: &mut Ctx,
    currency: &str,
    (from, to): (Purse, Purse),
    amount: u64,
    reason: impl ToText,
) -> Result<(), TransferError> {
    if [from, to].iter().any(|purse| matches!(purse, Purse::Account(id) if !cx.accounts.is_loaded(*id))) {
        return Err(TransferError::NotHeld);
    }
    let left = if from == Purse::Mint {
        Some(0)
    } else {
        cx.features.get::<Purses>().get(from, currency).checked_sub(amount)
    };
    let left = left.ok_or(TransferError::TooLittle)?;
    let sum = cx
        .features
        .get::<Purses>()
        .get(to, currency)
        .checked_add(amount)
        .filter(|sum| *sum <= Currency::MOST);
    let sum = sum.ok_or(TransferError::TooMuch)?;
    if amount == 0 || from == to {
        return Ok(());
    }
    for (purse, amount) in [(from, left), (to, sum)].into_iter().filter(|(purse, _)| *purse != Purse::Mint) {
        cx.features.get_mut::<Purses>().adopt(vec![Balance { purse, currency: currency.into(), amount }]);
        cx.features.get_mut::<Purses>().changed.insert(purse);
        if let Purse::Account(account) = purse {
            cx.notices.push_back(Notice::AccountChanged(account));
        }
    }
    let id = cx.serials.issue();
    let at = cx.calendar.instant();
    cx.features.get_mut::<Purses>().movements.push(Movement {
        id,
        at,
        currency: currency.into(),
        from,
        to,
        amount,
        reason: reason.to_text(),
    });
    cx.confirm_when_saved();
    if let Purse::Account(account) = from {
        pay_what_is_owed(cx, currency, account);
    }
    Ok(())
}

/// What an account was given while its purse was full, by currency. It is made anew when it is paid.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Owed(BTreeMap<String, u128>);

impl SavedState for Owed {
    const KEY: &str = "core.owed";
}

fn room(cx: &Ctx, currency: &str, account: AccountId) -> u64 {
    Currency::MOST - cx.features.get::<Purses>().get(Purse::Account(account), currency)
}

/// See [`World::pay_or_owe`](crate::World::pay_or_owe).
pub(crate) fn pay_or_owe(
    cx: &mut Ctx,
    currency: &str,
    (from, account): (Purse, AccountId),
    amount: u64,
    reason: impl ToText,
) -> Result<(), TransferError> {
    let to = Purse::Account(account);
    let excess = amount.saturating_sub(room(cx, currency, account));
    if excess == 0 || from == to {
        return move_money(cx, currency, (from, to), amount, reason);
    }
    if from != Purse::Mint && cx.features.get::<Purses>().get(from, currency) < amount {
        return Err(TransferError::TooLittle);
    }
    let owner = Owner::Account(account);
    let mut owed: Owed = saved_state::state(cx, owner).map_err(|_| TransferError::TooMuch)?;
    move_money(cx, currency, (from, to), amount - excess, reason)?;
    move_money(cx, currency, (from, Purse::Mint), excess, text!("core.for_owed"))?;
    *owed.0.entry(currency.into()).or_default() += u128::from(excess);
    saved_state::save_state(cx, owner, &owed).expect("the state was just read");
    cx.confirm_when_saved();
    cx.notices.push_back(Notice::ForAccount(
        account,
        text!("core.owed", amount = Thousands(excess), currency = Text::currency(currency, excess)),
    ));
    Ok(())
}

fn pay_what_is_owed(cx: &mut Ctx, currency: &str, account: AccountId) {
    let owner = Owner::Account(account);
    let Ok(mut owed) = saved_state::state::<Owed>(cx, owner) else { return };
    let Some(amount) = owed.0.get_mut(currency).filter(|amount| **amount > 0) else { return };
    let paid = room(cx, currency, account).min(u64::try_from(*amount).unwrap_or(u64::MAX));
    *amount -= u128::from(paid);
    if saved_state::save_state(cx, owner, &owed).is_ok() {
        _ = move_money(cx, currency, (Purse::Mint, Purse::Account(account)), paid, text!("core.for_owed"));
    }
}

/// Gives the house whatever is left in an ending session's purse. An amount that the house cannot hold is destroyed.
pub(crate) fn sweep_session_purses(cx: &mut Ctx, session: SessionId) {
    let from = Purse::Session(session);
    for (currency, amount) in cx.features.get::<Purses>().all.get(&from).cloned().unwrap_or_default() {
        _ = move_money(cx, &currency, (from, Purse::House), amount, text!("core.for_game_end"))
            .or_else(|_| move_money(cx, &currency, (from, Purse::Mint), amount, text!("core.for_game_end")));
    }
}
