//! The rows of a checkpoint that belong to features: deliveries, plugins' states, currencies, claims and scores.

use devias_protocol::{Name, Zen};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::data::items::Item;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId, DeliveryId, TableId};

/// What a delivery holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goods {
    /// May be none.
    pub zen: Zen,
    /// May be none.
    pub items: Vec<Item>,
}

impl Goods {
    pub(crate) fn item(item: Item) -> Goods {
        Goods { zen: Zen(0), items: vec![item] }
    }

    /// Whether it has neither Zen nor items.
    pub fn is_empty(&self) -> bool {
        self.zen == Zen(0) && self.items.is_empty()
    }
}

/// Whom a delivery is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipient {
    /// It need not be logged in.
    pub account: AccountId,
    /// Without one, or if it has been deleted, whichever character plays next.
    pub character: Option<CharacterId>,
}

/// How far a delivery has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeliveryState {
    /// A stake, or something on the ground, that the running channel holds. It falls due if the channel stops.
    Escrow,
    /// It lands when its recipient is in the world and has room.
    Due,
    /// Empty. The store keeps it only if it has a key.
    Closed,
}

/// Goods on their way to a player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivery {
    /// Issued by the world.
    pub id: DeliveryId,
    /// Who gets it.
    pub to: Recipient,
    /// An account gets at most one delivery with each key, ever.
    pub key: Option<String>,
    /// What the player is told when it lands.
    pub note: Text,
    /// What has yet to land.
    pub goods: Goods,
    /// How far it has come.
    pub state: DeliveryState,
}

/// Whose state it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Owner {
    /// This channel's, whoever is online.
    Channel,
    /// Shared by the account's characters.
    Account(AccountId),
    /// Deleted with the character.
    Character(AccountId, CharacterId),
}

impl Owner {
    /// `None` for the channel.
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
    /// Whose it is.
    pub owner: Owner,
    /// Its type's.
    pub key: String,
    /// Of the type that wrote it.
    pub version: u32,
    /// The value.
    pub json: String,
}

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

/// Something that one account on the whole server can have.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// What is claimed.
    pub key: String,
    /// Who has it.
    pub account: AccountId,
    /// What the account went by at the time.
    pub name: Name,
}

/// Names a list of [`Registry::ranking`](crate::Registry::ranking). The highest score leads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranking(pub &'static str);

/// One place in a ranking.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Score {
    /// The list.
    pub ranking: Ranking,
    /// An account or a character.
    pub owner: Owner,
    /// As the site shows it.
    pub name: Name,
    /// The highest comes first.
    pub value: u64,
}
