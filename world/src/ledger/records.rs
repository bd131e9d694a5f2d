//! The rows of a checkpoint that belong to features: deliveries, plugins' states, currencies, claims and scores.

use devias_protocol::{Name, Zen};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::books::Payment;
use crate::data::items::Item;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId, DeliveryId, SessionId};

/// A fee on its way back to the payer. The store writes it in the transaction in which it refuses what was paid for.
#[derive(Debug, Clone, PartialEq)]
pub struct FeeRefund {
    /// The due delivery that holds the fee.
    pub delivery: Delivery,
    /// The ledger's line for the delivery's Zen.
    pub payment: Payment,
}

/// What a delivery holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goods {
    /// The Zen, which may be zero.
    pub zen: Zen,
    /// The items. The list may be empty.
    pub items: Vec<Item>,
}

impl Goods {
    /// Returns goods that are just this item.
    pub(crate) fn item(item: Item) -> Goods {
        Goods { zen: Zen(0), items: vec![item] }
    }

    /// Returns whether there is neither Zen nor any item.
    pub fn is_empty(&self) -> bool {
        self.zen == Zen(0) && self.items.is_empty()
    }
}

/// Whom a delivery is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipient {
    /// The account that gets the delivery. It need not be logged in.
    pub account: AccountId,
    /// The character that gets the delivery. If this is `None` or the character has been deleted, the account's next
    /// character to play gets it.
    pub character: Option<CharacterId>,
}

/// How far a delivery has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeliveryState {
    /// The running channel holds the goods, as a stake or as something on the ground. They become due if the channel
    /// stops.
    Escrow,
    /// The goods arrive when their recipient is in the world and has room.
    Due,
    /// The delivery is empty. The store keeps it only if it has a key.
    Closed,
}

/// Goods on their way to a player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivery {
    /// The delivery's id, which the world issues.
    pub id: DeliveryId,
    /// Who gets the delivery.
    pub to: Recipient,
    /// An account gets at most one delivery with each key, ever.
    pub key: Option<String>,
    /// What the player is told when the goods arrive.
    pub note: Text,
    /// The goods that have not arrived yet.
    pub goods: Goods,
    /// How far the delivery has come.
    pub state: DeliveryState,
}

/// Whom a saved state belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    /// The state belongs to this channel, and is available whoever is online.
    Channel,
    /// The state belongs to an account, and is shared by its characters.
    Account(AccountId),
    /// The state belongs to one character, and is deleted with it.
    Character(AccountId, CharacterId),
}

impl Owner {
    /// Returns the owner's account, or `None` if the owner is the channel.
    pub fn account(self) -> Option<AccountId> {
        match self {
            Owner::Channel => None,
            Owner::Account(account) | Owner::Character(account, _) => Some(account),
        }
    }
}

/// A plugin's state, as stored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateRecord {
    /// Whom the state belongs to.
    pub owner: Owner,
    /// The key of the state's type.
    pub key: String,
    /// The version that the type had when it wrote the state.
    pub version: u32,
    /// The value, as JSON.
    pub json: String,
}

/// Where a plugin's currency can be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Purse {
    /// Where new money comes from and destroyed money goes. It has no balance.
    Mint,
    /// The channel's own purse.
    House,
    /// An account's purse, which its characters and its browser share.
    Account(AccountId),
    /// What the members of a mini-game's session have at stake.
    Session(SessionId),
}

/// What a purse holds of one currency.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    /// The purse that holds the amount.
    pub purse: Purse,
    /// The name of the currency.
    pub currency: String,
    /// The amount, in whole units.
    pub amount: u64,
}

/// A ledger line of a plugin's currency.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Movement {
    /// The id of the line, which is never issued twice.
    pub id: i64,
    /// When the amount was moved, by the game's calendar.
    pub at: Timestamp,
    /// The name of the currency.
    pub currency: String,
    /// The purse that paid.
    pub from: Purse,
    /// The purse that was paid.
    pub to: Purse,
    /// The amount, which is above zero.
    pub amount: u64,
    /// What the payment was for. The player is shown this.
    pub reason: Text,
}

/// Something that only one account on the whole server can have, such as a badge for being first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// The name of what is claimed.
    pub key: String,
    /// The account that has it.
    pub account: AccountId,
    /// The name that the account was known by when it made the claim.
    pub name: Name,
}

/// Names a list of [`Registry::ranking`](crate::Registry::ranking). The highest score leads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranking(pub &'static str);

/// One place in a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Score {
    /// The ranking that the score is in.
    pub ranking: Ranking,
    /// The account or character that the score belongs to.
    pub owner: Owner,
    /// The name that the site shows beside the score.
    pub name: Name,
    /// The score itself. The highest comes first.
    pub value: u64,
}
