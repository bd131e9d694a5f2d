//! The chaos machine and its like, and Lahap's bundles.

mod bundles;
mod mixing;

pub(crate) use bundles::{pack_jewels, unpack_jewels};
pub(crate) use mixing::mix;
