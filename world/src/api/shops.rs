//! Shops with goods and prices of a plugin's own.
//!
//! Build a [`Shop`] while your seed data is read, and pass it to [`GameData::add_shop`](crate::GameData::add_shop).
//! Open it with [`open_shop`](crate::World::open_shop), usually from [`Registry::on_talk`](crate::Registry::on_talk).

use std::sync::Arc;

use crate::features::own_shops;
use crate::kernel::PlayerId;
use crate::plugins::World;

pub use crate::data::own_shops::{Offer, Price, Prices, ShelfError, Shop};

/// # Shops
impl World {
    /// Opens a merchant's window with these goods. It does nothing if the player has left, is dead or is between maps.
    ///
    /// The server does the selling. Where a price is not the one that the client shows, the first click tells it, and
    /// a click after a second's pause buys. A purchase is saved before it is shown. A reload closes the window.
    pub fn open_shop(&mut self, id: PlayerId, shop: Arc<Shop>) {
        own_shops::open_own_shop(&mut self.cx, id, shop);
    }
}
