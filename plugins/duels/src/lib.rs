//! Duels: two players fight for points in a room of the Duel Arena, and others may watch unseen.

mod audience;
mod challenge;
mod fight;
mod rating;
mod room;
mod titus;

use devias_world::protocol::{Duel, DuelRequest, Duellist, NpcWindow, ServerMessage};
use devias_world::{PlayerId, Plugin, PluginError, Ranking, Registry, World, text};

use crate::fight::Fight;

/// The name of this plugin's kind of mini-game. Each game of it is one room.
pub const KIND: &str = "duel";
/// The ranking of characters by their rating.
pub const RANKING: Ranking = Ranking("duels");

/// The plugin for duels.
pub struct Duels;

impl Plugin for Duels {
    fn name(&self) -> &'static str {
        "duels"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        registry.mini_game_kind(KIND, room::Room::read)?;
        registry.check(room::repeated_numbers);
        registry.packet(DuelRequest::CODE, handle_packet)?;
        registry.npc_window(NpcWindow::DuelWatch, |world, player, _| titus::open_window(world, player))?;
        registry.every(titus::REFRESH, titus::refresh_windows);
        registry.saved_state::<rating::Record>()?;
        registry.ranking(RANKING, text!("duels.ranking"))
    }
}

fn handle_packet(world: &mut World, player: PlayerId, packet: &[u8]) {
    match DuelRequest::read(packet) {
        Some(DuelRequest::Challenge(opponent)) => challenge::challenge(world, player, opponent),
        Some(DuelRequest::Answer { accepted, challenger }) => {
            challenge::answer(world, player, challenger, accepted)
        }
        Some(DuelRequest::Watch { room }) => titus::watch(world, player, room),
        Some(DuelRequest::Stop) => stop(world, player),
        Some(DuelRequest::StopWatching) => stop_watching(world, player),
        None => {}
    }
}

/// Returns the duel that the player fights or watches.
fn fight_of(world: &World, player: PlayerId) -> Option<&Fight> {
    world.game(world.player(player)?.session()?)
}

/// Takes a duellist out of its duel. A client that is in none but asks for this is told that it has ended.
fn stop(world: &mut World, player: PlayerId) {
    if fight_of(world, player).is_some_and(|fight| fight.is_duellist(player)) {
        world.send_out(player);
    } else {
        send(world, [player], Duel::Ended(Duellist::default()));
    }
}

fn stop_watching(world: &mut World, player: PlayerId) {
    if let Some(fight) = fight_of(world, player).filter(|fight| !fight.is_duellist(player)) {
        let exit = fight.room.spectators.exit_gate;
        world.teleport_to_gate(player, exit);
    }
}

fn send(world: &mut World, players: impl IntoIterator<Item = PlayerId>, news: Duel) {
    world.send_to_each(players, ServerMessage::Duel(news));
}

/// Returns how clients know a player. Its fields are empty if it has left the world.
fn as_duellist(world: &World, player: PlayerId) -> Duellist {
    world
        .player(player)
        .map(|player| Duellist { id: player.object(), name: player.name() })
        .unwrap_or_default()
}
