//! Keeping an account in memory for as long as a client, a page or a mini-game needs it.

use devias_protocol::Name;

use super::accounts::Keeper;
use super::context::Ctx;
use super::hero::Hero;
use super::notices::Notice;
use crate::data::items::Belongings;
use crate::kernel::{AccountId, PlayerId};
use crate::ledger::{Character, Output, StoreRequest};

impl Ctx {
    /// See [`World::name_of`](crate::World::name_of).
    pub(crate) fn name_of(&self, id: AccountId) -> Option<Name> {
        if !self.accounts.is_loaded(id) {
            return None;
        }
        let playing = self.accounts.player_of_account(id).and_then(|id| self.players.get(id));
        let name =
            playing.map(|player| player.character().name).or(self.accounts.held.get(&id)?.display_name);
        let name = name.or_else(|| Some(self.highest_character(id)?.name));
        Some(name.unwrap_or_else(|| id.guest_name()))
    }

    /// Notes the display name that an account has now. One that is still loading gets it with its other data.
    pub(crate) fn rename_account(&mut self, id: AccountId, name: Option<Name>) {
        if let Some(account) = self.accounts.held.get_mut(&id).filter(|account| account.loaded) {
            account.display_name = name;
            self.notices.push_back(Notice::AccountChanged(id));
        }
    }

    /// Returns the account's characters that no client is playing: those at rest, and one that is away.
    pub(crate) fn unplayed_heroes(&self, id: AccountId) -> impl Iterator<Item = &Hero> {
        let resting = self.accounts.held.get(&id).into_iter().flat_map(|account| &account.resting);
        resting.chain(self.accounts.away_player(id).map(|player| &self.players[player].hero))
    }

    /// The highest of the account's characters that no client is playing.
    pub(crate) fn highest_character(&self, id: AccountId) -> Option<&Character> {
        let characters = self.unplayed_heroes(id).map(|hero| &hero.character);
        characters.max_by_key(|character| (character.level, std::cmp::Reverse(character.slot)))
    }

    /// See [`World::characters_of`](crate::World::characters_of).
    pub(crate) fn characters_of(&self, id: AccountId) -> Vec<(&Character, &Belongings)> {
        let mut resting: Vec<_> = self.unplayed_heroes(id).collect();
        resting.sort_by_key(|hero| (std::cmp::Reverse(hero.character.level), hero.character.slot));
        let playing = self.player_of(id).and_then(|id| self.players.get(id)).map(|player| &player.hero);
        playing.into_iter().chain(resting).map(|hero| (&hero.character, &hero.items)).collect()
    }

    /// See [`World::player_of`](crate::World::player_of).
    pub(crate) fn player_of(&self, account: AccountId) -> Option<PlayerId> {
        self.accounts.player_of_account(account)
    }

    /// Holds an account on this channel, and asks the store for it unless it is held already. An account that is still
    /// held is newer here than in the store.
    pub(crate) fn hold_account(&mut self, id: AccountId) {
        if !self.accounts.is_recalled(id) {
            self.accounts.leaving.remove(&id);
        }
        self.accounts.held.entry(id).or_insert_with(|| {
            self.outbox.push(Output::Store(StoreRequest::LoadAccount(id)));
            Default::default()
        });
    }

    /// Holds the account if a client, a page or a seat needs it.
    pub(crate) fn hold_account_if_wanted(&mut self, id: AccountId) {
        if self.is_wanted(id) {
            self.hold_account(id);
        }
    }

    fn is_wanted(&self, id: AccountId) -> bool {
        self.accounts
            .held
            .get(&id)
            .is_some_and(|account| account.connection.is_some() || account.away.is_some())
            || self.accounts.keepers_of(id).next().is_some()
    }

    /// Holds the account, and loads it if need be, until [`stop_keeping`](Self::stop_keeping).
    pub(crate) fn keep_account(&mut self, id: AccountId, keeper: Keeper) {
        self.accounts.keepers.insert((id, keeper));
        self.hold_account(id);
    }

    /// Removes one keeper of the account, and releases the account if nothing else needs it.
    pub(crate) fn stop_keeping(&mut self, id: AccountId, keeper: Keeper) {
        self.accounts.keepers.remove(&(id, keeper));
        self.release_if_unwanted(id);
    }

    /// Releases the account if no client, page or seat needs it. It goes after its last checkpoint, unless something
    /// needs it again by then.
    pub(crate) fn release_if_unwanted(&mut self, id: AccountId) {
        if !self.is_wanted(id) || self.accounts.is_recalled(id) {
            self.accounts.leaving.insert(id, self.saving.hurry());
        }
    }

    /// Returns whether the account was kicked and may not return yet.
    pub(crate) fn is_barred(&mut self, account: AccountId) -> bool {
        self.accounts.barred.retain(|_, until| *until > self.calendar.wall());
        self.accounts.barred.contains_key(&account)
    }
}
