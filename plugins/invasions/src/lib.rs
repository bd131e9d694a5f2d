//! What comes and goes on the ordinary maps by the clock: timed bosses, invasions and wandering merchants.

mod ground;
mod invasion;
mod progress;
mod rules;
mod sky;
mod wanderers;

use devias_world::{Command, Event, Plugin, PluginError, Registry, text};
use progress::Progress;
use rules::Rules;

/// The plugin's name, by which it is switched off.
pub const NAME: &str = "invasions";
/// The `kind` of its games.
pub const KIND: &str = "invasion";

pub struct Invasions;

impl Plugin for Invasions {
    fn name(&self) -> &'static str {
        NAME
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind(KIND, |record, _, data| Rules::read(record, data))?;
        registry.check(ground::check);
        registry.saved_state::<Progress>()?;
        registry.on_event(|world, event| match *event {
            Event::Started => progress::forget_ended(world),
            Event::Arrived(player) => sky::show_to(world, player, true),
            // A client clears its sky when it travels, but not when it respawns or changes its character.
            Event::Leaving(player) | Event::PlayerDied { player, .. } => sky::show_to(world, player, false),
            _ => {}
        });
        registry.command(Command::new("invasions", text!("invasions.help")), |world, player, _| {
            progress::report(world, player);
            Ok(())
        })?;
        wanderers::register(registry)
    }
}
