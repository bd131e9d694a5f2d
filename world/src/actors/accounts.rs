//! Connections, and the accounts that this channel holds for them.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

use devias_protocol::{Dialect, Name, ObjectId, Password};
use jiff::Timestamp;

use super::hero::Hero;
use super::vault::Vault;
use crate::kernel::texts::Language;
use crate::kernel::{
    AccountId, CharacterId, ConnectionId, Moment, PLAYER_IDS, Pace, PlayerId, Role, SessionId, WireIds,
};
use crate::ledger::{Checkpoint, CheckpointNumber, Credentials, Generation, WholeCharacter};

/// How far a connection has come in logging in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Greeted,
    /// The store is checking a password.
    Authenticating,
    LoggedIn(AccountId),
}

/// One game client's connection.
#[derive(Debug)]
pub(crate) struct Connection {
    /// The id by which clients know the connection's character.
    pub object: ObjectId,
    pub stage: Stage,
    /// The client's dialect, which is known from its login.
    pub dialect: Dialect,
    pub role: Role,
    /// The generation that the account had when its password was checked.
    pub generation: Generation,
    pub player: Option<PlayerId>,
    pub failed_logins: u8,
    pub code: DeletionCode,
    pub last_heard: Timestamp,
    pub sign_in_codes: Pace,
}

/// Recognises the password when it is typed again to delete a character, without keeping it.
#[derive(Debug, Default)]
pub(crate) struct DeletionCode([u64; 2]);

impl DeletionCode {
    /// MuMain sends at most this many bytes of the code.
    const SHORT: usize = 10;

    fn digest(bytes: &[u8]) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        hasher.finish()
    }

    /// Remembers digests of the whole password and of its first bytes.
    pub(crate) fn new(password: &Password) -> DeletionCode {
        let bytes = password.as_bytes();
        DeletionCode([bytes, &bytes[..bytes.len().min(Self::SHORT)]].map(Self::digest))
    }

    /// Returns whether `typed` is the password, or as much of it as MuMain sends.
    pub(crate) fn matches(&self, typed: &Password) -> bool {
        self.0.contains(&Self::digest(typed.as_bytes()))
    }
}

/// An account that this channel holds. It stays held after its last use, until its last checkpoint is written.
#[derive(Debug, Default)]
pub(crate) struct Account {
    pub connection: Option<ConnectionId>,
    /// Whether the store has sent the account's data yet.
    pub loaded: bool,
    /// The latest generation that the channel has heard of.
    pub generation: Generation,
    /// The name that the account has chosen on the site, if any.
    pub display_name: Option<Name>,
    /// The language that the account has chosen, if any.
    pub language: Option<Language>,
    /// The account's characters, except the one that is in the world.
    pub resting: Vec<Hero>,
    /// The character that has lost its connection and waits in a dungeon, keeps a store or hunts. It counts as in the
    /// world.
    pub away: Option<PlayerId>,
    /// The account's vault. It is empty while a character is in the world, since the player has it then.
    pub vault: Vault,
    /// Whether the store is being asked to add a character.
    pub creating: bool,
    /// Whether an admin is waiting to change the account. Nothing can keep it on the channel then.
    pub is_recalled: bool,
}

/// Something that needs an account to stay on this channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keeper {
    Page(ConnectionId),
    Session(SessionId),
}

/// All connections of the channel, and all accounts that it holds.
pub(crate) struct Accounts {
    pub max_players: usize,
    pub logged_in: usize,
    pub connections: BTreeMap<ConnectionId, Connection>,
    pub objects: WireIds<ConnectionId>,
    pub held: BTreeMap<AccountId, Account>,
    /// Accounts whose resting characters have changed.
    pub changed: Vec<AccountId>,
    /// Characters whose deletion the store has yet to hear of.
    pub deleted: Vec<WholeCharacter>,
    /// Accounts without a connection, and the checkpoint after which they can go.
    pub leaving: BTreeMap<AccountId, CheckpointNumber>,
    /// Accounts that were kicked, and when they may return.
    pub barred: BTreeMap<AccountId, Timestamp>,
    /// Choices of a language that the store has yet to hear of.
    new_languages: BTreeMap<AccountId, Language>,
    /// What keeps each account on the channel, beside its client.
    pub keepers: BTreeSet<(AccountId, Keeper)>,
}

impl Accounts {
    /// Creates a list without any connection or account.
    pub fn new(max_players: usize) -> Accounts {
        Accounts {
            max_players,
            logged_in: 0,
            connections: BTreeMap::new(),
            objects: WireIds::new(PLAYER_IDS),
            held: BTreeMap::new(),
            changed: Vec::new(),
            deleted: Vec::new(),
            leaving: BTreeMap::new(),
            barred: BTreeMap::new(),
            new_languages: BTreeMap::new(),
            keepers: BTreeSet::new(),
        }
    }

    /// Returns how many accounts are logged in with a game client.
    pub fn logged_in(&self) -> usize {
        self.logged_in
    }

    /// Returns whether the channel holds the account and has its data.
    pub fn is_loaded(&self, account: AccountId) -> bool {
        self.held.get(&account).is_some_and(|account| account.loaded)
    }

    /// Returns whether the channel is giving the account up for an admin.
    pub fn is_recalled(&self, account: AccountId) -> bool {
        self.held.get(&account).is_some_and(|account| account.is_recalled)
    }

    /// Returns the language that a held account has chosen, if any.
    pub fn language_of(&self, account: AccountId) -> Option<Language> {
        self.held.get(&account)?.language
    }

    /// Notes the language that the store has for an account. One that is still loading gets it with its other data.
    pub fn note_language(&mut self, id: AccountId, language: Language) {
        if let Some(account) = self.held.get_mut(&id).filter(|account| account.loaded) {
            account.language = Some(language);
        }
    }

    /// Sets an account's language, and saves it with the next checkpoint.
    pub fn choose_language(&mut self, id: AccountId, language: Language) {
        self.note_language(id, language);
        self.new_languages.insert(id, language);
    }

    /// Notes that the client is alive. Returns `None` if the connection is closed, and otherwise its player, if it has
    /// one.
    pub fn hear_from(&mut self, connection: ConnectionId, wall: Timestamp) -> Option<Option<PlayerId>> {
        let connection = self.connections.get_mut(&connection)?;
        connection.last_heard = wall;
        Some(connection.player)
    }

    /// Returns whether the connection may ask for a sign-in code now, and counts the request if so. The rate is limited
    /// because each code is a write of its own, which everyone's checkpoints wait behind.
    pub fn allows_sign_in_code(&mut self, connection: ConnectionId, now: Moment) -> bool {
        let connection = self.connections.get_mut(&connection);
        connection.is_some_and(|it| it.sign_in_codes.allows(now, Duration::from_secs(3)))
    }

    /// Returns the account that the connection is logged in to, if any.
    pub fn account_of(&self, connection: ConnectionId) -> Option<AccountId> {
        if let Stage::LoggedIn(account) = self.connections.get(&connection)?.stage {
            Some(account)
        } else {
            None
        }
    }

    /// Returns the player that clients know by this id, if there is one.
    pub fn player_of_object(&self, object: ObjectId) -> Option<PlayerId> {
        self.connections.get(&self.objects.get(object.0)?)?.player
    }

    /// Returns the account's player, or `None` if none of its characters is in the world.
    pub fn player_of_account(&self, account: AccountId) -> Option<PlayerId> {
        self.connections.get(&self.held.get(&account)?.connection?)?.player
    }

    /// Returns the account's player that has no client, and waits in a dungeon, keeps a store or hunts, if there is one.
    pub fn away_player(&self, account: AccountId) -> Option<PlayerId> {
        self.held.get(&account)?.away
    }

    /// Returns the account's player, whether it has a client or is away.
    pub fn player_here_or_away(&self, account: AccountId) -> Option<PlayerId> {
        self.player_of_account(account).or_else(|| self.away_player(account))
    }

    /// Returns the pages and seats that keep the account on this channel.
    pub fn keepers_of(&self, account: AccountId) -> impl Iterator<Item = Keeper> {
        let from_its_first = self.keepers.range((account, Keeper::Page(ConnectionId(0)))..);
        from_its_first.take_while(move |(kept, _)| *kept == account).map(|(_, keeper)| *keeper)
    }

    /// Returns whether the account has this character, and the character is not in the world.
    pub fn has_resting(&self, account: AccountId, character: CharacterId) -> bool {
        self.held
            .get(&account)
            .is_some_and(|account| account.resting.iter().any(|hero| hero.character.id == character))
    }

    /// Returns whether any change to an account waits for the next checkpoint.
    pub fn have_changed(&self) -> bool {
        !self.changed.is_empty() || !self.deleted.is_empty() || !self.new_languages.is_empty()
    }

    /// Moves deletions, languages, and the changes of resting characters and their vaults into the checkpoint.
    pub fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.deleted_characters.extend(self.deleted.iter().map(|whole| whole.record.character.id));
        checkpoint.kept_characters.append(&mut self.deleted);
        checkpoint.languages.extend(std::mem::take(&mut self.new_languages));

        for id in self.changed.drain(..) {
            let Some(account) = self.held.get_mut(&id) else { continue };
            for hero in account.resting.iter_mut() {
                hero.add_changes_to(checkpoint);
            }
            account.vault.add_changes_to(id, checkpoint);
        }
    }

    /// Returns the connection's account, or `None` until it is logged in and loaded.
    pub(crate) fn of(&mut self, connection: ConnectionId) -> Option<(AccountId, &mut Account)> {
        let Stage::LoggedIn(id) = self.connections.get(&connection)?.stage else { return None };
        self.held.get_mut(&id).filter(|account| account.loaded).map(|account| (id, account))
    }

    /// Returns what the connection's login proved, or `None` if it is not logged in.
    pub fn credentials_of(&self, id: ConnectionId) -> Option<Credentials> {
        let connection = self.connections.get(&id)?;
        let Stage::LoggedIn(account) = connection.stage else { return None };
        Some(Credentials { account, role: connection.role, generation: connection.generation })
    }
}
