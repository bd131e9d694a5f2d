//! A player's one open window, and the items that have no place in the bag.

mod closing;
mod loose_items;

pub(crate) use closing::{close_window, close_window_if, dismiss_window, end_trade, open_window, send_trade};
pub(crate) use loose_items::{
    BagSlots, has_misplaced_items, note_bag_slot, rearrange_misplaced_items, return_loose_items,
};
