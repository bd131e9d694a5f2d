//! Shops whose goods and prices a plugin sets.

mod price;
mod profits;
mod shop;

pub use price::{Price, Prices};
pub(crate) use profits::profitable_offers;
pub use shop::{Offer, ShelfError, Shop};
