//! An account's vault in memory.

use devias_protocol::Zen;

use super::context::Ctx;
use crate::data::items::Belongings;
use crate::kernel::AccountId;
use crate::ledger::{Checkpoint, Holder, VaultRecord};

/// Whether a vault lets things out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Lock {
    #[default]
    NoPin,
    /// It has a PIN, which has not been typed since the login.
    Shut,
    Open,
}

/// An account's vault, with a copy of what the store has so that only changes are written.
#[derive(Debug, Default)]
pub(crate) struct Vault {
    pub(crate) zen: Zen,
    pub items: Belongings,
    pub lock: Lock,
    /// Whether the client waits for the store's answer about the PIN. It may ask one thing at a time.
    pub awaits_answer: bool,
    stored: VaultRecord,
}

impl Vault {
    /// Makes the vault from what the store holds.
    pub fn new(record: VaultRecord) -> Vault {
        Vault {
            zen: record.zen,
            items: Belongings::new(record.items.clone()),
            lock: if record.has_pin { Lock::Shut } else { Lock::NoPin },
            awaits_answer: false,
            stored: record,
        }
    }

    /// Locks the vault for a new login, if it has a PIN.
    pub fn lock_again(&mut self) {
        self.awaits_answer = false;
        if self.lock == Lock::Open {
            self.lock = Lock::Shut;
        }
    }

    /// Adds what has changed since the last checkpoint to this one.
    pub fn add_changes_to(&mut self, account: AccountId, checkpoint: &mut Checkpoint) {
        if std::mem::replace(&mut self.stored.zen, self.zen) != self.zen {
            checkpoint.vault_zen.push((account, self.zen));
        }
        checkpoint.add_items(Holder::Vault(account), self.items.all(), &mut self.stored.items);
    }
}

impl Ctx {
    /// Returns an account's vault, whether or not a character has it now. Returns `None` if the account is not loaded.
    pub(crate) fn vault_of(&mut self, account: AccountId) -> Option<&mut Vault> {
        match self.accounts.player_here_or_away(account) {
            Some(player) => self.players.get_mut(player).map(|player| &mut player.vault),
            None => {
                self.accounts.held.get_mut(&account).filter(|held| held.loaded).map(|held| &mut held.vault)
            }
        }
    }
}
