//! The extensions of bags and vaults.

use crate::features::saved_state::StateError;
use crate::features::{extending, extensions};
use crate::kernel::{AccountId, PlayerId};
use crate::plugins::World;

/// # Extensions of bags and vaults
impl World {
    /// Returns how many extensions the player's bag has, from 0 to 4. Returns `None` if the player has left.
    pub fn bag_extensions(&self, id: PlayerId) -> Option<u8> {
        self.cx.players.get(id).map(|_| extensions::bag_extensions(&self.cx, id))
    }

    /// Sets how many extensions the player's bag has, up to four. It keeps those that `vault.toml` gives everyone, and
    /// any in which an item lies. Fails if the player has left.
    ///
    /// The change is saved at once. The new room can be used from a later step on, as soon as the player is alive, has no
    /// window open and is in no mini-game.
    pub fn set_bag_extensions(&mut self, id: PlayerId, count: u8) -> Result<(), StateError> {
        extending::set_bag_extensions(&mut self.cx, id, count)
    }

    /// Returns how many pages the vault of the player's account has, 1 or 2. Returns `None` if the player has left.
    pub fn vault_pages(&self, id: PlayerId) -> Option<u8> {
        self.cx.players.get(id).map(|_| extensions::vault_pages(&self.cx, id))
    }

    /// Sets how many pages an account's vault has, 1 or 2. It keeps a second page that `vault.toml` gives everyone, or on
    /// which an item lies. A client shows the change after its next visit to the list of characters. Fails if the channel
    /// does not hold the account.
    pub fn set_vault_pages(&mut self, account: AccountId, pages: u8) -> Result<(), StateError> {
        extending::set_vault_pages(&mut self.cx, account, pages)
    }
}
