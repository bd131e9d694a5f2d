//! What a world asks of its store, and the guarantees that follow.
//!
//! Between two steps the world hands over everything that changed as one [`Checkpoint`], which is written in
//! one transaction. A crash so returns to a moment that really happened.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ItemView, Name, Zen};

use crate::features::{claims, deliveries, purses, saved_state, scores};
use crate::kernel::AccountId;
use crate::kernel::texts::{Text, ToText};
use crate::plugins::World;
use crate::plugins::as_world_mut;

pub use crate::features::purses::TransferError;
pub use crate::features::saved_state::{Daily, DailyLimit, SavedState, StateError};
pub use crate::ledger::{Claim, Currency, Owner, Purse, Ranking, Recipient};

/// # Saved state, prizes and currencies
impl World {
    /// Holds back all that this step tells anyone until its changes are saved.
    pub fn confirm_when_saved(&mut self) {
        self.cx.confirm_when_saved();
    }

    /// What was last saved for this owner, or the default.
    pub fn state<T: SavedState + Default>(&self, owner: Owner) -> Result<T, StateError> {
        saved_state::state::<T>(&self.cx, owner)
    }

    /// Saves it with the next checkpoint, together with whatever else this step changed.
    pub fn save_state<T: SavedState>(&mut self, owner: Owner, state: &T) -> Result<(), StateError> {
        saved_state::save_state::<T>(&mut self.cx, owner, state)
    }

    /// The channel's own state, as [`state`](Self::state) gives it, but parsed only once. Use this for what many
    /// players look at.
    pub fn shared_state<T: SavedState + Default + Send + Sync + 'static>(
        &self,
    ) -> Result<Arc<T>, StateError> {
        saved_state::shared_state::<T>(&self.cx)
    }

    /// Saves the channel's own state, and keeps it for [`shared_state`](Self::shared_state).
    pub fn save_shared_state<T: SavedState + Send + Sync + 'static>(
        &mut self,
        state: T,
    ) -> Result<(), StateError> {
        saved_state::save_shared_state::<T>(&mut self.cx, state)
    }

    /// Runs the action unless the owner has reached the limit today, and counts it if it succeeds. The count is saved
    /// with whatever the action changed. It holds on every channel, and a rehearsal counts apart from real days.
    pub fn within_daily_limit<T, E: From<StateError>>(
        &mut self,
        owner: Owner,
        limit: DailyLimit,
        action: impl FnOnce(&mut World) -> Result<T, E>,
    ) -> Result<Daily<T>, E> {
        saved_state::within_daily_limit::<T, E>(&mut self.cx, owner, limit, |cx| action(as_world_mut(cx)))
    }

    /// The time until the owner's next day if the limit is reached, and otherwise `None`.
    pub fn daily_limit_wait(&self, owner: Owner, limit: DailyLimit) -> Result<Option<Duration>, StateError> {
        saved_state::daily_limit_wait(&self.cx, owner, limit)
    }

    /// Gives an account new items, and this much Zen times the server's rate. It happens once for each `key`, however
    /// often this is called.
    ///
    /// They land when the recipient is in the world and has room, which may be now or at a later login.
    pub fn deliver(&mut self, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
        deliveries::deliver(&mut self.cx, to, key, zen, items, note);
    }

    /// As [`deliver`](Self::deliver), but with exactly this much Zen. Use it to give back what a player has paid.
    pub fn refund(&mut self, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
        deliveries::refund(&mut self.cx, to, key, zen, items, note);
    }

    /// Zero too for an account that the channel does not hold.
    pub fn balance(&self, currency: Currency, purse: Purse) -> u64 {
        purses::balance(&self.cx, currency, purse)
    }

    /// Nobody is told anything of this step until it is saved. `reason` is what the player's ledger shows.
    pub fn transfer(
        &mut self,
        currency: Currency,
        (from, to): (Purse, Purse),
        amount: u64,
        reason: impl ToText,
    ) -> Result<(), TransferError> {
        purses::transfer(&mut self.cx, currency, (from, to), amount, reason)
    }

    /// Asks for `key`, which goes for good to the first account that asks on any channel. The store decides with
    /// the next checkpoint; if this account has it then, the channel's players are told `announcement`.
    pub fn claim(&mut self, key: &str, account: AccountId, announcement: Text) {
        claims::claim(&mut self.cx, key, account, announcement);
    }

    /// Who has `key`. Another channel's claim shows here within a second.
    pub fn claimant(&self, key: &str) -> Option<&Claim> {
        claims::claimant(&self.cx, key)
    }

    /// Replaces the owner's score, with the next checkpoint.
    pub fn set_score(&mut self, ranking: Ranking, owner: Owner, name: Name, value: u64) {
        scores::set_score(&mut self.cx, ranking, owner, name, value);
    }
}
