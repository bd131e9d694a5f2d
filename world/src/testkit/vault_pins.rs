//! The vaults' PINs in the kit's store.

use super::store::MemoryStore;
use crate::kernel::AccountId;
use crate::ledger::{PinAction, PinOutcome, WrongPins};

impl MemoryStore {
    /// Does what a database does with a request about a vault's PIN.
    pub(super) fn serve_pin(&mut self, account: AccountId, action: PinAction) -> PinOutcome {
        let (_, right_password, _) = &self.accounts[account.0 as usize - 1];
        match action {
            PinAction::Check { pin, at, limit } => match self.vault_pins.get_mut(&account) {
                Some((right, wrong)) => wrong.judge(at, limit, || pin == *right),
                None => PinOutcome::NoPin,
            },
            PinAction::Set(_, password) | PinAction::Remove(password) if password != *right_password => {
                PinOutcome::WrongPassword
            }
            PinAction::Set(..) if self.vault_pins.contains_key(&account) => PinOutcome::HasPinAlready,
            PinAction::Set(pin, _) => {
                self.vault_pins.insert(account, (pin, WrongPins::default()));
                PinOutcome::Set
            }
            PinAction::Remove(_) => {
                self.vault_pins.remove(&account);
                PinOutcome::Removed
            }
        }
    }
}
