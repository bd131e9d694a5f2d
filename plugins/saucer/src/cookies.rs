//! Cookies, for the Saucer and for any other plugin, even while the Saucer is switched off.
//!
//! They are whole numbers, belong to an account, and buy nothing unless an owner's shop takes them. Each movement is
//! a line of the ledger, and is saved before anyone is told of it. The channel must hold the account.

use std::fmt;

use devias_world::mini_games::{SessionId, Stake};
use devias_world::saving::{Currency, Owner, Purse, TransferError};
use devias_world::seed::{Complaint, Field, Parser};
use devias_world::{AccountId, Ranking, Text, Thousands, ToText, World, text};
use serde::{Deserialize, Serialize};

use crate::patron::Patron;
use crate::settings::Settings;

pub const CURRENCY: Currency = Currency("Cookies");
pub(crate) const RICHEST: Ranking = Ranking("saucer.cookies");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cookies(pub u64);

impl Cookies {
    /// The most that a setting or a wager can be. A thousand times as much still fits a purse.
    pub const LIMIT: Cookies = Cookies(1_000_000_000_000_000);

    /// This many, as what each member of a mini-game puts up.
    pub fn as_stake(self) -> Stake {
        Stake { currency: CURRENCY, amount: self.0 }
    }

    pub fn times(self, factor: u16) -> Cookies {
        Cookies(self.0.saturating_mul(factor.into()))
    }
}

impl std::ops::Add for Cookies {
    type Output = Cookies;

    fn add(self, other: Cookies) -> Cookies {
        Cookies(self.0.saturating_add(other.0))
    }
}

impl std::ops::Sub for Cookies {
    type Output = Cookies;

    /// Stops at zero.
    fn sub(self, other: Cookies) -> Cookies {
        Cookies(self.0.saturating_sub(other.0))
    }
}

impl ToText for Cookies {
    fn to_text(&self) -> Text {
        Thousands(self.0).to_text()
    }
}

impl fmt::Display for Cookies {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Thousands(self.0).fmt(f)
    }
}

impl Field for Cookies {
    fn parse(text: &str) -> Result<Cookies, Complaint> {
        (0..=Cookies::LIMIT.0).parse(text).map(Cookies)
    }
}

pub fn balance(world: &World, account: AccountId) -> Cookies {
    Cookies(world.balance(CURRENCY, Purse::Account(account)))
}

/// Gives a newcomer the Cookies that its first visit to the Saucer would. Call it before you take a stake. It does
/// nothing while the Saucer is switched off.
pub fn welcome(world: &mut World, account: AccountId) -> Result<(), Text> {
    let data = world.data().clone();
    let Some(settings) = data.plugin_of_type::<Settings>() else { return Ok(()) };
    Patron::load(world, settings, account)?.save()
}

pub fn vault(world: &World) -> Cookies {
    Cookies(world.balance(CURRENCY, Purse::House))
}

/// `reason` is what the ledger shows. An error is for the player, and nothing has moved.
///
/// What does not fit into an account's purse is kept for it, and paid when it next spends Cookies.
pub fn transfer(
    world: &mut World,
    (from, to): (Purse, Purse),
    amount: Cookies,
    reason: Text,
) -> Result<(), Text> {
    let moved = match to {
        Purse::Account(account) => world.pay_or_owe(CURRENCY, (from, account), amount.0, reason),
        _ => world.transfer(CURRENCY, (from, to), amount.0, reason),
    };
    moved.map_err(|error| match error {
        TransferError::TooLittle => too_few(world, from, amount),
        TransferError::TooMuch => text!("saucer.too_many"),
        TransferError::NotHeld => text!("core.not_now"),
    })?;
    for purse in [from, to] {
        if let Purse::Account(account) = purse {
            note_score(world, account);
        }
    }
    Ok(())
}

pub(crate) fn check_holds(world: &World, from: Purse, amount: Cookies) -> Result<(), Text> {
    let held = Cookies(world.balance(CURRENCY, from));
    if from == Purse::Mint || held >= amount { Ok(()) } else { Err(too_few(world, from, amount)) }
}

fn too_few(world: &World, from: Purse, amount: Cookies) -> Text {
    text!("saucer.too_few", needed = amount, balance = Cookies(world.balance(CURRENCY, from)))
}

/// Brings the account's place among the richest up to date.
pub(crate) fn note_score(world: &mut World, account: AccountId) {
    if let Some(name) = world.name_of(account) {
        world.set_score(RICHEST, Owner::Account(account), name, balance(world, account).0);
    }
}

/// New Cookies, as a reward.
pub fn give(world: &mut World, account: AccountId, amount: Cookies, reason: Text) -> Result<(), Text> {
    transfer(world, (Purse::Mint, Purse::Account(account)), amount, reason)
}

/// To the vault, or out of the game if the vault can hold no more.
pub fn collect(world: &mut World, account: AccountId, amount: Cookies, reason: Text) -> Result<(), Text> {
    let to = if (vault(world) + amount).0 > Currency::MOST { Purse::Mint } else { Purse::House };
    transfer(world, (Purse::Account(account), to), amount, reason)
}

/// From the vault. What it lacks is made, with a ledger line of its own.
pub fn pay(world: &mut World, account: AccountId, amount: Cookies, reason: Text) -> Result<(), Text> {
    transfer(world, (Purse::Mint, Purse::House), amount - vault(world), text!("saucer.for_shortfall"))?;
    transfer(world, (Purse::House, Purse::Account(account)), amount, reason)
}

/// Into a table's purse, where it waits for the game's end. Save the match in the same step.
pub fn stake(
    world: &mut World,
    account: AccountId,
    table: SessionId,
    amount: Cookies,
    reason: Text,
) -> Result<(), Text> {
    transfer(world, (Purse::Account(account), Purse::Session(table)), amount, reason)
}

/// Out of a table's purse.
pub fn cash_out(
    world: &mut World,
    table: SessionId,
    account: AccountId,
    amount: Cookies,
    reason: Text,
) -> Result<(), Text> {
    transfer(world, (Purse::Session(table), Purse::Account(account)), amount, reason)
}
