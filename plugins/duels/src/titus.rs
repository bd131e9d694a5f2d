//! Gatekeeper Titus, who lists the rooms and lets spectators in.

use std::time::Duration;

use devias_world::protocol::{Duel, DuelRoom, NpcWindow, WatchRefusal};
use devias_world::{Player, PlayerId, Text, World, text};

use crate::{room, send};

/// How often an open window is sent the rooms. The client does not ask for them.
pub(crate) const REFRESH: Duration = Duration::from_secs(5);

fn rooms(world: &World) -> Duel {
    Duel::Rooms(std::array::from_fn(|index| {
        let fight = room::fight_in(world, index as u8)?;
        Some(DuelRoom {
            names: fight.duellists().map(|it| it.name),
            admits_spectators: fight.has_free_seat(),
        })
    }))
}

fn has_window_open(player: &Player) -> bool {
    player.npc_window() == Some(NpcWindow::DuelWatch)
}

pub(crate) fn open_window(world: &mut World, player: PlayerId) {
    world.open_window(player, NpcWindow::DuelWatch, 0);
    let rooms = rooms(world);
    send(world, [player], rooms);
}

pub(crate) fn refresh_windows(world: &mut World) {
    let readers: Vec<_> =
        world.players().filter(|(_, player)| has_window_open(player)).map(|(id, _)| id).collect();
    if !readers.is_empty() {
        let rooms = rooms(world);
        send(world, readers, rooms);
    }
}

/// Lets a player at Titus's window watch a room, or tells it why not.
pub(crate) fn watch(world: &mut World, player: PlayerId, index: u8) {
    if !world.player(player).is_some_and(has_window_open) {
        return world.tell(player, text!("duels.ask_titus"));
    }
    let session = match room::fight_in(world, index).filter(|fight| !fight.is_over()) {
        Some(fight) if fight.has_free_seat() => fight.session,
        Some(_) => return refuse(world, player, WatchRefusal::Full, text!("duels.no_seat")),
        None => return refuse(world, player, WatchRefusal::NoDuel, text!("duels.no_duel_there")),
    };
    let map = world.map_of(world.instance_of(session)).unwrap_or_default();
    let admitted = world
        .check_travel(player, map)
        .and_then(|()| world.add_spectator(session, player).map_err(Text::from));
    if let Err(reason) = admitted {
        world.tell(player, reason);
    }
}

fn refuse(world: &mut World, player: PlayerId, refusal: WatchRefusal, reason: Text) {
    send(world, [player], Duel::WatchRefused(refusal));
    world.tell(player, reason);
}
