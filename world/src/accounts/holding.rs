//! Keeping an account in memory for as long as a client, a page or a table needs it.

use std::time::Duration;

use devias_protocol::{LoginResult, Name, ServerMessage};

use crate::characters::Hero;
use crate::npcs::Vault;
use crate::saving::{AccountRecord, CheckpointNumber, StoreRequest};
use crate::time::Timer;
use crate::{AccountId, Output, World};

const LOAD_AGAIN: Duration = Duration::from_secs(10);

impl World {
    /// What other players know an account by: the character that it plays, or its highest, or failing that its
    /// own name. `None` if the channel does not hold it.
    pub fn name_of(&self, id: AccountId) -> Option<Name> {
        let account = self.accounts.held.get(&id).filter(|account| account.loaded)?;
        let playing = self.accounts.player_of_account(id).and_then(|id| self.players.get(id));
        let characters = account.resting.iter().map(|hero| &hero.character);
        let highest = characters.max_by_key(|character| (character.level, std::cmp::Reverse(character.slot)));
        Some(
            playing
                .map(|player| player.character())
                .or(highest)
                .map_or(account.name, |character| character.name),
        )
    }

    /// Of the character that it plays, or else of its highest.
    pub(crate) fn level_of_account(&self, id: AccountId) -> u16 {
        let resting = self.accounts.held.get(&id).into_iter().flat_map(|account| &account.resting);
        let playing = self.accounts.player_of_account(id).map(|id| self.players[id].level());
        playing.or(resting.map(|hero| hero.character.level).max()).unwrap_or(1)
    }

    /// The account's character, if it is in the world.
    pub fn player_of(&self, account: AccountId) -> Option<crate::PlayerId> {
        self.accounts.player_of_account(account)
    }

    /// An account that is still held is newer here than in the store.
    pub(crate) fn hold_account(&mut self, id: AccountId) {
        self.accounts.leaving.remove(&id);
        self.accounts.held.entry(id).or_insert_with(|| {
            self.outbox.push(Output::Store(StoreRequest::LoadAccount(id)));
            Default::default()
        });
    }

    pub(crate) fn hold_account_if_wanted(&mut self, id: AccountId) {
        if self.is_wanted(id) {
            self.hold_account(id);
        }
    }

    fn is_wanted(&self, id: AccountId) -> bool {
        self.accounts.held.get(&id).is_some_and(|account| account.connection.is_some())
            || !self.screens.of(id).is_empty()
            || self.tables.of(id).next().is_some()
    }

    /// It goes after its last checkpoint, unless something else wants it by then.
    pub(crate) fn let_go_of(&mut self, id: AccountId) {
        if !self.is_wanted(id) {
            self.accounts.leaving.insert(id, self.saving.hurry());
        }
    }

    pub(crate) fn account_loaded(&mut self, id: AccountId, record: Option<AccountRecord>) {
        let Some(account) = self.accounts.held.get_mut(&id).filter(|account| !account.loaded) else { return };
        let connection = account.connection;
        let Some(record) = record else {
            self.accounts.held.remove(&id);
            if let Some(connection) = connection {
                self.accounts.logged_in -= 1;
                self.refuse_login(connection, LoginResult::ConnectionError);
            }
            self.screens.of(id).into_iter().for_each(|page| self.close(page));
            return self.after(LOAD_AGAIN, Timer::LoadAgain(id));
        };
        (account.loaded, account.name) = (true, record.name);
        account.resting = record.characters.into_iter().map(Hero::new).collect();
        account.vault = Vault::new(record.vault);
        self.states.adopt(record.states);
        self.purses.adopt(record.balances);
        self.deliveries.adopt(record.deliveries);
        if let Some(connection) = connection {
            self.outbox.send(connection, ServerMessage::Login(LoginResult::Accepted));
        }
        self.screens.of(id).into_iter().for_each(|page| self.greet_page(page));
    }

    pub(crate) fn release_accounts(&mut self, saved: CheckpointNumber) {
        let done: Vec<_> = self.accounts.leaving.extract_if(.., |_, awaited| *awaited <= saved).collect();
        for (id, _) in done {
            // Something may have been saved for the account since it left.
            if self.states.has_changes_of(id) || self.purses.has_changes_of(id) {
                self.accounts.leaving.insert(id, self.saving.hurry());
                continue;
            }
            self.accounts.held.remove(&id);
            self.states.forget(id);
            self.purses.forget(id);
            self.deliveries.forget(id);
        }
    }
}
