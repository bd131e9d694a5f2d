//! Crywolf: elves shield a statue from their altars, while everyone on the map holds off Balgass's army.

mod aftermath;
mod altars;
mod army;
mod battle;
mod fortress;
mod front;
mod progress;
mod rules;
mod scores;

use std::time::Duration;

use devias_world::protocol::{Crywolf as News, MapId, ServerMessage};
use devias_world::{
    Attempt, Command, Event, PlayerId, Plugin, PluginError, Ranking, Registry, Talk, World, text,
};

use crate::battle::Battle;
use crate::fortress::Fortress;

/// The plugin's name, which is also the `kind` of its games.
pub const NAME: &str = "crywolf";
/// The ranking of characters by their scores over all their battles.
pub const RANKING: Ranking = Ranking("crywolf");
/// Clients show the event on this map alone.
pub const MAP: MapId = MapId(34);

/// The plugin for Crywolf.
pub struct Crywolf;

impl Plugin for Crywolf {
    fn name(&self) -> &'static str {
        NAME
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let fortress = registry.seed_data(Fortress::load);
        registry.mini_game_kind(NAME, move |record, game, data| {
            rules::Rules::read(record, game, data.plugin(fortress))
        })?;
        registry.check(move |data| data.plugin(fortress).check(data));
        registry.saved_state::<progress::Progress>()?;
        registry.memory::<front::Front>();
        registry.on_event(|world, event| match *event {
            Event::Started | Event::ServerStateChanged => front::update(world),
            Event::Reloaded => front::follow_reload(world),
            // A client does not ask after a respawn, or after a warp within the map.
            Event::Arrived(player) => front::show_to(world, player),
            _ => {}
        });
        // An elf at an altar cannot strike back, so one player could lose the battle for all.
        registry.veto(|world, attempt| match *attempt {
            Attempt::Attack { victim, .. } if front::is_at_war(world, victim) => {
                Err(text!("core.no_pvp_here"))
            }
            _ => Ok(()),
        });
        // The effects of a battle run out by the calendar.
        registry.every(Duration::from_secs(10), front::update);
        registry.packet(News::ASK_STATE, |world, player, _| front::show_to(world, player))?;
        registry.packet(News::ASK_MIX_BONUS, |world, player, _| tell_mix_bonus(world, player))?;
        registry.packet(News::ASK_CONTRACT, |world, player, packet| {
            if let Some((session, altar)) = front::session(world).zip(News::altar_in(packet)) {
                world.change_game(session, |battle: &mut Battle, world| {
                    battle.ask_for_contract(world, player, altar)
                });
            }
        })?;
        // A client asks for a contract only if its character is an elf. Any other talks to the altar.
        registry.on_talk(|world, player, npc| {
            if !altars::KINDS.contains(&npc.kind) {
                return Talk::Ignored;
            }
            let level = Fortress::of(world).altars.min_level;
            world.tell(player, text!("crywolf.only_elves", level = level));
            Talk::Replaced
        });
        registry.command(Command::new("crywolf", text!("crywolf.help")), |world, player, _| {
            report(world, player);
            Ok(())
        })?;
        registry.ranking(RANKING, text!("crywolf.ranking"))
    }
}

fn tell_mix_bonus(world: &mut World, player: PlayerId) {
    let recipes = Fortress::of(world).victory.recipes.iter();
    let bonus = recipes.map(|recipe| (100.0 * world.mix_bonus(*recipe).value()).round() as u8).min();
    // The client has set its figure to 0 before asking.
    if let Some(percent @ 1..) = bonus {
        world.send(player, ServerMessage::Crywolf(News::MixBonus(percent)));
    }
}

/// Answers `/crywolf`.
fn report(world: &mut World, player: PlayerId) {
    let battle = front::session(world).and_then(|session| world.game::<Battle>(session));
    let mut lines = battle.map(|battle| battle.report(world, player)).unwrap_or_default();
    lines.extend(aftermath::report(world));
    if lines.is_empty() {
        lines.push(text!("crywolf.at_peace"));
    }
    for line in lines {
        world.tell_at_length(player, &line);
    }
}
