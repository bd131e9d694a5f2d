//! Recipes, and bundles of jewels.

mod bundles;
mod ingredient;
mod product;
mod recipe;

pub(crate) use bundles::{Bundles, LARGEST_BUNDLE};
pub(crate) use ingredient::Fate;
pub(crate) use recipe::{Mix, Recipe};
