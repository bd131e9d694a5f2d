//! What a world asks of its store, and the guarantees that follow.
//!
//! Between two steps the world hands over everything that changed as one [`Checkpoint`], which is written in
//! one transaction. A crash so returns to a moment that really happened.

mod checkpoint;
mod deliveries;
mod purses;
mod scores;
mod state;

use devias_protocol::{LoginResult, Name, Password, Zen};

pub(crate) use checkpoint::Saving;
pub use checkpoint::{Checkpoint, CheckpointNumber, Holder};
pub(crate) use deliveries::Deliveries;
pub use deliveries::{Delivery, DeliveryState, Goods, Recipient};
pub(crate) use purses::Purses;
pub use purses::{Balance, Currency, Movement, Purse, TransferError};
pub(crate) use scores::Scores;
pub use scores::{Ranking, Score};
pub use state::{Owner, SavedState, StateError, StateRecord};
pub(crate) use state::{SavedStates, read_state};

use crate::characters::CharacterRecord;
use crate::items::PlacedItem;
use crate::{AccountId, ConnectionId, DeliveryId, Role, World};

/// Counts every start of a channel. The store never gives one out twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct RunNumber(pub i64);

/// What a channel gets from the store when it starts. By then, the store has made its old escrows due.
#[derive(Debug, Clone)]
pub struct Run {
    pub number: RunNumber,
    /// What plugins saved for [`Owner::Channel`].
    pub states: Vec<StateRecord>,
    /// Of the house and the tables.
    pub balances: Vec<Balance>,
}

/// The ids of one run, for items, characters and deliveries.
#[derive(Debug)]
pub struct Serials(i64);

impl Serials {
    /// A run has 2^40 ids: three years' worth at 10,000 a second.
    pub fn new(run: RunNumber) -> Serials {
        Serials(run.0 << 40)
    }

    pub fn issue(&mut self) -> i64 {
        self.0 += 1;
        self.0
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct VaultRecord {
    pub zen: Zen,
    pub items: Vec<PlacedItem>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct AccountRecord {
    pub name: Name,
    pub balances: Vec<Balance>,
    pub characters: Vec<CharacterRecord>,
    pub vault: VaultRecord,
    /// Those that are due.
    pub deliveries: Vec<Delivery>,
    pub states: Vec<StateRecord>,
}

#[derive(Debug, PartialEq)]
pub enum StoreRequest {
    Authenticate { connection: ConnectionId, account: Name, password: Password },
    LoadAccount(AccountId),
    CreateCharacter(CharacterRecord),
}

#[derive(Debug)]
pub enum StoreReply {
    Authenticated {
        connection: ConnectionId,
        outcome: Result<(AccountId, Role), LoginResult>,
    },
    /// `None` if it could not be read.
    AccountLoaded(AccountId, Option<AccountRecord>),
    /// Not `stored` if the name is taken.
    CharacterCreated {
        record: CharacterRecord,
        stored: bool,
    },
    /// `repeated` are the checkpoint's deliveries that were left out because their key had been used before.
    Saved {
        number: CheckpointNumber,
        repeated: Vec<DeliveryId>,
    },
}

impl World {
    pub(crate) fn handle_store_reply(&mut self, reply: StoreReply) {
        match reply {
            StoreReply::Authenticated { connection, outcome } => self.authenticated(connection, outcome),
            StoreReply::AccountLoaded(account, record) => self.account_loaded(account, record),
            StoreReply::CharacterCreated { record, stored } => self.character_created(record, stored),
            StoreReply::Saved { number, repeated } => self.checkpoint_saved(number, &repeated),
        }
    }
}
