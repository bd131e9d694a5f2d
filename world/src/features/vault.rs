//! The vault, which an account's characters share.

use devias_protocol::{NpcWindow, ServerMessage, Storage, VaultLock, Zen};

use crate::actors::{Ctx, Lock};
use crate::features::{extensions, windows};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Place;
use crate::text;

/// Opens the vault's window, and shows its items and Zen.
pub(crate) fn open_vault(cx: &mut Ctx, id: PlayerId) {
    windows::open_window(cx, id, NpcWindow::Vault, 0);
    extensions::open_vault_pages(cx, cx.players[id].character().account);
    // This could not be done at the login if the vault was locked then.
    windows::rearrange_misplaced_items(cx, id);
    cx.send(id, ServerMessage::WindowItems(cx.players[id].vault.items.views(Storage::VAULT)));
    show_vault_zen(cx, id);
    let lock = match cx.players[id].vault.lock {
        Lock::NoPin => VaultLock::NoPin,
        Lock::Shut => VaultLock::Locked,
        Lock::Open => VaultLock::Open,
    };
    cx.send(id, ServerMessage::VaultLock(lock));
}

fn check_unlocked(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    if cx.players[id].vault.lock == Lock::Shut { Err(text!("core.vault_locked")) } else { Ok(()) }
}

/// The fee for one item, split by where it is taken from.
#[derive(Clone, Copy)]
pub(crate) struct Fee {
    from_purse: Zen,
    from_vault: Zen,
}

/// Returns the fee for taking an item out. What the purse lacks comes from the vault's own Zen. Fails if the vault is
/// locked, or if both together hold too little.
pub(crate) fn check_may_take_item(cx: &Ctx, id: PlayerId) -> Result<Fee, Text> {
    check_unlocked(cx, id)?;
    let player = &cx.players[id];
    let fee = cx.data.vault.fee(player.level(), player.master_level(), player.vault.lock != Lock::NoPin);
    let from_purse = fee.min(player.character().zen);
    let from_vault = Zen(fee.0 - from_purse.0);
    if from_vault > player.vault.zen {
        return Err(text!("core.vault_fee_needed", zen = fee));
    }
    Ok(Fee { from_purse, from_vault })
}

/// Takes the fee that [`check_may_take_item`] has returned in this step.
pub(crate) fn pay_fee(cx: &mut Ctx, id: PlayerId, Fee { from_purse, from_vault }: Fee) {
    if from_purse == Zen(0) && from_vault == Zen(0) {
        return;
    }
    let player = &mut cx.players[id];
    player.vault.zen.0 -= from_vault.0;
    let vault = Place::Vault(player.character().account);
    let purse = Zen(player.character().zen.0 - from_purse.0);
    cx.book_in_hourly_sum((vault, Place::Mint), from_vault, "fees");
    cx.book_zen(id, purse, "fees");
    show_vault_zen(cx, id);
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

/// Moves Zen from the open vault into the purse. That costs no fee, so an empty purse can always be filled.
pub(crate) fn withdraw(cx: &mut Ctx, id: PlayerId, amount: Zen) {
    let unlocked = check_unlocked(cx, id);
    move_zen(cx, id, |purse, vault| {
        unlocked?;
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
