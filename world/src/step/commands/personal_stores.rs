//! The command, the saved states and the admins' order of personal stores.

use devias_protocol::StoreTitle;

use crate::features::personal_stores::{self, OfflineReport};
use crate::features::store_stock::StorePrices;
use crate::ledger::CLOSE_STORE_TOPIC;
use crate::plugins::Argument::Phrase;
use crate::plugins::{Command, PluginError, Registry};
use crate::text;

/// Registers `/openstore`, and all else that stores need.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.saved_state::<StorePrices>()?;
    registry.saved_state::<OfflineReport>()?;
    registry.account_order(CLOSE_STORE_TOPIC, |world, account, _| {
        personal_stores::close_store_by_order(&mut world.cx, account);
        Ok(())
    })?;
    // The original client forgets its prices at logout, and its own button then wants each of them typed again.
    let open = Command::new("openstore", text!("stores.help_openstore")).takes(&[Phrase("TITLE")]);
    registry.core_command(open, |cx, player, arguments| {
        personal_stores::open_store(cx, player, StoreTitle::new(&arguments.take::<String>()?));
        Ok(())
    })
}
