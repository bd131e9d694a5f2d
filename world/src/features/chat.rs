//! What players say to each other, and muting.

use std::time::Duration;

use devias_protocol::{ChatLine, Name, ServerMessage};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::actors::{Audience, Chat, Ctx, Notice};
use crate::features::saved_state::SavedState;
use crate::features::{party, saved_state, vetoes};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Owner;
use crate::space::Entity;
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

/// Passes a line on to those who see the player, or to its party if the line starts with `~`. Fails if the player is
/// muted, or if a plugin refuses the line.
pub(crate) fn say(cx: &mut Ctx, id: PlayerId, line: ChatLine) -> Result<(), Text> {
    check_not_muted(cx, id)?;
    let audience = match line.as_bytes().first() {
        Some(b'~') => Audience::Party,
        // Guild, alliance and gens chat would look like the real thing to everyone in view.
        Some(b'@' | b'$') => return Err(text!("core.no_guilds")),
        _ => Audience::Nearby,
    };
    admit_line(cx, id, audience, line.clone())?;
    let said = ServerMessage::Chat { sender: cx.players[id].name(), line };
    if audience == Audience::Party {
        cx.send_to_each(party::party_of(cx, id), said);
    } else {
        cx.show_all(Entity::Player(id), said);
    }
    Ok(())
}

/// Sends a private line to the player of this name. The sender is told if it is muted, if that player is not online, or
/// if a plugin refuses the line.
pub(crate) fn whisper(cx: &mut Ctx, id: PlayerId, to: Name, line: ChatLine) {
    if let Err(reason) = check_not_muted(cx, id) {
        return cx.tell(id, reason);
    }
    let Some(receiver) = cx.player_called(to) else { return cx.send(id, ServerMessage::NobodyToWhisperTo) };
    match admit_line(cx, id, Audience::Whisper(receiver), line.clone()) {
        Ok(()) => cx.send(receiver, ServerMessage::Whisper { sender: cx.players[id].name(), line }),
        Err(reason) => cx.tell(id, reason),
    }
}

/// Asks the plugins whether a line may be said. If it may, they hear of it afterwards, so the caller must pass it on.
pub(crate) fn admit_line(
    cx: &mut Ctx,
    player: PlayerId,
    audience: Audience,
    line: ChatLine,
) -> Result<(), Text> {
    let chat = Chat { player, audience, line };
    vetoes::check_chat_vetoes(cx, &chat)?;
    cx.notices.push_back(Notice::Chat(chat));
    Ok(())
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
