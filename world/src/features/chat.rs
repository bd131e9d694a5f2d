//! What players say to each other.

use devias_protocol::{ChatLine, Name, ServerMessage};

use crate::actors::{Audience, Chat, Ctx, Notice};
use crate::features::sanctions::check_not_muted;
use crate::features::{party, vetoes};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::space::Entity;
use crate::text;

/// Passes a line on to those who see the player, or to its party if the line starts with `~`. Fails if the player is
/// muted, or if a plugin refuses the line.
pub(crate) fn say(cx: &mut Ctx, id: PlayerId, line: ChatLine) -> Result<(), Text> {
    check_not_muted(cx, id)?;
    let audience = match line.as_bytes().first() {
        Some(b'~') => Audience::Party,
        // Gens chat would look like the real thing to everyone in view.
        Some(b'$') => return Err(text!("core.not_available")),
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
