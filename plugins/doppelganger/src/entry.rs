//! Lugard's window, and its Enter button.

use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::protocol::{Doppelganger, DoppelgangerEntry, NpcWindow, ServerMessage};
use devias_world::rand::seq::IndexedRandom;
use devias_world::{PlayerId, World};

use crate::KIND;

fn games(world: &World) -> impl Iterator<Item = &Arc<MiniGameDefinition>> {
    world.data().dungeons().filter(|game| game.kind == KIND)
}

/// Opens Lugard's window. It shows the minutes to wait, and any number but 0 disables its button.
pub(crate) fn open_window(world: &mut World, player: PlayerId) {
    let wait = games(world).filter_map(|game| world.opens_in(game)).min();
    let minutes =
        wait.and_then(|wait| u8::try_from(wait.as_millis().div_ceil(60_000)).ok()).unwrap_or(u8::MAX);
    let may_follow_party = world.party_session(player, KIND).is_some();
    world.open_window(player, NpcWindow::LugardDoppelgangerEntry, if may_follow_party { 0 } else { minutes });
}

/// Lets a player in, or tells it why it cannot enter. For the first of a party, one of the games that would admit it is
/// picked at random, and the others follow into that one.
pub(crate) fn enter(world: &mut World, player: PlayerId) {
    let admitting: Vec<_> =
        games(world).filter(|game| world.check_entry(player, game).is_ok()).cloned().collect();
    let drawn = admitting
        .choose(world.rng())
        .or_else(|| games(world).min_by_key(|game| world.opens_in(game)))
        .cloned();
    let verdict = drawn
        .ok_or(EntryRefusal::Closed(None))
        .and_then(|game| world.check_entry(player, &game).map(|()| game));
    let answer = match verdict {
        Ok(_) => DoppelgangerEntry::Entered,
        Err(EntryRefusal::PartyHasBegun) => DoppelgangerEntry::HasBegun,
        Err(EntryRefusal::Outlaw) => DoppelgangerEntry::Outlaw,
        Err(_) => DoppelgangerEntry::Refused,
    };
    world.send(player, ServerMessage::Doppelganger(Doppelganger::Entry(answer)));
    if let Err(refusal) = verdict.and_then(|game| world.enter_mini_game(player, &game)) {
        world.tell(player, refusal.text(world.data()));
    }
}
