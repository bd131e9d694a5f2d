//! Blood Castle: cross the bridge, break the gate and the statue, and bring the Archangel his weapon.

mod castle;
mod siege;
mod weapon;

use devias_world::protocol::Tournament;
use devias_world::{Event, Plugin, PluginError, Ranking, Registry, text};
pub use weapon::is_castle_weapon;

/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "blood_castle";
/// The ranking of characters by their points over all their games.
pub const RANKING: Ranking = Ranking("blood-castle");

/// The plugin for Blood Castle.
pub struct BloodCastle;

impl Plugin for BloodCastle {
    fn name(&self) -> &'static str {
        "blood-castle"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind(KIND, castle::Castle::read)?;
        registry.tournament(Tournament::BloodCastle, KIND)?;
        registry.start_command("startbc", KIND)?;
        registry.on_event(|world, event| {
            if let Event::ItemsGained(player) = *event {
                weapon::confiscate_outside(world, player);
            }
        });
        registry.ranking(RANKING, text!("blood-castle.ranking"))
    }
}
