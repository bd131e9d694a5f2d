//! Cookies that an admin or a website gives. They wait in the store until a channel holds their account.

use devias_world::host::AccountOrder;
use devias_world::seed::Complaint;
use devias_world::{AccountId, GameData, Text, World, text};

use crate::cookies::{self, Cookies};
use crate::settings::Settings;

pub(crate) const TOPIC: &str = "saucer.cookies";

/// Returns the order that gives an account exactly this many Cookies. `note` is what its ledger shows, and may be empty.
///
/// An account gets at most one order with each `key`. Fails while the Saucer is switched off.
pub fn give(
    data: &GameData,
    account: AccountId,
    key: String,
    amount: Cookies,
    note: &str,
) -> Result<AccountOrder, Complaint> {
    if data.plugin_of_type::<Settings>().is_none() {
        return Err(Complaint::new("Cookies need the plugin \"saucer\"", "switch it on in devias.toml"));
    }
    Ok(AccountOrder { account, key, topic: TOPIC.into(), details: format!("{} {note}", amount.0) })
}

/// Carries out an order that [`give`] has made.
pub(crate) fn obey(world: &mut World, account: AccountId, details: &str) -> Result<(), Text> {
    let (amount, note) = details.split_once(' ').unwrap_or((details, ""));
    let amount = Cookies(amount.parse().map_err(Text::plain)?);
    let reason = if note.is_empty() { text!("saucer.for_order") } else { Text::plain(note) };
    cookies::give(world, account, amount, reason)?;
    world.tell_account(account, text!("saucer.order_paid", amount = amount));
    Ok(())
}
