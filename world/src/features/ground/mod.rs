//! What lies on the ground: dropping it, and picking it up.

mod boxes;
mod dropping;
mod pick_up;

pub(crate) use dropping::{
    Ownerships, check_throw, drop_for, drop_item, drop_loot, drop_reserved, expire_drop, lay_loot, loot_in,
    return_dropped_items,
};
pub(crate) use pick_up::{is_free_for, pick_up};
