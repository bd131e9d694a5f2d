//! What plugins and features save as JSON, and the daily limits that are kept in the same way.

mod daily;
mod state;

pub use daily::{Daily, DailyLimit};
pub(crate) use daily::{daily_limit_wait, within_daily_limit};
pub use state::{SavedState, StateError};
pub(crate) use state::{
    SavedStates, key_to_write, read_state, record_of, save_json, save_shared_state, save_state, saved_json,
    shared_state, state,
};
