//! What a world asks of its store, and what the store answers.

use devias_protocol::{LoginResult, Name, Password, Zen};
use serde::{Deserialize, Serialize};

use super::account_order::AccountOrder;
use super::character::CharacterRecord;
use super::checkpoint::CheckpointNumber;
use super::credentials::{Credentials, Generation};
use super::messenger::{MessengerQuestion, MessengerReading};
use super::records::{Balance, Claim, Delivery, StateRecord};
use super::sanctions::{AccountStatus, SanctionOutcome, SanctionRequest, Term};
use super::server_state::ServerUpdate;
use super::social::{SocialReply, SocialUpdate};
use super::vault_pin::{PinAction, PinAsker, PinOutcome};
use crate::data::items::PlacedItem;
use crate::kernel::texts::Language;
use crate::kernel::{AccountId, ConnectionId, DeliveryId, RunNumber};

/// What a channel gets from the store when it starts. By then, the store has made its old escrows due.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    /// The number of this run, which is higher than that of every run before.
    pub number: RunNumber,
    /// What plugins saved for [`Owner::Channel`](crate::saving::Owner::Channel).
    pub states: Vec<StateRecord>,
    /// The balances of the house and of the tables.
    pub balances: Vec<Balance>,
    /// All claims that have been granted, on any channel.
    pub claims: Vec<Claim>,
    /// All of the state that belongs to the whole server.
    pub server_values: ServerUpdate,
    /// All that a channel keeps a copy of among guilds, friends and letters.
    pub social: SocialUpdate,
}

/// An account's vault, as stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct VaultRecord {
    /// The Zen in the vault.
    pub zen: Zen,
    /// The items in the vault, each with its cell.
    pub items: Vec<PlacedItem>,
    /// Whether the vault has a PIN. The PIN itself never leaves the store.
    pub has_pin: bool,
}

/// All that is loaded at a login.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AccountRecord {
    /// The account's present generation. Logins of an earlier generation are no longer valid.
    pub generation: Generation,
    /// The name that the account has chosen on the site, if any.
    pub display_name: Option<Name>,
    /// The language that the account has chosen, if any.
    pub language: Option<Language>,
    /// The account's role and mute.
    pub status: AccountStatus,
    /// The account's balances in plugins' currencies.
    pub balances: Vec<Balance>,
    /// The account's characters, with their items.
    pub characters: Vec<CharacterRecord>,
    /// The vault, which the characters share.
    pub vault: VaultRecord,
    /// The deliveries that are due to the account.
    pub deliveries: Vec<Delivery>,
    /// The admins' orders that wait for the account, the oldest first.
    pub orders: Vec<AccountOrder>,
    /// What plugins saved for the account and for its characters.
    pub states: Vec<StateRecord>,
}

/// What a world asks of the store. Each has its [`StoreReply`].
#[derive(Debug, PartialEq)]
pub enum StoreRequest {
    /// Check a password.
    Authenticate {
        /// The connection that is logging in. The reply names it again.
        connection: ConnectionId,
        /// The login name, as it was typed.
        account: Name,
        /// The password, as it was typed.
        password: Password,
    },
    /// Check, set or remove the PIN of a vault.
    VaultPin(PinAsker, PinAction),
    /// Load the account and take it for this channel, unless another channel holds it.
    LoadAccount(AccountId),
    /// Let other channels take these accounts. Their last checkpoint is written.
    ReleaseAccounts(Vec<AccountId>),
    /// Ban or mute an account, or lift that.
    Sanction(SanctionRequest),
    /// Read a character's friends and letters, or one letter.
    ReadMessenger(MessengerQuestion),
    /// Store a new character, unless its name is taken.
    CreateCharacter(CharacterRecord),
}

/// Why an account could not be taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum NotLoaded {
    /// Another channel holds the account.
    Elsewhere,
    /// The database failed, or the account's rows are damaged.
    Unreadable,
}

/// What other channels and the admin's commands have done that concerns this channel.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// The deliveries that are due to accounts on this channel. The channel may know of some already.
    pub deliveries: Vec<Delivery>,
    /// The admins' orders that wait for accounts on this channel, the oldest first. The channel may know of some already.
    pub orders: Vec<AccountOrder>,
    /// The accounts on this channel that another channel has asked for.
    pub wanted: Vec<AccountId>,
    /// The accounts on this channel that are banned, each with what is left of its ban.
    pub banned: Vec<(AccountId, Term)>,
    /// The accounts on this channel whose role or mute has changed.
    pub statuses: Vec<(AccountId, AccountStatus)>,
    /// The accounts on this channel that an admin is waiting to change. The channel may know of some already.
    pub recalled: Vec<AccountId>,
    /// The accounts on this channel that are past their first generation. The channel may know of some already.
    pub generations: Vec<(AccountId, Generation)>,
    /// The accounts on this channel whose display name has changed, each with the one that it has now.
    pub display_names: Vec<(AccountId, Option<Name>)>,
    /// The accounts on this channel whose language may have changed, each with the one that it has now.
    pub languages: Vec<(AccountId, Language)>,
    /// The claims that have been granted since the last news.
    pub claims: Vec<Claim>,
    /// What has changed in the whole server's state, if anything. It never includes a checkpoint of this channel that is
    /// still unanswered.
    pub server_values: Option<ServerUpdate>,
    /// What has changed among guilds, friends and letters, if anything.
    pub social: Option<SocialUpdate>,
    /// The census of the Gens, if it has changed.
    pub gens: Option<super::gens::GensCensus>,
}

/// What the store tells a world. The world relies on hearing the replies in the order in which the store did the work.
#[derive(Debug, Serialize, Deserialize)]
pub enum StoreReply {
    /// A password has been checked.
    Authenticated {
        /// The connection that the request named.
        connection: ConnectionId,
        /// The account, or what to tell the client.
        outcome: Result<Credentials, LoginResult>,
    },
    /// The PIN of a vault has been checked, set or removed.
    VaultPin(PinAsker, PinOutcome),
    /// An account was loaded, and this channel now holds it, or it could not be loaded.
    AccountLoaded(AccountId, Result<AccountRecord, NotLoaded>),
    /// The accounts were released, and other channels may take them now.
    AccountsReleased,
    /// Something has happened elsewhere that concerns this channel.
    News(Box<News>),
    /// The store has dealt with a game master's ban or mute.
    Sanctioned(SanctionRequest, SanctionOutcome),
    /// The store has read a character's friends and letters, or one letter.
    MessengerRead(MessengerReading),
    /// The store has tried to add a new character.
    CharacterCreated {
        /// The character that the request held.
        record: CharacterRecord,
        /// Whether the character was stored. It is false if the name is taken.
        stored: bool,
    },
    /// A checkpoint has been written.
    Saved {
        /// The number of the checkpoint.
        number: CheckpointNumber,
        /// The checkpoint's deliveries that were not stored, because their keys had been used before.
        repeated: Vec<DeliveryId>,
        /// Who has each key that the checkpoint claimed.
        claims: Vec<Claim>,
        /// If the checkpoint changed the whole server's state, the results and all else that the channel had not seen.
        server_values: Option<ServerUpdate>,
        /// The answers and their results, if the checkpoint had social requests or deleted a character.
        social: Option<SocialReply>,
    },
}
