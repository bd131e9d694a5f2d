//! What a world asks of its store, and the guarantees that follow.
//!
//! Between two steps the world hands over everything that changed as one [`Checkpoint`], which is written in
//! one transaction. A crash so returns to a moment that really happened.

mod books;
mod checkpoint;
mod claims;
mod daily;
mod deliveries;
mod landing;
mod purses;
mod scores;
mod state;

use devias_protocol::{LoginResult, Name, Password, Zen};
use serde::{Deserialize, Serialize};

pub(crate) use books::Books;
pub use books::{Payment, Place};
pub(crate) use checkpoint::Saving;
pub use checkpoint::{Checkpoint, CheckpointNumber, Holder};
pub use claims::Claim;
pub(crate) use claims::Claims;
pub use daily::{Daily, DailyLimit};
pub(crate) use deliveries::Deliveries;
pub use deliveries::{Delivery, DeliveryState, Goods, Recipient};
pub(crate) use purses::Purses;
pub use purses::{Balance, Currency, Movement, Purse, TransferError};
pub(crate) use scores::Scores;
pub use scores::{Ranking, Score};
pub use state::{Owner, SavedState, StateError, StateRecord};
pub(crate) use state::{SavedStates, read_state};

pub use crate::accounts::{AdminAction, Credentials, Generation};
use crate::characters::CharacterRecord;
use crate::items::PlacedItem;
use crate::{AccountId, ConnectionId, DeliveryId, World};

/// Counts every start of a channel. The store never gives one out twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct RunNumber(pub i64);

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

/// The ids of one run, for items, characters and deliveries.
#[derive(Debug)]
pub struct Serials(i64);

impl Serials {
    /// A run has 2^40 ids: three years' worth at 10,000 a second.
    pub fn new(run: RunNumber) -> Serials {
        Serials(run.0 << 40)
    }

    pub(crate) fn last(&self) -> i64 {
        self.0
    }

    /// An id that no run has had or will have.
    pub fn issue(&mut self) -> i64 {
        self.0 += 1;
        self.0
    }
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

impl World {
    pub(crate) fn handle_store_reply(&mut self, reply: StoreReply) {
        match reply {
            StoreReply::Authenticated { connection, outcome } => self.authenticated(connection, outcome),
            StoreReply::AccountLoaded(account, record) => self.account_loaded(account, record),
            StoreReply::CharacterCreated { record, stored } => self.character_created(record, stored),
            StoreReply::Saved { number, repeated, claims } => {
                self.checkpoint_saved(number, &repeated);
                self.announce_claims(claims);
            }
            StoreReply::AccountsReleased => {}
            StoreReply::News(News { deliveries, wanted, banned, generations, claims }) => {
                for (account, generation) in generations {
                    self.end_logins_before(account, generation);
                }
                for account in banned {
                    self.log_account_out(account);
                }
                for account in wanted {
                    self.yield_account(account);
                }
                for delivery in deliveries {
                    self.receive_delivery(delivery);
                }
                self.announce_claims(claims);
            }
        }
    }

    fn announce_claims(&mut self, winners: Vec<Claim>) {
        for announcement in self.settle_claims(winners) {
            self.announce_to_all(announcement);
        }
    }
}
