//! What the last battle has left behind. All channels share it, and a victory on any of them counts for all.

use std::time::Duration;

use devias_world::jiff::{SignedDuration, Timestamp};
use devias_world::{Text, World, text};

use crate::fortress::Fortress;

/// The clocks of two channels may differ by this much. A time that is further ahead was saved under a wrong clock.
const DRIFT: SignedDuration = SignedDuration::from_mins(10);

/// How a battle has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Victory,
    Defeat,
}

/// Returns the key of the server's state under which the time of the last such outcome is kept.
fn key(world: &World, outcome: Outcome) -> String {
    let name = if outcome == Outcome::Victory { "won" } else { "lost" };
    // A rehearsal must neither occupy the real fortress nor weaken the real monsters.
    let prefix = if world.calendar().is_rehearsal() { "rehearsal/" } else { "" };
    format!("crywolf/{prefix}{name}")
}

fn last(world: &World, outcome: Outcome) -> Option<Timestamp> {
    let time = Timestamp::from_second(world.server_value(&key(world, outcome))?.parse().ok()?).ok()?;
    (time.duration_since(world.calendar().instant()) <= DRIFT).then_some(time)
}

/// Saves the outcome of a battle whose notice went out at `began`.
///
/// A victory is saved with the time of its end, and a defeat with that of its beginning. The later time counts, so a
/// victory beats every defeat in the same hour, whichever channel finishes first.
pub(crate) fn record(world: &mut World, outcome: Outcome, began: Timestamp) {
    let time = if outcome == Outcome::Victory { world.calendar().instant() } else { began };
    if let Err(error) = world.set_server_value(&key(world, outcome), Some(time.as_second().to_string())) {
        tracing::error!("The outcome of Crywolf was not saved: {error}");
    }
}

/// Returns the outcome whose effects are in force, and how long they will still last.
pub(crate) fn in_force(world: &World) -> Option<(Outcome, Duration)> {
    let fortress = Fortress::of(world);
    let won = last(world, Outcome::Victory);
    let lost = last(world, Outcome::Defeat);
    let (outcome, since, lasts) = if lost > won {
        (Outcome::Defeat, lost?, fortress.occupation_lasts)
    } else {
        (Outcome::Victory, won?, fortress.victory.lasts)
    };
    let passed = Duration::try_from(world.calendar().instant().duration_since(since)).unwrap_or_default();
    lasts.checked_sub(passed).filter(|left| !left.is_zero()).map(|left| (outcome, left))
}

/// Describes the effects that are in force, if there are any.
pub(crate) fn report(world: &World) -> Option<Text> {
    let victory = &Fortress::of(world).victory;
    Some(match in_force(world)? {
        (Outcome::Defeat, left) => text!("crywolf.occupied", time = left),
        (Outcome::Victory, left) => {
            let life = (100.0 * victory.monster_life.value()).round() as u32;
            let bonus = (100.0 * victory.mix_bonus.value()).round() as u32;
            text!("crywolf.blessed", time = left, life = life, bonus = bonus)
        }
    })
}
