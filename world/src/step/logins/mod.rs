//! Connections from their first packet to their last, and characters entering and leaving the world.

mod absence;
mod connections;
mod loading;
mod login;
mod presence;
mod roster;

pub(crate) use absence::plan_end_of_waiting;
pub(crate) use connections::{close, close_all_connections, connect, disconnect};
pub(crate) use loading::{account_loaded, release_accounts, yield_account};
pub(crate) use login::{authenticated, ban, end_logins_before, kick, log_account_out, log_in, log_out};
pub(crate) use roster::{
    character_created, create_character, delete_character, list_characters, select_character,
};
