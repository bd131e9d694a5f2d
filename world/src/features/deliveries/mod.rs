//! Goods on their way to an account, and goods in escrow.

mod delivery;
mod landing;

pub(crate) use delivery::{
    Deliveries, close_escrow, deliver, deliver_own_items, deliveries_saved, discard_escrow, hold_in_escrow,
    item_in_escrow, prepare_refund, receive_delivery, refund, release_escrow, send_goods,
};
pub(crate) use landing::{check_few_deliveries_wait, land_deliveries};
