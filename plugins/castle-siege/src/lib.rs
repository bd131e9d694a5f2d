//! Castle Siege: guilds register during the week, fight for the castle on its last day, and rule it until the next.
//!
//! One channel holds the siege, and only that one changes the castle. The others read it from the server's state, and
//! add to its treasury.

mod battle;
mod draw;
mod game;
mod reign;
mod round;
mod saved;
mod settings;
mod structures;
mod week;

use std::time::Duration;

use devias_world::{Plugin, PluginError, Ranking, Registry, text};

pub use crate::reign::Reign;
pub use crate::round::{Contender, Round, Side};
pub use crate::structures::{Condition, Structure, StructureKind, Structures};
pub use crate::week::Phase;

/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "castle_siege";
/// The ranking of characters by their points over all sieges.
pub const RANKING: Ranking = Ranking("castle-siege");

/// The plugin for Castle Siege.
pub struct CastleSiege;

impl Plugin for CastleSiege {
    fn name(&self) -> &'static str {
        "castle-siege"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.seed_data(settings::Settings::load);
        registry.mini_game_kind(KIND, game::Siege::read)?;
        registry.every(Duration::from_secs(1), round::follow_week);
        registry.ranking(RANKING, text!("castle-siege.ranking"))?;
        battle::register(registry)
    }
}
