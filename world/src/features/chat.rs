//! What players say to each other, and muting.

use std::time::Duration;

use devias_protocol::{ChatLine, Name, ServerMessage};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::features::saved_state;
use crate::features::saved_state::SavedState;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Owner;
use crate::text;

/// The time until which a player may not chat. It is saved for the account, so that neither a new login nor another
/// character ends it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Mute {
    until: Timestamp,
}

impl SavedState for Mute {
    const KEY: &str = "core.mute";
    const IS_DATED: bool = true;
}

/// Sends a private line to the player of this name. The sender is told if it is muted, or if that player is not online.
pub(crate) fn whisper(cx: &mut Ctx, id: PlayerId, to: Name, line: ChatLine) {
    if let Err(reason) = check_not_muted(cx, id) {
        return cx.tell(id, reason);
    }
    match cx.player_called(to) {
        Some(receiver) => cx.send(receiver, ServerMessage::Whisper { sender: cx.players[id].name(), line }),
        None => cx.send(id, ServerMessage::NobodyToWhisperTo),
    }
}

/// Mutes the player's account for this many minutes from now. 0 ends a mute. Fails if the mute cannot be saved.
pub(crate) fn mute_for(cx: &mut Ctx, id: PlayerId, minutes: u32) -> Result<(), Text> {
    let mute = Mute { until: cx.calendar.wall() + Duration::from_mins(minutes.into()) };
    let account = Owner::Account(cx.players[id].character().account);
    saved_state::save_state(cx, account, &mute).map_err(|_| text!("core.not_now"))?;
    cx.confirm_when_saved();
    Ok(())
}

/// Fails if the player is muted, with a text that says how many minutes are left.
pub(crate) fn check_not_muted(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let mute: Mute =
        saved_state::state(cx, Owner::Account(cx.players[id].character().account)).unwrap_or_default();
    match mute.until.duration_since(cx.calendar.wall()) {
        left if left.is_positive() => {
            Err(text!("core.you_are_muted", minutes = left.unsigned_abs().as_millis().div_ceil(60_000)))
        }
        _ => Ok(()),
    }
}
