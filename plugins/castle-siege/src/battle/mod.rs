//! The battle for the castle, and the gates and statues on the map.

use devias_world::mini_games::{MiniGame, SessionEvent};
use devias_world::{PluginError, Registry, SessionId, World};

use crate::game::{self, Outcome};

pub(crate) fn register(_registry: &mut Registry) -> Result<(), PluginError> {
    Ok(())
}

/// Begins the battle, or resumes it if [`World::has_resumed`]. It is called only on the siege's channel, and only when
/// [`Round::sides`](crate::Round::sides) has an attacker. The game calls [`game::finish`] when its time is up. If it is
/// called off, it calls [`game::call_off`].
pub(crate) fn start(_world: &mut World, _session: SessionId) -> Box<dyn MiniGame> {
    Box::new(Truce)
}

/// Returns how the battle stood when the server stopped, for a battle whose time has run out since then.
pub(crate) fn saved_outcome(world: &World) -> Outcome {
    Outcome { holder: crate::Reign::of(world).owner, lives: Vec::new(), fighters: Vec::new() }
}

/// Is called on the siege's channel after the phase, the owner, the sides or a structure has changed.
pub(crate) fn castle_changed(_world: &mut World) {}

struct Truce;

impl MiniGame for Truce {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        if event == SessionEvent::Deadline {
            let outcome = saved_outcome(world);
            game::finish(world, outcome);
        } else if event == SessionEvent::CalledOff {
            game::call_off(world);
        }
    }
}
