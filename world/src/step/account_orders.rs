//! Passing admins' orders for accounts to the plugins that carry them out.

use crate::actors::Ctx;
use crate::features::account_orders::{begin_order, finish_order};
use crate::ledger::AccountOrder;
use crate::plugins;

/// Carries out the orders that are new to this channel. One that fails, or whose plugin is off, stays in the store, and
/// is tried again when its account is next loaded.
pub(super) fn carry_out(cx: &mut Ctx, orders: Vec<AccountOrder>) {
    let registry = plugins::registry(cx).clone();
    for order in orders {
        let Some(handler) = registry.account_orders.get(order.topic.as_str()) else { continue };
        if !begin_order(cx, &order) {
            continue;
        }
        match plugins::run_plugin(cx, handler, |obey, world| obey(world, order.account, &order.details)) {
            Ok(()) => finish_order(cx, order),
            Err(reason) => {
                let reason = cx.data.texts.render(&reason);
                tracing::warn!(
                    "the order {} for account {} has to wait: {reason}",
                    order.key,
                    order.account.0
                );
            }
        }
    }
}
