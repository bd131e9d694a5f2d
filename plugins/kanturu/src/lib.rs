//! Kanturu: up to fifteen players fight Maya and Nightmare, and their win opens the Tower of Refinement for everyone.

mod assault;
mod field;
mod gateway;
mod rules;
mod status;
mod tower;

use devias_world::protocol::PacketCode;
use devias_world::{Attempt, Event, Plugin, PluginError, Ranking, Registry, text};

use crate::rules::Rules;

/// The plugin's name, and the name of its kind of mini-game.
pub const NAME: &str = "kanturu";
/// The ranking of characters by their points over all their battles.
pub const RANKING: Ranking = Ranking("kanturu");

/// The plugin for Kanturu.
pub struct Kanturu;

impl Plugin for Kanturu {
    fn name(&self) -> &'static str {
        NAME
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind(NAME, |record, _, data| Rules::read(record, data))?;
        registry.check(rules::check);
        registry.saved_state::<tower::Times>()?;
        registry.on_talk(gateway::talk);
        registry.packet(PacketCode::ASK_ABOUT_KANTURU, |world, player, _| gateway::refresh(world, player))?;
        registry.packet(PacketCode::ENTER_KANTURU, |world, player, _| gateway::enter(world, player))?;
        registry.veto(|world, attempt| match *attempt {
            Attempt::Travel { to, .. }
                if Rules::in_force(world).is_some_and(|(_, rules)| rules.map == to) =>
            {
                Err(text!("kanturu.only_by_gateway"))
            }
            _ => Ok(()),
        });
        registry.on_event(|world, event| {
            if matches!(event, Event::Started | Event::Reloaded) {
                let is_open = assault::running(world).is_some_and(|(_, assault)| assault.is_tower_open());
                tower::place_refiner(world, is_open);
            }
        });
        registry.ranking(RANKING, text!("kanturu.ranking"))
    }
}
