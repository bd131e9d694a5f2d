//! The stores in which players sell to each other.
//!
//! Refuse an opening or a sale with [`Attempt::OpenStore`](crate::Attempt::OpenStore) and
//! [`Attempt::StoreSale`](crate::Attempt::StoreSale), and hear of a sale with
//! [`Event::StoreSale`](crate::Event::StoreSale). [`Player::store_title`](crate::Player::store_title) says whether a
//! store is open.

use crate::features::{open_stores, store_stock};
use crate::kernel::PlayerId;
use crate::plugins::World;

pub use crate::data::personal_stores::PersonalStoreRules;
pub use crate::features::store_stock::{StoreOffer, StorePrices};

/// # Personal stores
impl World {
    /// Returns the keepers of this channel's open stores. One whose owner is offline [is away](crate::Player::is_away).
    pub fn store_keepers(&self) -> impl Iterator<Item = PlayerId> {
        open_stores::keepers(&self.cx)
    }

    /// Returns what lies in the player's store, whether that is open or not. A player who has left has nothing there.
    pub fn store_stock(&self, id: PlayerId) -> Vec<StoreOffer> {
        self.cx.players.get(id).map_or_else(Vec::new, |_| store_stock::stock_of(&self.cx, id))
    }

    /// Closes the player's store, and leaves its stock and prices as they are. An offline keeper leaves the world after
    /// this step. It does nothing if the player keeps no open store.
    pub fn close_store(&mut self, id: PlayerId) {
        open_stores::close_store(&mut self.cx, id);
    }
}
