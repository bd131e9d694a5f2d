//! Illusion Temple: two teams fight over a relic, and score by carrying it to their storage.

mod battle;
mod fighter;
mod mirage;
mod relic;
mod rules;
mod skills;

use devias_world::protocol::{NpcWindow, TempleRequest};
use devias_world::{PlayerId, Plugin, PluginError, Ranking, Registry, World, text};

use crate::battle::Battle;

/// The name of this plugin's kind of mini-game.
pub const KIND: &str = "illusion_temple";
/// The ranking of characters by their points over all their games.
pub const RANKING: Ranking = Ranking("illusion-temple");

/// The plugin for Illusion Temple.
pub struct IllusionTemple;

impl Plugin for IllusionTemple {
    fn name(&self) -> &'static str {
        "illusion-temple"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind(KIND, rules::Rules::read)?;
        registry.start_command("startit", KIND)?;
        registry
            .npc_window(NpcWindow::IllusionTemple, |world, player, _| mirage::open_window(world, player))?;
        for code in TempleRequest::CODES {
            registry.packet(code, answer)?;
        }
        registry.ranking(RANKING, text!("illusion-temple.ranking"))
    }
}

fn answer(world: &mut World, player: PlayerId, packet: &[u8]) {
    let session = world.player(player).and_then(|player| player.session());
    match TempleRequest::read(packet) {
        Some(TempleRequest::AskWhen) => mirage::tell_opening(world, player),
        Some(TempleRequest::Enter { temple }) => mirage::enter(world, player, temple),
        Some(TempleRequest::Skill { skill, target }) => {
            let outcome = session.zip(skill).and_then(|(session, skill)| {
                world.change_game(session, |battle: &mut Battle, world| {
                    battle.cast(world, player, skill, target)
                })
            });
            if let Err(reason) = outcome.unwrap_or_else(|| Err(Some(text!("core.not_now")))) {
                skills::refuse(world, player, reason);
            }
        }
        // The prize was paid with the result, so this only fetches it from the ground.
        Some(TempleRequest::ClaimPrize) if session.is_some_and(|id| world.game::<Battle>(id).is_some()) => {
            world.collect_reserved(player)
        }
        _ => {}
    }
}
