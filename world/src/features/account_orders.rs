//! Keeping track of which admins' orders for accounts are waiting, and which are done.

use std::collections::{BTreeMap, BTreeSet};

use crate::actors::Ctx;
use crate::kernel::AccountId;
use crate::ledger::{AccountOrder, AccountRecord, Checkpoint, FeatureState};

/// The orders of the accounts that this channel holds.
#[derive(Default)]
pub(crate) struct AccountOrders {
    /// The keys of the orders that have been tried. The store repeats an order until it is saved as done.
    tried: BTreeMap<AccountId, BTreeSet<String>>,
    /// The orders that are done, for the next checkpoint.
    done: Vec<(AccountId, String)>,
    /// The orders of the account that has just been loaded.
    loaded: Vec<AccountOrder>,
}

impl FeatureState for AccountOrders {
    fn adopt_account(&mut self, record: &mut AccountRecord) {
        self.loaded = std::mem::take(&mut record.orders);
    }

    fn has_changes(&self) -> bool {
        !self.done.is_empty()
    }

    fn has_changes_of(&self, account: AccountId) -> bool {
        self.done.iter().any(|(owner, _)| *owner == account)
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.orders_done.append(&mut self.done);
    }

    fn forget_account(&mut self, account: AccountId) {
        self.tried.remove(&account);
    }
}

/// Takes the orders that came with the account that has just been loaded.
pub(crate) fn take_loaded_orders(cx: &mut Ctx) -> Vec<AccountOrder> {
    std::mem::take(&mut cx.features.get_mut::<AccountOrders>().loaded)
}

/// Notes that an order is about to be tried. Returns `false` if it has been tried since its account was loaded, or if
/// the channel does not hold that account.
pub(crate) fn begin_order(cx: &mut Ctx, order: &AccountOrder) -> bool {
    if !cx.accounts.is_loaded(order.account) {
        return false;
    }
    cx.features.get_mut::<AccountOrders>().tried.entry(order.account).or_default().insert(order.key.clone())
}

/// Marks an order as done, in the checkpoint that saves its effects.
pub(crate) fn finish_order(cx: &mut Ctx, order: AccountOrder) {
    cx.features.get_mut::<AccountOrders>().done.push((order.account, order.key));
    cx.confirm_when_saved();
}
