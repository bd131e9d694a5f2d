//! Admins' changes to an account's VIP time, which wait in the store until a channel holds that account.

use std::time::Duration;

use devias_world::host::{AccountOrder, AccountRecord};
use devias_world::jiff::Timestamp;
use devias_world::saving::SavedState;
use devias_world::seed::{Complaint, Field};
use devias_world::{AccountId, GameData, Text, World, text};
use serde::{Deserialize, Serialize};

use super::membership::Membership;
use super::tiers::Tiers;

pub(super) const TOPIC: &str = "rates.vip";

/// What an admin can do to an account's VIP time. Orders hold it as JSON, so its names must not change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Adds time, as [`grant`](super::grant) does.
    Give {
        /// The tier's name.
        tier: String,
        /// How much time is added.
        seconds: u64,
    },
    /// Takes all time, of every tier.
    Take,
}

impl Change {
    /// Reads a tier's name and a length such as `30d`, as an admin has typed them.
    pub fn give(data: &GameData, tier: &str, length: &str) -> Result<Change, Complaint> {
        let tier = super::tier_called(data, tier.trim())?;
        match Duration::parse(length.trim())?.as_secs() {
            0 => Err(Complaint::new("the length is under a second", "write it like \"30d\"")),
            seconds => Ok(Change::Give { tier, seconds }),
        }
    }

    /// Returns the order that makes this change. An account gets at most one order with each `key`.
    pub fn order(&self, account: AccountId, key: String) -> AccountOrder {
        let details = serde_json::to_string(self).expect("a name and a number can be written as JSON");
        AccountOrder { account, key, topic: TOPIC.into(), details }
    }

    /// Describes the change for an admin.
    pub fn words(&self) -> Text {
        match self {
            Change::Give { tier, seconds } => {
                text!("rates.order_give", tier = tier, time = Duration::from_secs(*seconds))
            }
            Change::Take => text!("rates.order_take"),
        }
    }
}

/// Carries out an order. Its tier was checked against the files, which this channel may not have reloaded yet.
pub(super) fn obey(world: &mut World, tiers: &Tiers, account: AccountId, details: &str) -> Result<(), Text> {
    // A rehearsal saves to a copy of the membership, so the real one would never get what was paid for.
    if world.calendar().is_rehearsal() {
        return Err(text!("rates.not_in_rehearsal"));
    }
    match serde_json::from_str::<Change>(details).map_err(Text::plain)? {
        Change::Give { tier, seconds } => {
            super::add_time(world, tiers, account, &tier, Duration::from_secs(seconds))
        }
        Change::Take => super::take_all(world, tiers, account),
    }
}

fn stored_membership(record: &AccountRecord) -> serde_json::Result<Membership> {
    let saved = record.states.iter().find(|state| state.key == Membership::KEY);
    saved.map_or_else(|| Ok(Membership::default()), |state| serde_json::from_str(&state.json))
}

/// Returns the time that a stored account has left of each tier, in the order in which they run.
pub fn time_left(record: &AccountRecord, now: Timestamp) -> Vec<(String, Duration)> {
    stored_membership(record).unwrap_or_default().time_left(now)
}

/// Describes a stored account for an admin: the time that it has left, and the changes that still wait for it.
pub fn report(record: &AccountRecord, now: Timestamp) -> Vec<Text> {
    let membership = stored_membership(record);
    let mut lines =
        membership.map_or_else(|error| vec![Text::plain(error)], |membership| membership.lines(now));
    for order in record.orders.iter().filter(|order| order.topic == TOPIC) {
        let change =
            serde_json::from_str::<Change>(&order.details).map_or_else(Text::plain, |change| change.words());
        lines.push(text!("rates.order_waits", change = change));
    }
    lines
}
