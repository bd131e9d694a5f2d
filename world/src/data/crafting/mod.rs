//! Recipes, and bundles of jewels.

mod bundles;
mod ingredient;
mod product;
mod recipe;
mod work;

pub(crate) use bundles::{Bundles, LARGEST_BUNDLE};
pub(crate) use ingredient::Fate;
pub(crate) use recipe::{Mix, Recipe};
pub(crate) use work::{Job, Outcome, Work};
