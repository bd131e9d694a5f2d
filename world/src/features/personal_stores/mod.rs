//! Personal stores: opening one, buying from one, and telling a keeper what was sold while it was offline.
//!
//! The stock is in `store_stock`, and closing in `open_stores`, because earlier features need those.

mod buying;
mod keeping;
mod report;

pub(crate) use buying::{browse_store, buy_from_store, leave_store};
pub(crate) use keeping::{
    close_forbidden_stores, close_own_store, close_store_by_order, hide_title, open_store, stay_open_offline,
};
pub(crate) use report::{OfflineReport, tell_of_offline_sales};
