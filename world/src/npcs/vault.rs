//! The vault, which an account's characters share.

use devias_protocol::{NpcWindow, ServerMessage, Storage, Zen};

use crate::items::Belongings;
use crate::saving::{Checkpoint, Holder, Place, VaultRecord};
use crate::{AccountId, PlayerId, Text, World, text};

#[derive(Debug, Default)]
pub(crate) struct Vault {
    zen: Zen,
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

impl World {
    pub(super) fn open_vault(&mut self, id: PlayerId) {
        self.open_window(id, NpcWindow::Vault, 0);
        self.send(id, ServerMessage::WindowItems(self.players[id].vault.items.views(Storage::VAULT)));
        self.show_vault_zen(id);
        self.send(id, ServerMessage::VaultUnlocked);
    }

    fn show_vault_zen(&mut self, id: PlayerId) {
        let player = &self.players[id];
        self.send(id, ServerMessage::VaultZen { vault: player.vault.zen, purse: player.character().zen });
    }

    pub(crate) fn deposit(&mut self, id: PlayerId, amount: Zen) {
        self.move_zen(id, |purse, vault| {
            let purse = purse.checked_sub(amount).ok_or(text!("core.zen_needed", zen = amount))?;
            Ok((purse, vault.checked_add(amount).ok_or(text!("core.vault_full_of_zen"))?))
        });
    }

    pub(crate) fn withdraw(&mut self, id: PlayerId, amount: Zen) {
        self.move_zen(id, |purse, vault| {
            let vault = vault.checked_sub(amount).ok_or(text!("core.vault_lacks_zen"))?;
            Ok((purse.checked_add(amount).ok_or(text!("core.too_much_zen"))?, vault))
        });
    }

    /// `moved` turns the purse and the vault into what they become.
    fn move_zen(&mut self, id: PlayerId, moved: impl FnOnce(Zen, Zen) -> Result<(Zen, Zen), Text>) {
        let player = &mut self.players[id];
        if player.npc_window() != Some(NpcWindow::Vault) {
            return self.tell(id, text!("core.not_now"));
        }
        match moved(player.character().zen, player.vault.zen) {
            Ok((purse, banked)) => {
                let before = std::mem::replace(&mut player.vault.zen, banked);
                player.hero.character.zen = purse;
                let vault = Place::Vault(player.character().account);
                let own = self.place_of(id);
                let way = if banked > before { (own, vault) } else { (vault, own) };
                self.book_in_hourly_sum(way, Zen(banked.0.abs_diff(before.0)), "vault");
            }
            Err(reason) => self.tell(id, reason),
        }
        self.show_vault_zen(id);
    }
}
