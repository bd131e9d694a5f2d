//! Getting in: Mirage's window, and the question that a ticket asks.

use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::protocol::{NpcWindow, ServerMessage, Temple, TempleEntry};
use devias_world::{PlayerId, World, text};

use crate::KIND;
use crate::rules::Rules;

fn number_of(game: &MiniGameDefinition) -> Option<u8> {
    game.rules::<Rules>().map(|rules| rules.number)
}

/// Counts the players in the newest game of each temple.
fn head_counts(world: &World) -> ServerMessage {
    let mut counts = [0; 6];
    for (id, session) in world.sessions() {
        if let Some(number) = number_of(session.definition()) {
            counts[usize::from(number) - 1] = u8::try_from(world.members(id).len()).unwrap_or(u8::MAX);
        }
    }
    ServerMessage::Temple(Temple::Waiting(counts))
}

pub(crate) fn open_window(world: &mut World, player: PlayerId) {
    world.open_window(player, NpcWindow::IllusionTemple, 0);
    world.send(player, head_counts(world));
}

/// Tells all who have the window open how many are inside now.
pub(crate) fn update_windows(world: &mut World) {
    let at_window =
        world.players().filter(|(_, player)| player.npc_window() == Some(NpcWindow::IllusionTemple));
    let readers: Vec<_> = at_window.map(|(id, _)| id).collect();
    world.send_to_each(readers, head_counts(world));
}

/// Answers the use of a ticket.
pub(crate) fn tell_opening(world: &mut World, player: PlayerId) {
    let temples = world.data().dungeons().filter(|game| game.kind == KIND);
    match temples.filter_map(|game| world.opens_in(game)).min() {
        Some(wait) => world.send(player, ServerMessage::Temple(Temple::OpensIn(wait))),
        None => world.tell(player, text!("core.not_available")),
    }
}

/// Answers the Enter button. The client chooses the temple by the character's level and class.
pub(crate) fn enter(world: &mut World, player: PlayerId, number: u8) {
    let temples = world.data().dungeons().filter(|game| number_of(game) == Some(number));
    let temple: Option<Arc<MiniGameDefinition>> =
        temples.min_by_key(|game| world.check_entry(player, game).is_err()).cloned();
    let Some(temple) = temple else {
        world.send(player, ServerMessage::Temple(Temple::Entry(TempleEntry::Refused)));
        return world.tell(player, text!("core.not_available"));
    };
    let verdict = world.check_entry(player, &temple);
    let answer = match verdict {
        Ok(()) => TempleEntry::Entered,
        Err(EntryRefusal::LevelTooLow(_) | EntryRefusal::LevelTooHigh(_) | EntryRefusal::MastersOnly) => {
            TempleEntry::WrongLevel
        }
        Err(EntryRefusal::Full) => TempleEntry::Full,
        Err(EntryRefusal::Outlaw) => TempleEntry::Outlaw,
        Err(EntryRefusal::GearForbidden(..)) => TempleEntry::Transformed,
        // The client has no true words for the others.
        Err(_) => TempleEntry::Refused,
    };
    world.send(player, ServerMessage::Temple(Temple::Entry(answer)));
    if let Err(refusal) = verdict.and_then(|()| world.enter_mini_game(player, &temple)) {
        world.tell(player, refusal.into());
    }
}
