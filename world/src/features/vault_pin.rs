//! Setting, removing and typing the vault's PIN. The store checks PINs and passwords, and this passes on its answers.

use devias_protocol::{NpcWindow, Password, Pin, ServerMessage, VaultLock};

use crate::actors::{Ctx, Lock};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Output, PinAction, PinAsker, PinOutcome, StoreRequest};
use crate::text;

/// Answers the PIN that a client sends when its player first tries to take something out.
pub(crate) fn unlock(cx: &mut Ctx, id: PlayerId, pin: Pin) {
    let action = PinAction::Check { pin, at: cx.calendar.wall(), limit: cx.data.vault.pin_limit };
    match cx.players[id].vault.lock {
        Lock::NoPin => show_lock(cx, id, VaultLock::NoPin),
        Lock::Open => show_lock(cx, id, VaultLock::Open),
        Lock::Shut => ask_store(cx, id, action),
    }
}

/// Asks the store to give the vault a PIN, unless it has one.
pub(crate) fn set_pin(cx: &mut Ctx, id: PlayerId, pin: Pin, password: Password) {
    if cx.players[id].vault.lock != Lock::NoPin {
        show_lock(cx, id, VaultLock::HasPinAlready);
    } else if pin.is_valid() {
        ask_store(cx, id, PinAction::Set(pin, password));
    } else {
        refuse(cx, id, text!("core.pin_has_four_digits"));
    }
}

/// Asks the store to remove the vault's PIN. It takes the password alone, so a forgotten PIN locks nobody out.
pub(crate) fn remove_pin(cx: &mut Ctx, id: PlayerId, password: Password) {
    ask_store(cx, id, PinAction::Remove(password));
}

fn ask_store(cx: &mut Ctx, id: PlayerId, action: PinAction) {
    let Some(connection) = cx.players.connection_of(id) else { return };
    let player = &mut cx.players[id];
    if player.npc_window() != Some(NpcWindow::Vault) || player.vault.awaits_answer {
        return refuse(cx, id, text!("core.not_now"));
    }
    player.vault.awaits_answer = true;
    let asker = PinAsker { connection, account: player.character().account };
    cx.outbox.push(Output::Store(StoreRequest::VaultPin(asker, action)));
}

/// Takes the store's answer. The client that asked may have closed the vault or logged out meanwhile.
pub(crate) fn answered(cx: &mut Ctx, asker: PinAsker, outcome: PinOutcome) {
    let is_same_login = cx.accounts.account_of(asker.connection) == Some(asker.account);
    let player = cx.player_of(asker.account).filter(|_| is_same_login);
    // A client that is told of the right PIN makes its waiting move, and MuMain crashes if its window is gone.
    let is_at_vault = player.is_some_and(|id| cx.players[id].npc_window() == Some(NpcWindow::Vault));
    let Some(vault) = cx.vault_of(asker.account) else { return };
    vault.awaits_answer &= !is_same_login;
    vault.lock = match outcome {
        PinOutcome::Right if is_at_vault => Lock::Open,
        PinOutcome::Set if is_same_login => Lock::Open,
        PinOutcome::Set | PinOutcome::HasPinAlready => Lock::Shut,
        PinOutcome::NoPin | PinOutcome::Removed => Lock::NoPin,
        _ => vault.lock,
    };
    if let Some(id) = player.filter(|_| is_at_vault) {
        show_outcome(cx, id, outcome);
    }
}

fn show_outcome(cx: &mut Ctx, id: PlayerId, outcome: PinOutcome) {
    match outcome {
        PinOutcome::Right | PinOutcome::Set => show_lock(cx, id, VaultLock::Open),
        PinOutcome::Wrong => show_lock(cx, id, VaultLock::WrongPin),
        PinOutcome::MustWait(time) => refuse(cx, id, text!("core.pin_must_wait", time = time)),
        PinOutcome::NoPin => {
            // Only the first of these makes the client go on with its waiting move.
            show_lock(cx, id, VaultLock::Open);
            show_lock(cx, id, VaultLock::NoPin);
        }
        PinOutcome::HasPinAlready => {
            show_lock(cx, id, VaultLock::HasPinAlready);
            show_lock(cx, id, VaultLock::Locked);
        }
        PinOutcome::Removed => show_lock(cx, id, VaultLock::NoPin),
        PinOutcome::WrongPassword => show_lock(cx, id, VaultLock::WrongPassword),
        PinOutcome::Failed => refuse(cx, id, text!("core.pin_not_checked")),
    }
}

/// Only the message for a wrong PIN makes a client put back the item that it is holding.
fn refuse(cx: &mut Ctx, id: PlayerId, reason: Text) {
    show_lock(cx, id, VaultLock::WrongPin);
    cx.tell(id, reason);
}

fn show_lock(cx: &mut Ctx, id: PlayerId, lock: VaultLock) {
    cx.send(id, ServerMessage::VaultLock(lock));
}
