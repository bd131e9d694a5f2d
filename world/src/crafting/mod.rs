//! Mixing at the Chaos Goblin and his like, and Lahap's bundles of jewels.

mod bundles;
mod ingredient;
mod mixing;
mod product;
mod recipe;

pub(crate) use bundles::Bundles;
pub(crate) use recipe::Recipe;
