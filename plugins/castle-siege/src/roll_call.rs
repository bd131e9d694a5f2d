//! Finding out, on the other channels, whether the siege's channel runs. Without it the week stands still.

use std::cell::Cell;
use std::time::Duration;

use devias_world::{Registry, World};

use crate::settings::FILE;
use crate::{PANEL, seat};

const CALL: &str = "castle-siege/call";
const ANSWER: &str = "castle-siege/answer";
const CALL_EVERY: Duration = Duration::from_secs(5);
/// A message can be lost, and a restart takes a moment.
const MOST_UNANSWERED: u8 = 6;

/// The calls since the last answer.
#[derive(Default)]
struct Unanswered(Cell<u8>);

pub(crate) fn register(registry: &mut Registry) {
    registry.memory::<Unanswered>();
    registry.every(CALL_EVERY, call);
    registry.on_channel_message(CALL, |world, _| {
        if seat::is_siege_channel(world) {
            _ = world.send_to_channels(ANSWER, "");
        }
    });
    registry.on_channel_message(ANSWER, |world, _| set_unanswered(world, 0));
}

fn unanswered(world: &World) -> u8 {
    world.memory::<Unanswered>().map_or(0, |calls| calls.0.get())
}

/// Returns whether the siege's channel has not been heard for some time.
pub(crate) fn is_missing(world: &World) -> bool {
    unanswered(world) >= MOST_UNANSWERED
}

fn call(world: &mut World) {
    if seat::is_siege_channel(world) {
        return set_unanswered(world, 0);
    }
    set_unanswered(world, unanswered(world).saturating_add(1));
    _ = world.send_to_channels(CALL, "");
}

fn set_unanswered(world: &mut World, count: u8) {
    let was_missing = is_missing(world);
    if let Some(calls) = world.memory::<Unanswered>() {
        calls.0.set(count);
    }
    if is_missing(world) == was_missing {
        return;
    }
    world.redraw(PANEL);
    let channel = seat::channel(world).0;
    if was_missing {
        tracing::info!("Castle Siege goes on: channel {channel} answers again");
    } else {
        tracing::warn!(
            "Castle Siege stands still: it is held on channel {channel}, which does not answer; \
             start that channel, or set `channel` in {FILE} and type `/siege takeover` on the new one"
        );
    }
}
