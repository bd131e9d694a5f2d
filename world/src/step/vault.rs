//! The game masters' commands and admins' orders for extensions, and the store's answers about PINs.

use super::commands::{Outcome, for_game_masters, named};
use super::logins;
use crate::actors::Ctx;
use crate::data::items::MOST_BAG_EXTENSIONS;
use crate::features::extensions::{self, ExtensionOrder, Granted};
use crate::features::{extending, vault_pin};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{PinAsker, PinOutcome};
use crate::plugins::Argument::Word;
use crate::plugins::{Arguments, PluginError, Registry};
use crate::text;

/// Registers `/setbag`, `/setvault`, and the orders that the console and the API store.
pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.saved_state::<Granted>()?;
    registry.account_order(ExtensionOrder::TOPIC, |world, account, details| {
        extending::obey_order(&mut world.cx, account, details)
    })?;
    let mut add = for_game_masters(registry);
    add("setbag", text!("core.help_setbag"), &[Word("NAME"), Word("EXTENSIONS")], set_bag)?;
    add("setvault", text!("core.help_setvault"), &[Word("NAME"), Word("PAGES")], set_vault)
}

fn set_bag(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let target = named(cx, arguments)?;
    let count = arguments.take_as(0..=MOST_BAG_EXTENSIONS)?;
    let name = cx.players[target].name();
    extending::set_bag_extensions(cx, target, count).map_err(Text::from)?;
    cx.tell(id, text!("core.bag_set", name = name, count = extensions::bag_extensions(cx, target)));
    Ok(())
}

fn set_vault(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let target = named(cx, arguments)?;
    let pages = arguments.take_as(1..=2u8)?;
    let name = cx.players[target].name();
    extending::set_vault_pages(cx, cx.players[target].character().account, pages).map_err(Text::from)?;
    cx.tell(id, text!("core.vault_set", name = name, count = extensions::vault_pages(cx, target)));
    Ok(())
}

/// Passes on the store's answer about a PIN. A wrong password counts as it does at a login.
pub(super) fn pin_answered(cx: &mut Ctx, asker: PinAsker, outcome: PinOutcome) {
    vault_pin::answered(cx, asker, outcome);
    if outcome == PinOutcome::WrongPassword {
        logins::count_wrong_password(cx, asker.connection);
    }
}
