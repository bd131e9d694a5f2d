//! The vault, which an account's characters share.

use devias_protocol::{NpcWindow, ServerMessage, Storage, Zen};

use crate::actors::Ctx;
use crate::features::windows;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Place;
use crate::text;

/// Opens the vault's window, and shows its items and Zen.
pub(crate) fn open_vault(cx: &mut Ctx, id: PlayerId) {
    windows::open_window(cx, id, NpcWindow::Vault, 0);
    cx.send(id, ServerMessage::WindowItems(cx.players[id].vault.items.views(Storage::VAULT)));
    show_vault_zen(cx, id);
    cx.send(id, ServerMessage::VaultUnlocked);
}

fn show_vault_zen(cx: &mut Ctx, id: PlayerId) {
    let player = &cx.players[id];
    cx.send(id, ServerMessage::VaultZen { vault: player.vault.zen, purse: player.character().zen });
}

/// Moves Zen from the purse into the open vault.
pub(crate) fn deposit(cx: &mut Ctx, id: PlayerId, amount: Zen) {
    move_zen(cx, id, |purse, vault| {
        let purse = purse.checked_sub(amount).ok_or(text!("core.zen_needed", zen = amount))?;
        Ok((purse, vault.checked_add(amount).ok_or(text!("core.vault_full_of_zen"))?))
    });
}

/// Moves Zen from the open vault into the purse.
pub(crate) fn withdraw(cx: &mut Ctx, id: PlayerId, amount: Zen) {
    move_zen(cx, id, |purse, vault| {
        let vault = vault.checked_sub(amount).ok_or(text!("core.vault_lacks_zen"))?;
        Ok((purse.checked_add(amount).ok_or(text!("core.too_much_zen"))?, vault))
    });
}

/// Moves Zen between the purse and the vault. `moved` is given both amounts, and returns what they become.
fn move_zen(cx: &mut Ctx, id: PlayerId, moved: impl FnOnce(Zen, Zen) -> Result<(Zen, Zen), Text>) {
    let player = &mut cx.players[id];
    if player.npc_window() != Some(NpcWindow::Vault) {
        return cx.tell(id, text!("core.not_now"));
    }
    match moved(player.character().zen, player.vault.zen) {
        Ok((purse, banked)) => {
            let before = std::mem::replace(&mut player.vault.zen, banked);
            player.hero.character.zen = purse;
            let vault = Place::Vault(player.character().account);
            let own = cx.place_of(id);
            let way = if banked > before { (own, vault) } else { (vault, own) };
            cx.book_in_hourly_sum(way, Zen(banked.0.abs_diff(before.0)), "vault");
        }
        Err(reason) => cx.tell(id, reason),
    }
    show_vault_zen(cx, id);
}
