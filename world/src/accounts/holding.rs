//! Keeping an account in memory for as long as a client, a page or a table needs it.

use crate::accounts::Keeper;
use crate::panels::Screens;
use std::time::Duration;

use devias_protocol::{LoginResult, Name, ServerMessage};

use crate::characters::Hero;
use crate::npcs::Vault;
use crate::panels::{PageUpdate, Tone};
use crate::saving::{AccountRecord, CheckpointNumber, NotLoaded, StoreRequest};
use crate::{AccountId, Output, World, text};

const LOAD_AGAIN: Duration = Duration::from_secs(10);

impl AccountId {
    /// What other players know an account by while it has no character, such as `Guest-12`. No character or login can
    /// have such a name, since neither may hold a hyphen.
    pub fn guest_name(self) -> Name {
        let fitting = ["Guest", "G"].iter().find_map(|word| Name::new(&format!("{word}-{}", self.0)));
        fitting.unwrap_or_default()
    }
}

impl World {
    /// What other players know an account by: the character that it plays, or its highest, or failing that its
    /// [guest name](AccountId::guest_name). It is never the login name. `None` if the channel does not hold the account.
    pub fn name_of(&self, id: AccountId) -> Option<Name> {
        let account = self.accounts.held.get(&id).filter(|account| account.loaded)?;
        let playing = self.accounts.player_of_account(id).and_then(|id| self.players.get(id));
        let characters = account.resting.iter().map(|hero| &hero.character);
        let highest = characters.max_by_key(|character| (character.level, std::cmp::Reverse(character.slot)));
        Some(
            playing
                .map(|player| player.character())
                .or(highest)
                .map_or_else(|| id.guest_name(), |character| character.name),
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
            || self.accounts.keepers_of(id).next().is_some()
    }

    /// Holds the account, and loads it if need be, until [`stop_keeping`](Self::stop_keeping).
    pub(crate) fn keep_account(&mut self, id: AccountId, keeper: Keeper) {
        self.accounts.keepers.insert((id, keeper));
        self.hold_account(id);
    }

    pub(crate) fn stop_keeping(&mut self, id: AccountId, keeper: Keeper) {
        self.accounts.keepers.remove(&(id, keeper));
        self.release_if_unwanted(id);
    }

    /// It goes after its last checkpoint, unless something else wants it by then.
    pub(crate) fn release_if_unwanted(&mut self, id: AccountId) {
        if !self.is_wanted(id) {
            self.accounts.leaving.insert(id, self.saving.hurry());
        }
    }

    pub(crate) fn account_loaded(&mut self, id: AccountId, record: Result<AccountRecord, NotLoaded>) {
        let Some(account) = self.accounts.held.get_mut(&id).filter(|account| !account.loaded) else { return };
        let connection = account.connection;
        let mut record = match record {
            Ok(record) => record,
            Err(why) => return self.refuse_unloaded_account(id, why),
        };
        account.loaded = true;
        account.generation = record.generation;
        for feature in self.features.iter_mut() {
            feature.adopt_account(&mut record);
        }
        account.resting = record.characters.into_iter().map(Hero::new).collect();
        account.vault = Vault::new(record.vault);
        match connection {
            // The password was changed while it was being checked.
            Some(client) if self.accounts.connections[&client].generation < record.generation => {
                self.close(client)
            }
            Some(client) => self.outbox.send(client, ServerMessage::Login(LoginResult::Accepted)),
            None => {}
        }
        self.features.get::<Screens>().of(id).into_iter().for_each(|page| self.draw_new_page(page));
        self.release_if_unwanted(id);
    }

    fn refuse_unloaded_account(&mut self, id: AccountId, why: NotLoaded) {
        let is_elsewhere = why == NotLoaded::Elsewhere;
        if let Some(connection) = self.accounts.held.remove(&id).and_then(|account| account.connection) {
            self.accounts.logged_in -= 1;
            let refusal =
                if is_elsewhere { LoginResult::AlreadyConnected } else { LoginResult::ConnectionError };
            self.refuse_login(connection, refusal);
        }
        for page in self.features.get::<Screens>().of(id) {
            if is_elsewhere {
                self.outbox.update_page(page, PageUpdate::News(text!("core.on_another_channel"), Tone::Bad));
            }
            self.close(page);
        }
        self.after(LOAD_AGAIN, move |cx| cx.hold_account_if_wanted(id));
    }

    /// Another channel has asked for it. Pages make way, since they follow it there; a seat or a live client does not.
    pub(crate) fn yield_account(&mut self, id: AccountId) {
        let Some(account) = self.accounts.held.get(&id).filter(|account| account.loaded) else { return };
        let client = account.connection;
        let has_seat = self.accounts.keepers_of(id).any(|keeper| matches!(keeper, Keeper::Seat(_)));
        if !has_seat && client.is_none_or(|client| self.has_fallen_silent(client)) {
            client.into_iter().for_each(|client| self.close(client));
            self.features.get::<Screens>().of(id).into_iter().for_each(|page| self.close(page));
        }
    }

    pub(crate) fn release_accounts(&mut self, saved: CheckpointNumber) {
        let done: Vec<_> = self.accounts.leaving.extract_if(.., |_, awaited| *awaited <= saved).collect();
        let mut released = Vec::new();
        // One that the store has yet to answer for stays, or that answer could be taken for a later request's.
        for (id, _) in done.into_iter().filter(|(id, _)| self.accounts.is_loaded(*id)).collect::<Vec<_>>() {
            // Something may have been saved for the account since it left.
            if self.features.iter().any(|feature| feature.has_changes_of(id)) {
                self.accounts.leaving.insert(id, self.saving.hurry());
                continue;
            }
            self.accounts.held.remove(&id);
            for feature in self.features.iter_mut() {
                feature.forget_account(id);
            }
            released.push(id);
        }
        if !released.is_empty() {
            self.outbox.push(Output::Store(StoreRequest::ReleaseAccounts(released)));
        }
    }
}
