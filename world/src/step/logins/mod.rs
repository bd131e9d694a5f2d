//! Connections from their first packet to their last, and characters entering and leaving the world.

mod absence;
mod connections;
mod enforcing;
mod loading;
mod login;
mod offline_hunts;
mod offline_stores;
mod presence;
mod recall;
mod roster;

pub(crate) use absence::plan_end_of_waiting;
pub(crate) use connections::{close, close_all_connections, connect, disconnect};
pub(crate) use enforcing::{answer_shut_out, apply_ban, apply_status, is_shut_out, sanction_answered};
pub(crate) use loading::{account_loaded, release_accounts, yield_account};
pub(crate) use login::{
    answer_logout, authenticated, bar, count_wrong_password, end_logins_before, kick, log_in,
};
pub(crate) use offline_hunts::hunt_offline;
pub(crate) use offline_stores::leave_store_open;
pub(crate) use recall::recall_account;
pub(crate) use roster::{
    character_created, create_character, delete_character, list_characters, select_character,
};
