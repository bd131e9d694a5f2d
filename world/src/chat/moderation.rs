//! Keeping order: muting, kicking, banning, following and hiding.

use std::time::Duration;

use devias_protocol::Name;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Argument::{Optional, Word};
use super::commands::{Outcome, for_game_masters};
use super::{Arguments, CommandError};
use crate::saving::{Owner, SavedState};
use crate::{PlayerId, PluginError, Registry, Text, World, text};

const USUAL_MUTE_MINUTES: u32 = 60;
const LONGEST_MUTE_MINUTES: u32 = 366 * 24 * 60;

/// Kept for the account, so that neither a new login nor another character ends it.
#[derive(Default, Serialize, Deserialize)]
struct Mute {
    until: Timestamp,
}

impl SavedState for Mute {
    const KEY: &str = "core.mute";
    const IS_DATED: bool = true;
}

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

fn named(world: &World, arguments: &mut Arguments) -> Result<PlayerId, CommandError> {
    let typed: String = arguments.take()?;
    let found = Name::new(&typed).and_then(|name| world.player_called(name));
    Ok(found.ok_or(text!("core.not_online", name = typed))?)
}

fn named_subordinate(
    world: &World,
    id: PlayerId,
    arguments: &mut Arguments,
) -> Result<PlayerId, CommandError> {
    let other = named(world, arguments)?;
    if world.players[other].role >= world.players[id].role {
        return Err(text!("core.not_below_you", name = world.players[other].name()).into());
    }
    Ok(other)
}

fn mute_for(world: &mut World, id: PlayerId, minutes: u32) -> Result<(), Text> {
    let mute = Mute { until: world.calendar.wall() + Duration::from_mins(minutes.into()) };
    let account = Owner::Account(world.players[id].character().account);
    world.save_state(account, &mute).map_err(|_| text!("core.not_now"))?;
    world.confirm_when_saved();
    Ok(())
}

fn mute(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(world, id, arguments)?;
    let minutes = arguments.optional_as(1..=LONGEST_MUTE_MINUTES)?.unwrap_or(USUAL_MUTE_MINUTES);
    mute_for(world, other, minutes)?;
    world.tell(other, text!("core.you_are_muted", minutes = minutes));
    world.tell(id, text!("core.muted", name = world.players[other].name(), minutes = minutes));
    Ok(())
}

fn unmute(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(world, id, arguments)?;
    mute_for(world, other, 0)?;
    let news = text!("core.unmuted", name = world.players[other].name());
    [id, other].into_iter().for_each(|side| world.tell(side, news.clone()));
    Ok(())
}

fn kick(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(world, id, arguments)?;
    world.tell(id, text!("core.kicked", name = world.players[other].name()));
    world.kick(other);
    Ok(())
}

fn ban(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named_subordinate(world, id, arguments)?;
    world.tell(id, text!("core.banned", name = world.players[other].name()));
    world.ban(other);
    Ok(())
}

fn pardon(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(world, arguments)?;
    world.serve_sentence(other, Duration::MAX);
    world.tell(id, text!("core.pardoned", name = world.players[other].name()));
    Ok(())
}

fn trace(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let other = named(world, arguments)?;
    let (name, body) = (world.players[other].name(), &world.players[other].body);
    // An event's instance is built and cleared away around its members alone.
    if world.instances[body.instance].session.is_some() && body.instance != world.players[id].instance() {
        return Err(text!("core.in_private_event", name = name).into());
    }
    world.teleport(id, body.instance, body.tile, body.facing);
    Ok(())
}

fn hide(world: &mut World, id: PlayerId, _: &mut Arguments) -> Outcome {
    let hidden = !world.players[id].hidden;
    world.set_hidden(id, hidden);
    world.tell(id, if hidden { text!("core.hidden") } else { text!("core.unhidden") });
    Ok(())
}

impl World {
    pub(super) fn check_not_muted(&self, id: PlayerId) -> Result<(), Text> {
        let mute: Mute = self.state(Owner::Account(self.players[id].character().account)).unwrap_or_default();
        match mute.until.duration_since(self.calendar.wall()) {
            left if left.is_positive() => {
                Err(text!("core.you_are_muted", minutes = left.unsigned_abs().as_millis().div_ceil(60_000)))
            }
            _ => Ok(()),
        }
    }
}
