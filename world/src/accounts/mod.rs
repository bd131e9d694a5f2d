//! Connections, and the accounts that this channel holds for them.

mod admin_log;
mod credentials;
mod holding;
mod login;
mod reserved_names;
mod roster;

use crate::mini_games::TableId;
use std::collections::BTreeMap;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hasher};
use std::time::Duration;

pub use admin_log::AdminAction;
pub use credentials::{Credentials, Generation};
use devias_protocol::{ObjectId, Password, ServerMessage};
use jiff::Timestamp;
pub(crate) use reserved_names::ReservedNames;
use serde::{Deserialize, Serialize};

use crate::characters::Hero;
use crate::ids::{PLAYER_IDS, WireIds};
use crate::npcs::Vault;
use crate::saving::{Checkpoint, CheckpointNumber};
use crate::time::Pace;
use crate::{AccountId, CharacterId, ConnectionId, Moment, Output, PlayerId, World};

/// Each role may do all that those before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub enum Role {
    /// Anyone.
    #[default]
    Player,
    /// Has commands such as `/item`.
    GameMaster,
    /// Has those, and the console.
    Admin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Greeted,
    /// The store is checking a password.
    Authenticating,
    LoggedIn(AccountId),
}

#[derive(Debug)]
struct Connection {
    object: ObjectId,
    stage: Stage,
    role: Role,
    /// The account's, when its password was checked.
    generation: Generation,
    player: Option<PlayerId>,
    failed_logins: u8,
    code: DeletionCode,
    last_heard: Timestamp,
    sign_in_codes: Pace,
}

/// Recognises the password when it is typed again to delete a character, without keeping it.
#[derive(Debug, Default)]
struct DeletionCode([u64; 2]);

impl DeletionCode {
    /// MuMain sends no more of the code than this.
    const SHORT: usize = 10;

    fn digest(bytes: &[u8]) -> u64 {
        let mut hasher = DefaultHasher::new();
        hasher.write(bytes);
        hasher.finish()
    }

    fn new(password: &Password) -> DeletionCode {
        let bytes = password.as_bytes();
        DeletionCode([bytes, &bytes[..bytes.len().min(Self::SHORT)]].map(Self::digest))
    }

    fn matches(&self, typed: &Password) -> bool {
        self.0.contains(&Self::digest(typed.as_bytes()))
    }
}

/// An account stays held after the last use of it, until its last checkpoint is written.
#[derive(Debug, Default)]
struct Account {
    connection: Option<ConnectionId>,
    loaded: bool,
    /// The latest that the channel has heard of.
    generation: Generation,
    /// Its characters, but for one who is in the world.
    resting: Vec<Hero>,
    /// Empty while a player has it.
    vault: Vault,
    /// The store is being asked for a name.
    creating: bool,
}

/// Something that needs an account to stay on this channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Keeper {
    Page(ConnectionId),
    Seat(TableId),
}

pub(crate) struct Accounts {
    max_players: usize,
    logged_in: usize,
    connections: BTreeMap<ConnectionId, Connection>,
    objects: WireIds<ConnectionId>,
    held: BTreeMap<AccountId, Account>,
    /// Accounts whose resting characters have changed.
    changed: Vec<AccountId>,
    deleted: Vec<CharacterId>,
    /// Accounts without a connection, and the checkpoint after which they can go.
    leaving: BTreeMap<AccountId, CheckpointNumber>,
    /// Accounts that were kicked, and when they may return.
    barred: BTreeMap<AccountId, Timestamp>,
    /// Bans that the store has yet to hear of.
    banned: Vec<AccountId>,
    /// What keeps each account on the channel, beside its client.
    keepers: BTreeSet<(AccountId, Keeper)>,
}

impl Accounts {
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
            banned: Vec::new(),
            keepers: BTreeSet::new(),
        }
    }

    pub fn logged_in(&self) -> usize {
        self.logged_in
    }

    pub fn is_loaded(&self, account: AccountId) -> bool {
        self.held.get(&account).is_some_and(|account| account.loaded)
    }

    /// Notes that the client is alive. `None` if the connection is closed; otherwise its player, if any.
    pub fn hear_from(&mut self, connection: ConnectionId, wall: Timestamp) -> Option<Option<PlayerId>> {
        let connection = self.connections.get_mut(&connection)?;
        connection.last_heard = wall;
        Some(connection.player)
    }

    /// Each code is a write of its own, which everyone's checkpoints wait behind.
    pub fn allows_sign_in_code(&mut self, connection: ConnectionId, now: Moment) -> bool {
        let connection = self.connections.get_mut(&connection);
        connection.is_some_and(|it| it.sign_in_codes.allows(now, Duration::from_secs(3)))
    }

    /// The account that the connection is logged in to.
    pub fn account_of(&self, connection: ConnectionId) -> Option<AccountId> {
        if let Stage::LoggedIn(account) = self.connections.get(&connection)?.stage {
            Some(account)
        } else {
            None
        }
    }

    pub fn player_of_object(&self, object: ObjectId) -> Option<PlayerId> {
        self.connections.get(&self.objects.get(object.0)?)?.player
    }

    pub fn player_of_account(&self, account: AccountId) -> Option<PlayerId> {
        self.connections.get(&self.held.get(&account)?.connection?)?.player
    }

    pub fn keepers_of(&self, account: AccountId) -> impl Iterator<Item = Keeper> {
        let from_its_first = self.keepers.range((account, Keeper::Page(ConnectionId(0)))..);
        from_its_first.take_while(move |(kept, _)| *kept == account).map(|(_, keeper)| *keeper)
    }

    pub fn has_resting(&self, account: AccountId, character: CharacterId) -> bool {
        self.held
            .get(&account)
            .is_some_and(|account| account.resting.iter().any(|hero| hero.character.id == character))
    }

    pub fn have_changed(&self) -> bool {
        !self.changed.is_empty() || !self.deleted.is_empty() || !self.banned.is_empty()
    }

    pub fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.deleted_characters.append(&mut self.deleted);
        checkpoint.banned.append(&mut self.banned);

        for id in self.changed.drain(..) {
            let Some(account) = self.held.get_mut(&id) else { continue };
            account.resting.iter_mut().for_each(|hero| hero.add_changes_to(checkpoint));
            account.vault.add_changes_to(id, checkpoint);
        }
    }

    /// The connection's account, once it is loaded.
    fn of(&mut self, connection: ConnectionId) -> Option<(AccountId, &mut Account)> {
        let Stage::LoggedIn(id) = self.connections.get(&connection)?.stage else { return None };
        self.held.get_mut(&id).filter(|account| account.loaded).map(|account| (id, account))
    }
}

impl World {
    pub(crate) fn connect(&mut self, id: ConnectionId) {
        let Some(object) = self.accounts.objects.insert(id).map(ObjectId) else {
            self.outbox.push(Output::Close(id));
            return;
        };
        let connection = Connection {
            object,
            stage: Stage::Greeted,
            role: Role::Player,
            generation: Generation::default(),
            player: None,
            failed_logins: 0,
            code: DeletionCode::default(),
            last_heard: self.calendar.wall(),
            sign_in_codes: Pace::default(),
        };
        self.accounts.connections.insert(id, connection);
        self.outbox.send(id, ServerMessage::Welcome(object));
    }

    pub(crate) fn disconnect(&mut self, id: ConnectionId) {
        self.take_character_out_of_world(id);
        self.forget_screen(id);
        let Some(connection) = self.accounts.connections.remove(&id) else { return };
        self.accounts.objects.remove(connection.object.0);
        if let Stage::LoggedIn(account) = connection.stage {
            self.accounts.logged_in -= 1;
            self.accounts.held.entry(account).or_default().connection = None;
            self.saving.hurry();
            self.release_if_unwanted(account);
        }
    }

    pub(crate) fn close(&mut self, id: ConnectionId) {
        self.disconnect(id);
        self.outbox.push(Output::Close(id));
    }

    pub(crate) fn close_all_connections(&mut self) {
        self.pages(|_| true).into_iter().for_each(|page| self.close(page));
        while let Some(id) = self.accounts.connections.keys().next().copied() {
            self.close(id);
        }
    }

    fn take_character_out_of_world(&mut self, id: ConnectionId) {
        let Some(player) = self.accounts.connections.get(&id).and_then(|connection| connection.player) else {
            return;
        };
        let left = self.leave_world(player);
        self.forget_screen(id);
        self.accounts.connections.entry(id).and_modify(|connection| connection.player = None);
        if let Some(((account, held), (hero, vault))) = self.accounts.of(id).zip(left) {
            held.resting.push(hero);
            held.vault = vault;
            self.accounts.changed.push(account);
        }
    }
}
pub(crate) use admin_log::AdminLog;
