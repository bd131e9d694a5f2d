//! Chaos Castle: a hundred fight each other on a floor that falls away, and the last one wins.

mod battle;
mod castle;
mod entry;
mod floor;

use devias_world::protocol::PacketCode;
use devias_world::{Event, Killer, Plugin, PluginError, Ranking, Registry, text};

use crate::battle::Battle;

/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "chaos_castle";
/// The ranking of characters by their points over all their games.
pub const RANKING: Ranking = Ranking("chaos-castle");

/// The plugin for Chaos Castle.
pub struct ChaosCastle;

impl Plugin for ChaosCastle {
    fn name(&self) -> &'static str {
        "chaos-castle"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind(KIND, castle::Castle::read)?;
        registry.start_command("startcc", KIND)?;
        registry.packet(PacketCode::ASK_ABOUT_CHAOS_CASTLE, |world, player, _| {
            entry::tell_opening(world, player)
        })?;
        registry.packet(PacketCode::ENTER_CHAOS_CASTLE, |world, player, _| entry::enter(world, player))?;
        // A game hears only that the dead player has left, and not who killed it.
        registry.on_event(|world, event| {
            if let Event::PlayerDied {
                killer: Some(Killer::Player(killer)), session: Some(session), ..
            } = *event
            {
                world.change_game(session, |battle: &mut Battle, _| battle.count_player_kill(killer));
            }
        });
        registry.ranking(RANKING, text!("chaos-castle.ranking"))
    }
}
