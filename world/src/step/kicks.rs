//! A game master's kick, which the channel that has the character decides.

use devias_protocol::Name;

use super::logins;
use crate::actors::Ctx;
use crate::features::{helper, open_stores, presence, relay};
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, Role};
use crate::ledger::{KickRequest, RelayMessage};
use crate::text;

/// Returns the player of this name on this channel. It may be one that keeps its store open or hunts without a client.
pub(super) fn target_called(cx: &Ctx, name: Name) -> Option<PlayerId> {
    cx.player_called(name).or(open_stores::keeper_called(cx, name)).or(helper::hunter_called(cx, name))
}

/// Kicks a player of this channel, unless its role is at least the moderator's. Returns what to tell the moderator.
pub(super) fn kick_if_subordinate(cx: &mut Ctx, target: PlayerId, moderator: Role) -> Result<Text, Text> {
    let name = cx.players[target].name();
    if cx.players[target].role >= moderator {
        return Err(text!("core.not_below_you", name = name));
    }
    logins::kick(cx, target);
    Ok(text!("core.kicked", name = name))
}

/// Decides a kick that a game master has typed on another channel, and tells it what came of that.
pub(super) fn answer_request(cx: &mut Ctx, request: KickRequest) {
    if request.channel.is_some_and(|channel| channel != relay::own_channel(cx)) {
        return;
    }
    let outcome = match target_called(cx, request.name) {
        Some(target) => kick_if_subordinate(cx, target, request.moderator_role),
        None if request.channel.is_none() => return,
        None => Err(text!("core.not_online", name = request.name)),
    };
    let (Ok(text) | Err(text)) = outcome;
    relay::send_to_others(cx, RelayMessage::Tell(request.moderator, text));
}

/// Asks the channel that has the character of this name to kick it. Fails if it is online on none, but even then
/// the others are asked, since only its own channel knows of an offline keeper or hunter.
pub(super) fn ask_other_channel(cx: &mut Ctx, moderator: PlayerId, typed: &str) -> Result<Text, Text> {
    let not_online = || text!("core.not_online", name = typed);
    let name = Name::new(typed).ok_or_else(not_online)?;
    let online = presence::locate_by_name(cx, name).map(|located| located.online);
    let request = KickRequest {
        channel: online.as_ref().map(|target| target.channel),
        name: online.as_ref().map_or(name, |target| target.name),
        moderator: cx.players[moderator].character().id,
        moderator_role: cx.players[moderator].role,
    };
    relay::send_to_others(cx, RelayMessage::Kick(request));
    let target = online.ok_or_else(not_online)?;
    Ok(text!("moderation.kick_passed_on", name = target.name, channel = target.channel.0))
}
