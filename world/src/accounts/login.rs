//! Logging in and out.

use crate::panels::Screens;
use devias_protocol::{Dialect, Login, LoginResult, Logout, ServerMessage};
use jiff::SignedDuration;

use super::{Credentials, DeletionCode, Role, Stage};
use crate::saving::StoreRequest;
use crate::{AccountId, ConnectionId, Output, PlayerId, World, text};

const ATTEMPTS: u8 = 5;
/// Clients ping every 20 seconds, so one that has been silent for this long is gone.
const SILENCE: SignedDuration = SignedDuration::from_secs(30);
/// MuMain logs in again by itself, so a kick alone would keep nobody out. It also covers a banned account's
/// logins that were under way.
const BARRED_FOR: SignedDuration = SignedDuration::from_secs(60);

impl World {
    pub(crate) fn log_in(&mut self, id: ConnectionId, login: Login) {
        let Some(connection) = self.accounts.connections.get_mut(&id).filter(|c| c.stage == Stage::Greeted)
        else {
            return;
        };
        if Dialect::of_version(login.version).is_none() {
            self.outbox.send(id, ServerMessage::Login(LoginResult::WrongVersion));
            return self.close(id);
        }
        connection.stage = Stage::Authenticating;
        connection.code = DeletionCode::new(&login.password);
        let request =
            StoreRequest::Authenticate { connection: id, account: login.account, password: login.password };
        self.outbox.push(Output::Store(request));
    }

    pub(crate) fn authenticated(&mut self, id: ConnectionId, outcome: Result<Credentials, LoginResult>) {
        if self
            .accounts
            .connections
            .get(&id)
            .is_some_and(|connection| connection.stage == Stage::Authenticating)
            && let Err(refusal) = outcome.and_then(|credentials| self.take_account(id, credentials))
        {
            self.refuse_login(id, refusal);
        }
    }

    fn take_account(&mut self, id: ConnectionId, credentials: Credentials) -> Result<(), LoginResult> {
        let Credentials { account, role, generation } = credentials;
        if self.is_barred(account) {
            return Err(LoginResult::Banned);
        }
        // The password may have been changed while it was being checked.
        if self.accounts.held.get(&account).is_some_and(|held| generation < held.generation) {
            return Err(LoginResult::WrongPassword);
        }
        self.end_logins_before(account, generation);
        if let Some(holder) = self.accounts.held.get(&account).and_then(|account| account.connection) {
            if !self.has_fallen_silent(holder) {
                // Writing to the other socket also shows up a peer that is no longer there.
                if let Some(player) = self.accounts.connections[&holder].player {
                    self.tell(player, text!("core.second_login"));
                }
                return Err(LoginResult::AlreadyConnected);
            }
            self.close(holder);
        }
        if self.accounts.logged_in >= self.accounts.max_players && role == Role::Player {
            return Err(LoginResult::ServerFull);
        }
        self.accounts.logged_in += 1;
        self.hold_account(account);
        if let Some(connection) = self.accounts.connections.get_mut(&id) {
            connection.stage = Stage::LoggedIn(account);
            connection.role = role;
            connection.generation = generation;
        }
        let held = self.accounts.held.entry(account).or_default();
        held.connection = Some(id);
        if held.loaded {
            self.outbox.send(id, ServerMessage::Login(LoginResult::Accepted));
        }
        Ok(())
    }

    pub(super) fn has_fallen_silent(&self, id: ConnectionId) -> bool {
        self.calendar.wall().duration_since(self.accounts.connections[&id].last_heard) >= SILENCE
    }

    pub(super) fn refuse_login(&mut self, id: ConnectionId, refusal: LoginResult) {
        let Some(connection) = self.accounts.connections.get_mut(&id) else { return };
        connection.stage = Stage::Greeted;
        let guessed = matches!(refusal, LoginResult::WrongPassword | LoginResult::UnknownAccount);
        connection.failed_logins += u8::from(guessed);
        if connection.failed_logins < ATTEMPTS {
            self.outbox.send(id, ServerMessage::Login(refusal));
        } else {
            self.outbox.send(id, ServerMessage::Login(LoginResult::TooManyAttempts));
            self.close(id);
        }
    }

    pub(crate) fn is_barred(&mut self, account: AccountId) -> bool {
        self.accounts.barred.retain(|_, until| *until > self.calendar.wall());
        self.accounts.barred.contains_key(&account)
    }

    /// Logs it out, and refuses its logins for a minute, since clients reconnect by themselves.
    pub(crate) fn kick(&mut self, id: PlayerId) {
        let Some(account) = self.players.get(id).map(|player| player.character().account) else { return };
        self.accounts.barred.insert(account, self.calendar.wall() + BARRED_FOR);
        self.log_account_out(account);
    }

    /// Logs the account's client out, and closes its pages.
    pub(crate) fn log_account_out(&mut self, account: AccountId) {
        if let Some(connection) = self.accounts.held.get(&account).and_then(|account| account.connection) {
            self.log_out(connection, Logout::ToServerList);
        }
        self.features.get::<Screens>().of(account).into_iter().for_each(|page| self.close(page));
    }

    pub(crate) fn ban(&mut self, id: PlayerId) {
        self.accounts.banned.push(self.players[id].character().account);
        self.kick(id);
    }

    pub(crate) fn log_out(&mut self, id: ConnectionId, logout: Logout) {
        self.take_character_out_of_world(id);
        self.outbox.send(id, ServerMessage::LoggedOut(logout));
        if self.accounts.of(id).is_some() {
            self.confirm_when_saved();
        }
        match logout {
            Logout::ToCharacterList => {}
            // The client closes the socket itself, and takes it for a lost link if the server is quicker.
            Logout::ToServerList => self.disconnect(id),
            Logout::Quit => self.close(id),
        }
    }
}
