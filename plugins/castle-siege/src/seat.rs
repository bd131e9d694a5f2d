//! Which channel holds the siege.
//!
//! Each process has its own data, so `channel` alone cannot decide: two could each name themselves, and both pay out the
//! treasury. The channel that holds the siege therefore saves its number, and no other acts until that is given up.

use std::cell::Cell;

use devias_world::{ChannelId, Text, World, text};

use crate::settings::{FILE, Settings};
use crate::{battle, roll_call, saved};

const NAME: &str = "channel";

/// Whether the log has been told that this channel's data is at odds with the saved channel.
#[derive(Default)]
pub(crate) struct Warned(Cell<bool>);

fn saved_channel(world: &World) -> Option<ChannelId> {
    saved::load::<Option<u8>>(world, NAME).map(ChannelId)
}

fn save_channel(world: &mut World, channel: Option<ChannelId>) {
    let key = saved::key(world, NAME);
    if let Err(error) = world.set_server_value(&key, channel.map(|channel| channel.0.to_string())) {
        tracing::error!("the siege's channel cannot be saved: {error}");
    }
    battle::castle_changed(world);
}

fn is_named(world: &World) -> bool {
    world.channel() == Settings::of(world.data()).channel
}

/// Returns the channel that holds the siege, or that will as soon as it runs.
pub(crate) fn channel(world: &World) -> ChannelId {
    saved_channel(world).unwrap_or(Settings::of(world.data()).channel)
}

/// Returns whether this is the channel that holds the siege.
pub(crate) fn is_siege_channel(world: &World) -> bool {
    is_named(world) && channel(world) == world.channel()
}

/// Returns whether this channel's data names it, although another holds the siege.
fn is_rival(world: &World) -> bool {
    is_named(world) && channel(world) != world.channel()
}

/// Fails, with the channel to go to, unless this one may change the castle.
pub(crate) fn check_siege_channel(world: &World) -> Result<(), Text> {
    if is_siege_channel(world) {
        Ok(())
    } else {
        Err(text!("castle-siege.other_channel", channel = channel(world).0))
    }
}

/// Takes the siege if the data gives it to this channel and no other has it, and gives it up if the data no longer does.
pub(crate) fn review(world: &mut World) {
    let own = world.channel();
    match saved_channel(world) {
        None if is_named(world) => save_channel(world, Some(own)),
        Some(holder) if holder == own && !is_named(world) => save_channel(world, None),
        _ => {}
    }
    let is_rival = is_rival(world);
    if world.memory::<Warned>().is_some_and(|warned| !warned.0.replace(is_rival)) && is_rival {
        let holder = channel(world).0;
        tracing::error!(
            "Castle Siege is not held here: `channel` in {FILE} names this channel, but channel {holder} holds it; \
             give all channels the same `channel`, or type `/siege takeover` here if channel {holder} is gone for good"
        );
    }
}

/// Takes the siege from a channel that no longer runs, and so cannot give it up.
pub(crate) fn take_over(world: &mut World) -> Result<(), Text> {
    if !is_named(world) {
        return Err(text!("castle-siege.takeover_not_named", file = Text::plain(FILE)));
    }
    if is_rival(world) && !roll_call::is_missing(world) {
        return Err(text!("castle-siege.takeover_too_soon", channel = channel(world).0));
    }
    let own = world.channel();
    save_channel(world, Some(own));
    Ok(())
}
