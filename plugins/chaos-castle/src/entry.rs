//! Getting in. There is no NPC: a player uses the ticket, and the server picks the castle.

use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::protocol::{ChaosCastle, ChaosCastleEntry, ServerMessage};
use devias_world::{PlayerId, Text, World, text};

use crate::KIND;

/// Returns the highest castle whose levels and classes take the player in, or else why the lowest does not.
fn castle_for(world: &World, player: PlayerId) -> Result<Arc<MiniGameDefinition>, Text> {
    let mut castles: Vec<_> = world.data().dungeons().filter(|game| game.kind == KIND).collect();
    castles.sort_by_key(|castle| *castle.entry.levels.start());
    let fitting = castles.iter().rfind(|castle| world.check_character(player, &castle.entry).is_ok());
    let castle = fitting.or(castles.first()).ok_or(text!("core.not_available"))?;
    world.check_character(player, &castle.entry)?;
    Ok(Arc::clone(castle))
}

/// Answers the use of a ticket.
pub(crate) fn tell_opening(world: &mut World, player: PlayerId) {
    let castle = match castle_for(world, player) {
        Ok(castle) => castle,
        Err(reason) => return world.tell(player, reason),
    };
    let Some(wait) = world.opens_in(&castle) else {
        return world.tell(player, EntryRefusal::Closed(None).into());
    };
    let newest = world.sessions().filter(|(_, session)| session.definition().id == castle.id).last();
    let entered = newest.map_or(0, |(_, session)| session.accounts().count());
    let entered = u8::try_from(entered).unwrap_or(u8::MAX);
    world.send(player, ServerMessage::ChaosCastle(ChaosCastle::Opening { wait, entered }));
    if !wait.is_zero() {
        // MuMain garbles the wait in its box: "when 0After 31 minutes you may enter".
        world.tell(player, EntryRefusal::Closed(Some(wait)).into());
    }
}

/// Answers the OK button of the box that [`tell_opening`] shows.
pub(crate) fn enter(world: &mut World, player: PlayerId) {
    let castle = match castle_for(world, player) {
        Ok(castle) => castle,
        Err(reason) => return world.tell(player, reason),
    };
    let verdict = world.check_entry(player, &castle);
    let answer = match verdict {
        Ok(()) => Some(ChaosCastleEntry::Entered),
        Err(EntryRefusal::Closed(_)) => Some(ChaosCastleEntry::NotOpen),
        Err(EntryRefusal::Full) => Some(ChaosCastleEntry::Full),
        Err(EntryRefusal::FeeMissing(_)) => Some(ChaosCastleEntry::FeeMissing),
        Err(EntryRefusal::Outlaw) => Some(ChaosCastleEntry::Outlaw),
        // The client has no true box for the others.
        Err(_) => None,
    };
    if let Some(answer) = answer {
        world.send(player, ServerMessage::ChaosCastle(ChaosCastle::Entry(answer)));
    }
    if let Err(refusal) = verdict.and_then(|()| world.enter_mini_game(player, &castle)) {
        world.tell(player, refusal.into());
    }
}
