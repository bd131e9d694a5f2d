//! A character's derived figures, composed from its class's formulas and what it wears.
//!
//! `stat = (sum of add + largest best) x (product of mul) + sum of final`, limited by the stat's maximum.

pub use crate::data::stats::{Sheet, Stat, Stats};
