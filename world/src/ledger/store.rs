//! What a world asks of its store, and what the store answers.

use devias_protocol::{LoginResult, Name, Password, Zen};
use serde::{Deserialize, Serialize};

use super::character::CharacterRecord;
use super::checkpoint::CheckpointNumber;
use super::credentials::{Credentials, Generation};
use super::records::{Balance, Claim, Delivery, StateRecord};
use crate::data::items::PlacedItem;
use crate::kernel::{AccountId, ConnectionId, DeliveryId, RunNumber};

/// What a channel gets from the store when it starts. By then, the store has made its old escrows due.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    /// Higher than that of every run before.
    pub number: RunNumber,
    /// What plugins saved for [`Owner::Channel`].
    pub states: Vec<StateRecord>,
    /// Of the house and the tables.
    pub balances: Vec<Balance>,
    /// All that have been granted, on any channel.
    pub claims: Vec<Claim>,
}

/// An account's vault, as stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct VaultRecord {
    /// What was paid in.
    pub zen: Zen,
    /// By their cells.
    pub items: Vec<PlacedItem>,
}

/// All that is loaded at a login.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AccountRecord {
    /// Logins of an earlier one do not hold.
    pub generation: Generation,
    /// Of plugins' currencies.
    pub balances: Vec<Balance>,
    /// With their items.
    pub characters: Vec<CharacterRecord>,
    /// Shared by the characters.
    pub vault: VaultRecord,
    /// Those that are due.
    pub deliveries: Vec<Delivery>,
    /// Plugins', of the account and of its characters.
    pub states: Vec<StateRecord>,
}

/// What a world asks of the store. Each has its [`StoreReply`].
#[derive(Debug, PartialEq)]
pub enum StoreRequest {
    /// Check a password.
    Authenticate {
        /// Comes back in the reply.
        connection: ConnectionId,
        /// As typed.
        account: Name,
        /// As typed.
        password: Password,
    },
    /// Takes the account for this channel, unless another holds it.
    LoadAccount(AccountId),
    /// Their last checkpoint is written, so other channels may take them.
    ReleaseAccounts(Vec<AccountId>),
    /// Store it, unless its name is taken.
    CreateCharacter(CharacterRecord),
}

/// Why an account could not be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum NotLoaded {
    /// Another channel holds it.
    Elsewhere,
    /// The database failed, or its rows are damaged.
    Unreadable,
}

/// What other channels and the admin's commands have done that concerns this channel.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// Due to accounts that it holds. It may know of some already.
    pub deliveries: Vec<Delivery>,
    /// Accounts that it holds and another channel has asked for.
    pub wanted: Vec<AccountId>,
    /// Of those that this channel holds.
    pub banned: Vec<AccountId>,
    /// Accounts that it holds and that are past their first generation. It may know of some already.
    pub generations: Vec<(AccountId, Generation)>,
    /// All of them, if any is new.
    pub claims: Vec<Claim>,
}

/// The world relies on hearing these in the order in which the store did the work.
#[derive(Debug, Serialize, Deserialize)]
pub enum StoreReply {
    /// A password has been checked.
    Authenticated {
        /// As in the request.
        connection: ConnectionId,
        /// The account, or what to tell the client.
        outcome: Result<Credentials, LoginResult>,
    },
    /// If it is loaded, this channel holds it now.
    AccountLoaded(AccountId, Result<AccountRecord, NotLoaded>),
    /// Other channels may take them now.
    AccountsReleased,
    /// What has happened elsewhere.
    News(News),
    /// Not `stored` if the name is taken.
    CharacterCreated {
        /// As in the request.
        record: CharacterRecord,
        /// False if the name is taken.
        stored: bool,
    },
    /// `repeated` are the checkpoint's deliveries that were left out because their key had been used before.
    Saved {
        /// The checkpoint's.
        number: CheckpointNumber,
        /// Deliveries whose key had been used, and that were not stored.
        repeated: Vec<DeliveryId>,
        /// Who has each key that the checkpoint claimed.
        claims: Vec<Claim>,
    },
}
