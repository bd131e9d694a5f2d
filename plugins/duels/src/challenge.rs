//! From a challenge to the start of its duel.

use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::protocol::{Duel, DuelStart, Duellist, Name, ObjectId, Zen};
use devias_world::{PlayerId, Text, World, text};

use crate::room::{self, Room};
use crate::{KIND, as_duellist, send};

/// Why two players cannot duel.
#[derive(Clone)]
enum Obstacle {
    NoRoom,
    Apart,
    Entry(PlayerId, EntryRefusal),
    /// Any other reason that lies with one of them, in words for that player.
    Other(PlayerId, Text),
}

impl Obstacle {
    fn result(&self) -> DuelStart {
        match self {
            Obstacle::NoRoom => DuelStart::NoRoom,
            Obstacle::Entry(_, EntryRefusal::LevelTooLow(30)) => DuelStart::BelowLevel30,
            Obstacle::Entry(_, EntryRefusal::FeeMissing(_)) => DuelStart::TooLittleZen,
            _ => DuelStart::Failed,
        }
    }

    fn words_for(self, reader: PlayerId, other: Duellist) -> Text {
        let name = other.name;
        match self {
            Obstacle::NoRoom => text!("duels.no_room"),
            Obstacle::Apart => text!("duels.apart"),
            Obstacle::Entry(player, refusal) if player == reader => refusal.into(),
            Obstacle::Other(player, words) if player == reader => words,
            Obstacle::Entry(_, EntryRefusal::LevelTooLow(level)) => {
                text!("duels.opponent_too_low", name = name, level = level)
            }
            Obstacle::Entry(_, EntryRefusal::FeeMissing(zen)) => {
                text!("duels.opponent_too_poor", name = name, zen = zen)
            }
            Obstacle::Entry(..) | Obstacle::Other(..) => text!("duels.opponent_cannot", name = name),
        }
    }

    fn tell(self, world: &mut World, reader: PlayerId, other: Duellist) {
        send(world, [reader], Duel::Start(self.result(), other));
        world.tell(reader, self.words_for(reader, other));
    }
}

fn check_duellist(world: &World, player: PlayerId, game: &MiniGameDefinition) -> Result<(), Obstacle> {
    world.check_contestant(player, game).map_err(|refusal| Obstacle::Entry(player, refusal))?;
    // A duel must not be a way out of a fight.
    if world.is_in_self_defence(player) {
        return Err(Obstacle::Other(player, text!("duels.in_self_defence")));
    }
    let may_travel = game.venue.as_ref().map_or(Ok(()), |venue| world.check_travel(player, venue.map));
    may_travel.map_err(|words| Obstacle::Other(player, words))
}

/// Returns the first free room that admits both. Otherwise the error is what the first room that is open has against them.
fn find_room(world: &World, pair: [PlayerId; 2]) -> Result<Arc<MiniGameDefinition>, Obstacle> {
    let [first, second] = pair.map(|id| world.player(id).map(|player| player.instance()));
    if first != second {
        return Err(Obstacle::Apart);
    }
    let mut objection = None;
    let mut closure = None;
    for game in &world.data().mini_games {
        let Some(room) = game.rules::<Room>() else { continue };
        match pair.iter().try_for_each(|player| check_duellist(world, *player, game)) {
            Ok(()) if room::fight_in(world, room.index).is_none() => return Ok(game.clone()),
            // They could duel here later, which says more than what other rooms have against them.
            Ok(()) => objection = Some(Obstacle::NoRoom),
            Err(closed @ Obstacle::Entry(_, EntryRefusal::Closed(_))) => closure = closure.or(Some(closed)),
            Err(obstacle) => objection = objection.or(Some(obstacle)),
        }
    }
    Err(objection.or(closure).unwrap_or(Obstacle::NoRoom))
}

/// Passes a challenge on to its opponent, or tells the challenger why not.
pub(crate) fn challenge(world: &mut World, challenger: PlayerId, target: ObjectId) {
    // In a crowd, sight is not always mutual. MuMain crashes on a challenge from someone whom it does not see.
    let sees_challenger =
        |other: &PlayerId| world.player_seen_by(*other, as_duellist(world, challenger).id).is_some();
    let Some(opponent) = world.player_seen_by(challenger, target).filter(sees_challenger) else {
        return Obstacle::Apart.tell(world, challenger, Duellist::default());
    };
    if let Err(obstacle) = ask(world, challenger, opponent) {
        let asked = as_duellist(world, opponent);
        obstacle.tell(world, challenger, asked);
    }
}

fn ask(world: &mut World, challenger: PlayerId, opponent: PlayerId) -> Result<(), Obstacle> {
    let game = find_room(world, [challenger, opponent])?;
    let time = game.rules::<Room>().ok_or(Obstacle::NoRoom)?.times.answer;
    let asker = as_duellist(world, challenger);
    let asked = as_duellist(world, opponent);
    let on_timeout = move |world: &mut World| {
        send(world, [challenger], Duel::Start(DuelStart::Declined, asked));
        world.tell(challenger, text!("duels.no_answer", name = asked.name));
    };
    world
        .challenge(KIND, (challenger, opponent), time, on_timeout)
        .map_err(|words| Obstacle::Other(challenger, words))?;
    send(world, [opponent], Duel::Challenged(asker));
    // The client's box does not name the price of saying yes.
    if game.entry.fee > Zen(0) {
        world.tell(opponent, text!("duels.fee", zen = game.entry.fee));
    }
    world.tell(challenger, text!("duels.challenged", name = asked.name));
    Ok(())
}

/// Handles the answer to a challenge. Everything is checked again, since much can change while the box is open.
pub(crate) fn answer(world: &mut World, opponent: PlayerId, named: Name, accepted: bool) {
    let Some(challenger) = world.take_challenge(KIND, opponent) else {
        if accepted {
            world.tell(opponent, text!("core.proposal_is_over"));
        }
        return;
    };
    let asker = as_duellist(world, challenger);
    let asked = as_duellist(world, opponent);
    // A box outlasts its challenge, and MuMain drops the next one while it is open. A yes is then meant for somebody else.
    let is_for_another = named != asker.name;
    if accepted && is_for_another {
        world.tell(opponent, text!("core.proposal_is_over"));
    }
    if !accepted || is_for_another {
        return send(world, [challenger], Duel::Start(DuelStart::Declined, asked));
    }
    let opened = find_room(world, [challenger, opponent]).and_then(|game| {
        let session = world.open_contest(&game, &[&[challenger], &[opponent]]);
        session.map_err(|refusal| Obstacle::Entry(challenger, refusal))
    });
    if let Err(obstacle) = opened {
        obstacle.clone().tell(world, challenger, asked);
        obstacle.tell(world, opponent, asker);
    }
}
