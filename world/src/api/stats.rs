//! A character's derived figures, such as its defense. They come from its class's formulas and from what it wears.
//!
//! A [`Stat`] names one figure, and a [`Sheet`] holds a character's value of each. Get a player's sheet from
//! [`Player::sheet`](crate::Player::sheet()). Each value is calculated like this:
//!
//! `stat = (sum of add + largest best) x (product of mul) + sum of final`, limited by the stat's maximum.

pub use crate::data::stats::{Sheet, Stat, Stats};
