//! Saved state, prizes and currencies: what a plugin keeps across restarts.
//!
//! Between two steps the world hands over everything that changed as one [`Checkpoint`](crate::host::Checkpoint), which
//! is written in one transaction. After a crash, the world therefore returns to a moment that really happened.
//! [`confirm_when_saved`](crate::World::confirm_when_saved) keeps players from seeing a change before it is saved.
//!
//! Keep your own data with [`state`](crate::World::state) and [`save_state`](crate::World::save_state), or with
//! [`shared_state`](crate::World::shared_state) and [`save_shared_state`](crate::World::save_shared_state). Limit an
//! action with [`within_daily_limit`](crate::World::within_daily_limit) and
//! [`daily_limit_wait`](crate::World::daily_limit_wait). Give items and Zen with [`deliver`](crate::World::deliver) and
//! [`refund`](crate::World::refund). A [`Currency`] has [`balance`](crate::World::balance) and
//! [`transfer`](crate::World::transfer), a [`Claim`] has [`claim`](crate::World::claim) and
//! [`claimant`](crate::World::claimant), and a [`Ranking`] has [`set_score`](crate::World::set_score).
//! State that all channels share begins at [`server_value`](crate::World::server_value).

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ItemView, Name, Zen};

use crate::features::{claims, deliveries, purses, saved_state, scores};
use crate::kernel::AccountId;
use crate::kernel::texts::{Text, ToText};
use crate::plugins::World;
use crate::plugins::as_world_mut;

pub use crate::features::claims::PlaceClaim;
pub use crate::features::purses::TransferError;
pub use crate::features::saved_state::{Daily, DailyLimit, SavedState, StateError};
pub use crate::features::server_state::{
    LARGEST_SERVER_VALUE, LONGEST_SERVER_KEY, MOST_SERVER_BYTES, MOST_SERVER_KEYS,
};
pub use crate::ledger::{Claim, Currency, Owner, Purse, Ranking, Recipient};

/// # Saved state, prizes and currencies
impl World {
    /// Holds back everything that this step sends to anyone until the step's changes are saved. Call it when a player
    /// must not see a result that a crash could undo.
    pub fn confirm_when_saved(&mut self) {
        self.cx.confirm_when_saved();
    }

    /// Returns the state that was last saved for this owner, or the default if there is none. Fails if the owner is not
    /// on this channel, or if the saved value cannot be read as `T`.
    pub fn state<T: SavedState + Default>(&self, owner: Owner) -> Result<T, StateError> {
        saved_state::state::<T>(&self.cx, owner)
    }

    /// Saves an owner's state with the next checkpoint, together with everything else that this step changed. Fails if
    /// the owner is not on this channel, or if the value cannot be written as JSON.
    pub fn save_state<T: SavedState>(&mut self, owner: Owner, state: &T) -> Result<(), StateError> {
        saved_state::save_state::<T>(&mut self.cx, owner, state)
    }

    /// Returns the JSON that [`save_json`](Self::save_json) last saved for this owner and key. Fails if the owner is not on
    /// this channel.
    pub fn saved_json(&self, owner: Owner, key: &str) -> Result<Option<&str>, StateError> {
        saved_state::saved_json(&self.cx, owner, key)
    }

    /// Works like [`save_state`](Self::save_state), for a state whose key and shape are not known until the program runs.
    /// Begin the key with your plugin's name and a point, and put no slash into it.
    pub fn save_json(
        &mut self,
        owner: Owner,
        key: &str,
        value: &serde_json::Value,
    ) -> Result<(), StateError> {
        saved_state::save_json(&mut self.cx, owner, key, value)
    }

    /// Returns the channel's own state, as [`state`](Self::state) does, but parses it only once. Use this for a state
    /// that many players look at. Fails if the saved value cannot be read as `T`.
    pub fn shared_state<T: SavedState + Default + Send + Sync + 'static>(
        &self,
    ) -> Result<Arc<T>, StateError> {
        saved_state::shared_state::<T>(&self.cx)
    }

    /// Saves the channel's own state, and keeps it for [`shared_state`](Self::shared_state). Fails if the value cannot
    /// be written as JSON.
    pub fn save_shared_state<T: SavedState + Send + Sync + 'static>(
        &mut self,
        state: T,
    ) -> Result<(), StateError> {
        saved_state::save_shared_state::<T>(&mut self.cx, state)
    }

    /// Runs the action unless the owner has reached the limit today, and counts it if it succeeds. Fails if the action
    /// fails, if the owner is not on this channel, or if the saved count cannot be read.
    ///
    /// The count is saved together with whatever the action changed. It holds on every channel, and a rehearsal is
    /// counted separately from real days.
    pub fn within_daily_limit<T, E: From<StateError>>(
        &mut self,
        owner: Owner,
        limit: DailyLimit,
        action: impl FnOnce(&mut World) -> Result<T, E>,
    ) -> Result<Daily<T>, E> {
        saved_state::within_daily_limit::<T, E>(&mut self.cx, owner, limit, |cx| action(as_world_mut(cx)))
    }

    /// Returns the time until the owner's next day if the limit is reached, and otherwise `None`. Fails if the owner is
    /// not on this channel, or if the saved count cannot be read.
    pub fn daily_limit_wait(&self, owner: Owner, limit: DailyLimit) -> Result<Option<Duration>, StateError> {
        saved_state::daily_limit_wait(&self.cx, owner, limit)
    }

    /// Gives an account new items, and `zen` times its [present rate](Self::rates_of_delivery). The account gets one
    /// delivery for each `key`, however often this is called.
    ///
    /// The goods arrive when the recipient is in the world and has room, which may be now or at a later login. The
    /// player is then told `note`.
    pub fn deliver(&mut self, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
        deliveries::deliver(&mut self.cx, to, key, zen, items, note);
    }

    /// Works like [`deliver`](Self::deliver), but does not multiply the Zen by any rate. Use it to give back
    /// what a player has paid.
    pub fn refund(&mut self, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
        deliveries::refund(&mut self.cx, to, key, zen, items, note);
    }

    /// Works like [`refund`](Self::refund) without a key, so each call delivers. Use it for what does not fit into a bag.
    pub fn send_goods(&mut self, to: Recipient, zen: Zen, items: &[ItemView], note: Text) {
        deliveries::send_goods(&mut self.cx, to, zen, items, note);
    }

    /// Returns how much of a currency a purse holds. It also returns 0 for an account that the channel does not hold.
    pub fn balance(&self, currency: Currency, purse: Purse) -> u64 {
        purses::balance(&self.cx, currency, purse)
    }

    /// Moves an amount of a currency from one purse to another. Nobody is told anything of this step until it is saved.
    /// `reason` is what the player's ledger shows.
    ///
    /// Fails, and moves nothing, if the payer has too little, if the payee cannot hold so much, or if one of the
    /// accounts is not on this channel.
    pub fn transfer(
        &mut self,
        currency: Currency,
        (from, to): (Purse, Purse),
        amount: u64,
        reason: impl ToText,
    ) -> Result<(), TransferError> {
        purses::transfer(&mut self.cx, currency, (from, to), amount, reason)
    }

    /// As [`transfer`](Self::transfer) to an account, for what it must not lose, such as a win. What does not fit into its
    /// purse is kept for it, and paid when it next spends that currency.
    pub fn pay_or_owe(
        &mut self,
        currency: Currency,
        (from, account): (Purse, AccountId),
        amount: u64,
        reason: impl ToText,
    ) -> Result<(), TransferError> {
        purses::pay_or_owe(&mut self.cx, currency.0, (from, account), amount, reason)
    }

    /// Claims `key` for an account. The first account that claims a key, on any channel, keeps it for ever. The store
    /// decides with the next checkpoint. If this account wins, the channel's players are told `announcement`.
    ///
    /// It does nothing if the key is already taken, or if the channel does not hold the account.
    pub fn claim(&mut self, key: &str, account: AccountId, announcement: Text) {
        claims::claim(&mut self.cx, key, account, announcement);
    }

    /// Asks for one of a limited number of places, such as the uses of a gift code. All channels together never hand out
    /// more than `places` for one `key`, and an account gets at most one.
    ///
    /// The store decides with the next checkpoint. If the answer is [`PlaceClaim::Asked`], save that the account is waiting,
    /// and call this again at [`Event::ClaimDecided`](crate::Event::ClaimDecided) and at its next login. The channel
    /// must hold the account.
    pub fn claim_place(&mut self, key: &str, places: u16, account: AccountId) -> PlaceClaim {
        claims::claim_place(&mut self.cx, key, places, account)
    }

    /// Returns who has claimed `key`, or `None` if nobody has. A claim on another channel shows here within a second.
    pub fn claimant(&self, key: &str) -> Option<&Claim> {
        claims::claimant(&self.cx, key)
    }

    /// Returns the granted claims whose keys begin with `prefix`, in the order of their keys.
    pub fn claims_under(&self, prefix: &str) -> impl Iterator<Item = &Claim> {
        claims::claims_under(&self.cx, prefix)
    }

    /// Replaces the owner's score in a ranking. It is saved with the next checkpoint, and the site shows it under
    /// `name`.
    pub fn set_score(&mut self, ranking: Ranking, owner: Owner, name: Name, value: u64) {
        scores::set_score(&mut self.cx, ranking, owner, name, value);
    }
}
