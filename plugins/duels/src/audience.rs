//! The spectators of one duel, and what their clients show.

use devias_world::protocol::{Duel, GateId, Name, ServerMessage};
use devias_world::{PlayerId, World};

use crate::{as_duellist, send};

/// The spectators, in the order in which they came.
#[derive(Default)]
pub(crate) struct Audience(Vec<(PlayerId, Name)>);

impl Audience {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerId> {
        self.0.iter().map(|(player, _)| *player)
    }

    pub fn add(&mut self, world: &mut World, player: PlayerId) {
        let name = as_duellist(world, player).name;
        send(world, self.players(), Duel::SpectatorCame(name));
        self.0.push((player, name));
    }

    /// Sends the duel's state and the list of spectators to one whose client has loaded the room.
    pub fn show_duel_to(&self, world: &mut World, player: PlayerId, state: [Duel; 3]) {
        let list = Duel::Spectators(self.0.iter().map(|(_, name)| *name).collect());
        for news in state.into_iter().chain([list]) {
            send(world, [player], news);
        }
        show_frame(world, player, true);
    }

    /// Forgets a spectator who has left the session.
    pub fn remove(&mut self, world: &mut World, player: PlayerId) {
        if let Some(place) = self.0.iter().position(|(other, _)| *other == player) {
            let (_, name) = self.0.remove(place);
            show_frame(world, player, false);
            send(world, self.players(), Duel::SpectatorLeft(name));
        }
    }

    /// Takes all spectators to the gate.
    pub fn send_home(&mut self, world: &mut World, gate: GateId) {
        for (player, _) in self.0.drain(..) {
            show_frame(world, player, false);
            world.teleport_to_gate(player, gate);
        }
    }
}

/// Switches a client between the spectators' frame and its usual controls.
fn show_frame(world: &mut World, player: PlayerId, on: bool) {
    let id = as_duellist(world, player).id;
    world.send(player, ServerMessage::Buff { id, buff: Duel::WATCHING, on });
}
