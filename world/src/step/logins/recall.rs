//! Giving an account up for a moment, so that an admin can change it in the store.
//!
//! The account's seats at tables are kept. Their games stand still until it is loaded again, as they do after a restart.

use super::login;
use crate::actors::Ctx;
use crate::kernel::AccountId;
use crate::{games, text};

/// Logs the account out, whatever it is doing, and releases it after its last checkpoint.
pub(crate) fn recall_account(cx: &mut Ctx, id: AccountId) {
    let Some(account) = cx.accounts.held.get_mut(&id).filter(|account| account.loaded) else { return };
    // The store repeats its news until the account is released.
    if std::mem::replace(&mut account.is_recalled, true) {
        return;
    }
    if let Some(connection) = account.connection {
        cx.tell_connection(connection, text!("core.account_recalled"));
    }
    if let Some(player) = cx.accounts.player_here_or_away(id) {
        games::give_stake_back_to(cx, player);
    }
    login::log_account_out(cx, id);
    cx.release_if_unwanted(id);
}
