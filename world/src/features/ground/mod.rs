//! What lies on the ground: dropping it, and picking it up.

mod boxes;
mod dropping;
mod pick_up;

pub(crate) use dropping::{
    Ownerships, check_throw, collect_reserved, drop_for, drop_item, drop_loot, drop_reserved, expire_drop,
    lay_lent_item, lay_loot, loot_in, remove_lent_items, return_dropped_items,
};
pub(crate) use pick_up::{is_free_for, pick_up};
