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

/// Kept for the account, so that neither a new login nor another character ends it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Mute {
    until: Timestamp,
}

impl SavedState for Mute {
    const KEY: &str = "core.mute";
    const IS_DATED: bool = true;
}

pub(crate) fn whisper(cx: &mut Ctx, id: PlayerId, to: Name, line: ChatLine) {
    if let Err(reason) = check_not_muted(cx, id) {
        return cx.tell(id, reason);
    }
    match cx.player_called(to) {
        Some(receiver) => cx.send(receiver, ServerMessage::Whisper { sender: cx.players[id].name(), line }),
        None => cx.send(id, ServerMessage::NobodyToWhisperTo),
    }
}

pub(crate) fn mute_for(cx: &mut Ctx, id: PlayerId, minutes: u32) -> Result<(), Text> {
    let mute = Mute { until: cx.calendar.wall() + Duration::from_mins(minutes.into()) };
    let account = Owner::Account(cx.players[id].character().account);
    saved_state::save_state(cx, account, &mute).map_err(|_| text!("core.not_now"))?;
    cx.confirm_when_saved();
    Ok(())
}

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
