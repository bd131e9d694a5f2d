//! Castle Siege: guilds register during the week, fight for the castle on its last day, and rule it until the next.
//!
//! One channel holds the siege, and only that one changes the castle. The others read it from the server's state, and
//! add to its treasury.

mod battle;
mod commands;
mod draw;
mod game;
mod guardsman;
mod panel;
mod reign;
mod requests;
mod rewards;
mod roll_call;
mod round;
mod saved;
mod seat;
mod senior;
mod settings;
mod structures;
mod treasury;
mod trials;
mod watch;
mod week;

use devias_world::{Plugin, PluginError, Ranking, Registry, text};

pub use crate::panel::PANEL;
pub use crate::reign::Reign;
pub use crate::round::{Contender, Round, Side};
pub use crate::structures::{Condition, Structure, StructureKind, Structures};
pub use crate::treasury::treasury;
pub use crate::week::Phase;

/// The plugin's name, which is also the source of its taxes.
pub const NAME: &str = "castle-siege";
/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "castle_siege";
/// The ranking of characters by their points over all sieges.
pub const RANKING: Ranking = Ranking("castle-siege");

/// The plugin for Castle Siege.
pub struct CastleSiege;

impl Plugin for CastleSiege {
    fn name(&self) -> &'static str {
        NAME
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.seed_data(settings::Settings::load);
        registry.mini_game_kind(KIND, game::Siege::read)?;
        registry.check(week::check);
        watch::register(registry);
        roll_call::register(registry);
        requests::register(registry)?;
        trials::register(registry);
        commands::register(registry)?;
        registry.ranking(RANKING, text!("castle-siege.ranking"))?;
        battle::register(registry)
    }
}
