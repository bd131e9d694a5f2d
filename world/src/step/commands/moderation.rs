//! Keeping order: muting, kicking, banning, following and hiding.

use std::time::Duration;

use devias_protocol::Name;

use super::{Outcome, for_game_masters};
use crate::actors::Ctx;
use crate::features::chat::{Mute, mute_for};
use crate::features::{outlaws, travel};
use crate::kernel::PlayerId;
use crate::plugins::Argument::{Optional, Word};
use crate::plugins::{Arguments, CommandError, PluginError, Registry};
use crate::step::logins;
use crate::text;

const USUAL_MUTE_MINUTES: u32 = 60;
const LONGEST_MUTE_MINUTES: u32 = 366 * 24 * 60;

/// Registers the commands that keep order, and the saved state of a mute.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.saved_state::<Mute>()?;
    let mut add = for_game_masters(registry);
    add("mute", text!("core.help_mute"), &[Word("NAME"), Optional("MINUTES")], mute)?;
    add("unmute", text!("core.help_unmute"), &[Word("NAME")], unmute)?;
    add("kick", text!("core.help_kick"), &[Word("NAME")], kick)?;
    add("ban", text!("core.help_ban"), &[Word("NAME")], ban)?;
    add("pkclear", text!("core.help_pkclear"), &[Word("NAME")], pardon)?;
    add("trace", text!("core.help_trace"), &[Word("NAME")], trace)?;
    add("hide", text!("core.help_hide"), &[], hide)
}

fn named(cx: &Ctx, arguments: &mut Arguments) -> Result<PlayerId, CommandError> {
    let typed: String = arguments.take()?;
    let found = Name::new(&typed).and_then(|name| cx.player_called(name));
    Ok(found.ok_or(text!("core.not_online", name = typed))?)
}

/// Reads a player's name. Fails if that player is not online, or if its role is not below the caller's.
fn named_subordinate(cx: &Ctx, id: PlayerId, arguments: &mut Arguments) -> Result<PlayerId, CommandError> {
    let other = named(cx, arguments)?;
    if cx.players[other].role >= cx.players[id].role {
        return Err(text!("core.not_below_you", name = cx.players[other].name()).into());
    }
    Ok(other)
}

fn mute(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(cx, id, arguments)?;
    let minutes = arguments.optional_as(1..=LONGEST_MUTE_MINUTES)?.unwrap_or(USUAL_MUTE_MINUTES);
    mute_for(cx, other, minutes)?;
    cx.tell(other, text!("core.you_are_muted", minutes = minutes));
    cx.tell(id, text!("core.muted", name = cx.players[other].name(), minutes = minutes));
    Ok(())
}

fn unmute(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(cx, id, arguments)?;
    mute_for(cx, other, 0)?;
    let news = text!("core.unmuted", name = cx.players[other].name());
    for side in [id, other] {
        cx.tell(side, news.clone());
    }
    Ok(())
}

fn kick(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(cx, id, arguments)?;
    cx.tell(id, text!("core.kicked", name = cx.players[other].name()));
    logins::kick(cx, other);
    Ok(())
}

fn ban(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(cx, id, arguments)?;
    cx.tell(id, text!("core.banned", name = cx.players[other].name()));
    logins::ban(cx, other);
    Ok(())
}

fn pardon(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(cx, arguments)?;
    outlaws::serve_sentence(cx, other, Duration::MAX);
    cx.tell(id, text!("core.pardoned", name = cx.players[other].name()));
    Ok(())
}

fn trace(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(cx, arguments)?;
    let name = cx.players[other].name();
    let body = &cx.players[other].body;
    // An event's instance is built and cleared away around its members alone.
    if cx.instances[body.instance].session.is_some() && body.instance != cx.players[id].instance() {
        return Err(text!("core.in_private_event", name = name).into());
    }
    travel::teleport(cx, id, body.instance, body.tile, body.facing);
    Ok(())
}

fn hide(cx: &mut Ctx, id: PlayerId, _: &mut Arguments) -> Outcome {
    let hidden = !cx.players[id].hidden;
    cx.set_hidden(id, hidden);
    cx.tell(id, if hidden { text!("core.hidden") } else { text!("core.unhidden") });
    Ok(())
}
