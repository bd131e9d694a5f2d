//! An account's vault in memory.

use devias_protocol::Zen;

use crate::data::items::Belongings;
use crate::kernel::AccountId;
use crate::ledger::{Checkpoint, Holder, VaultRecord};

#[derive(Debug, Default)]
pub(crate) struct Vault {
    pub(crate) zen: Zen,
    pub items: Belongings,
    stored: VaultRecord,
}

impl Vault {
    pub fn new(record: VaultRecord) -> Vault {
        Vault { zen: record.zen, items: Belongings::new(record.items.clone()), stored: record }
    }

    pub fn add_changes_to(&mut self, account: AccountId, checkpoint: &mut Checkpoint) {
        if std::mem::replace(&mut self.stored.zen, self.zen) != self.zen {
            checkpoint.vault_zen.push((account, self.zen));
        }
        checkpoint.add_items(Holder::Vault(account), self.items.all(), &mut self.stored.items);
    }
}
