//! The session of all who are in a hunt's village. Their cards belong to their accounts, and outlast it.

use std::sync::Arc;

use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, SessionEvent};
use devias_world::protocol::{MapId, Zen};
use devias_world::{PlayerId, SessionId, Text, World, text};

use crate::card::{Guest, open_hunt};
use crate::hunt::Hunt;

impl MiniGameRules for Hunt {
    fn start(self: Arc<Self>, _: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Visit(session))
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(self.master.map)
    }

    fn leads_to(&self) -> Vec<MapId> {
        vec![self.master.map]
    }
}

struct Visit(SessionId);

impl MiniGame for Visit {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        let Visit(session) = *self;
        let players = match event {
            SessionEvent::Joined(player) => {
                // A ticket or a fee buys the visit itself, so it does not come back if the hunt is cut short.
                world.settle_stakes(session);
                vec![player]
            }
            SessionEvent::Second => world.members(session),
            _ => return,
        };
        let data = world.data().clone();
        let running = world.session(session).map(|session| &session.definition().id);
        if !open_hunt(world, &data).is_ok_and(|(open, _)| Some(&open.id) == running) {
            return world.end_session(session);
        }
        for player in players {
            let is_there = world.player(player).map(|player| player.instance()) == world.venue_of(session);
            if is_there && let Ok(mut guest) = Guest::of_player(world, &data, player) {
                _ = guest.look_around(world, player);
            }
        }
    }
}

fn is_visiting(world: &World, player: PlayerId, definition: &MiniGameDefinition) -> bool {
    let session = world.player(player).and_then(|player| world.session(player.session()?));
    session.is_some_and(|session| session.definition().id == definition.id)
}

/// Takes the player to the village, after admitting it if need be.
pub(crate) fn go(world: &mut World, player: PlayerId) -> Result<(), Text> {
    let data = world.data().clone();
    let Guest { definition, hunt, account, .. } = Guest::of_player(world, &data, player)?;
    let entered = if is_visiting(world, player, definition) {
        None
    } else {
        Some(world.enter_mini_game(player, definition)?)
    };
    if let Err(reason) = world.travel(player, hunt.master.map, hunt.arrival) {
        if let Some(session) = entered {
            world.withdraw(session, account);
        }
        return Err(reason);
    }
    world.tell_at_length(player, &hunt.story);
    world.tell(player, text!("santa.welcome", tile = hunt.master.tile));
    Ok(())
}

/// Admits a player who is in the village without having asked to go there. Nobody is charged unasked.
pub(crate) fn welcome(
    world: &mut World,
    player: PlayerId,
    definition: &Arc<MiniGameDefinition>,
) -> Result<(), Text> {
    if is_visiting(world, player, definition) {
        return Ok(());
    }
    if definition.entry.ticket.is_some() || definition.entry.fee > Zen(0) {
        return Err(text!("santa.go_first"));
    }
    world.enter_mini_game(player, definition)?;
    Ok(())
}

/// Welcomes those who have logged in at the village, or were there when the hunt opened.
pub(crate) fn welcome_all(world: &mut World) {
    let data = world.data().clone();
    let Ok((definition, hunt)) = open_hunt(world, &data) else { return };
    let Some(village) = world.standing_instance(hunt.master.map) else { return };
    for player in world.players_in(village) {
        _ = welcome(world, player, definition);
    }
}
