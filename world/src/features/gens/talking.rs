//! Gens chat, which a family hears on every channel.

use devias_protocol::{ChatLine, Family, Name, ServerMessage};

use crate::actors::{Audience, Ctx};
use crate::features::{chat, known_gens, relay, sanctions};
use crate::kernel::texts::Text;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::{RelayMessage, SideTable};
use crate::text;

/// When a player may next speak to its family.
pub(crate) struct NextLine(Moment);

/// The players who have spoken to their families.
pub(crate) type Speakers = SideTable<PlayerId, NextLine>;

/// Passes a line that starts with `$` on. Fails if the player has no family, is muted or has just spoken, or if a plugin
/// refuses the line.
pub(crate) fn say(cx: &mut Ctx, id: PlayerId, line: ChatLine) -> Result<(), Text> {
    sanctions::check_not_muted(cx, id)?;
    let family = known_gens::family_of(cx, id).ok_or(text!("gens.not_a_member"))?;
    if let Some(NextLine(next)) = cx.features.get::<Speakers>().get(id)
        && cx.now < *next
    {
        return Err(text!("gens.chat_too_soon", time = *next - cx.now));
    }
    chat::admit_line(cx, id, Audience::Gens(family), line.clone())?;
    cx.features.get_mut::<Speakers>().insert(id, NextLine(cx.now + cx.data.gens.chat_interval));
    let sender = cx.players[id].name();
    relay::send_to_others(cx, RelayMessage::GensChat { family, sender, line: line.clone() });
    hear(cx, family, sender, line);
    Ok(())
}

/// Shows a line to the family's members on this channel.
pub(crate) fn hear(cx: &mut Ctx, family: Family, sender: Name, line: ChatLine) {
    let players = cx.players.iter().map(|(id, _)| id);
    let members: Vec<_> = players.filter(|id| known_gens::family_of(cx, *id) == Some(family)).collect();
    cx.send_to_each(members, ServerMessage::Chat { sender, line });
}
