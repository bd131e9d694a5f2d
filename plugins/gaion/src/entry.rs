//! Jerint's Enter button, and `/gaion enter`.

use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::protocol::{FortressEntry, ServerMessage};
use devias_world::{PlayerId, Text, World, text};

use crate::KIND;

/// Returns all mini-games that are fortresses.
pub(crate) fn fortresses(world: &World) -> impl Iterator<Item = &Arc<MiniGameDefinition>> {
    world.data().mini_games.iter().filter(|game| game.kind == KIND)
}

/// Returns the fortresses that are open now.
pub(crate) fn open_today(world: &World) -> impl Iterator<Item = &Arc<MiniGameDefinition>> {
    fortresses(world).filter(|game| world.is_open(game))
}

/// Returns the name of today's weekday.
pub(crate) fn weekday(world: &World) -> Text {
    world.calendar().today().weekday().into()
}

/// Lets a player into today's fortress, or tells it why it cannot enter.
pub(crate) fn enter(world: &mut World, player: PlayerId) {
    // If several fortresses are open, the player's ticket chooses. If none is open, the one that opens next is asked:
    // it refuses, or lets a latecomer join its party.
    let chosen = open_today(world).min_by_key(|game| !world.has_ticket(player, &game.entry));
    let chosen = chosen.or_else(|| fortresses(world).min_by_key(|game| world.opens_in(game))).cloned();
    let Some(game) = chosen else { return world.tell(player, EntryRefusal::Closed(None).text(world.data())) };
    let Err(refusal) = world.enter_mini_game(player, &game) else { return };
    let message_box = match refusal {
        // Each click sends a request, so a player who is already inside gets no refusal.
        EntryRefusal::AlreadyPlaying if is_in_fortress(world, player) => return,
        EntryRefusal::Closed(wait) => wait.map(FortressEntry::OpensIn),
        EntryRefusal::TicketMissing(..) => Some(FortressEntry::TicketMissing),
        EntryRefusal::Full => Some(FortressEntry::Full),
        EntryRefusal::PartyHasBegun => Some(FortressEntry::ZoneInProgress),
        EntryRefusal::PartyNeeded(_) => Some(FortressEntry::PartyNeeded),
        _ => None,
    };
    world.tell(player, reason(world, player, &game, refusal));
    if let Some(entry) = message_box {
        world.send(player, ServerMessage::FortressEntry(entry));
    }
}

fn is_in_fortress(world: &World, player: PlayerId) -> bool {
    let session = world.player(player).and_then(|player| world.session(player.session()?));
    session.is_some_and(|session| session.definition().kind == KIND)
}

fn reason(world: &World, player: PlayerId, game: &MiniGameDefinition, refusal: EntryRefusal) -> Text {
    let data = world.data();
    let held = fortresses(world)
        .filter_map(|game| game.entry.ticket)
        .find(|ticket| world.count_items(player, *ticket) > 0);
    match (refusal, held) {
        (EntryRefusal::TicketMissing(ticket, _), Some(held)) if game.entry.ticket == Some(ticket) => {
            text!("gaion.wrong_day", held = held, day = weekday(world), ticket = ticket)
        }
        (EntryRefusal::NotBesideNpc, _) => {
            let or = Text::join([" ".into(), text!("gaion.or"), " ".into()], "");
            text!("gaion.go_to_npc", npcs = Text::join(&game.entry.npcs, or))
        }
        _ => refusal.text(data),
    }
}
