//! An account's vault in memory.

use devias_protocol::Zen;

use crate::data::items::Belongings;
use crate::kernel::AccountId;
use crate::ledger::{Checkpoint, Holder, VaultRecord};

/// An account's vault, with a copy of what the store has so that only changes are written.
#[derive(Debug, Default)]
pub(crate) struct Vault {
    pub(crate) zen: Zen,
    pub items: Belongings,
    stored: VaultRecord,
}

impl Vault {
    /// Makes the vault from what the store holds.
    pub fn new(record: VaultRecord) -> Vault {
        Vault { zen: record.zen, items: Belongings::new(record.items.clone()), stored: record }
    }

    /// Adds what has changed since the last checkpoint to this one.
    pub fn add_changes_to(&mut self, account: AccountId, checkpoint: &mut Checkpoint) {
        if std::mem::replace(&mut self.stored.zen, self.zen) != self.zen {
            checkpoint.vault_zen.push((account, self.zen));
        }
        checkpoint.add_items(Holder::Vault(account), self.items.all(), &mut self.stored.items);
    }
}
