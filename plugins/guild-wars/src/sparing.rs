//! Refusing the blows by which a match would make someone an outlaw.
//!
//! A fighter's client marks the whole other guild as enemies, and strikes them without the key that guards against
//! murder. It goes on so until it hears that the match is over. Without these refusals, a member could make an outlaw of
//! a fighter by standing in the way or by leaving just before it dies, and so could the end of the match itself.

use std::cell::RefCell;
use std::collections::BTreeMap;

use devias_world::guilds::GuildId;
use devias_world::{Attempt, Moment, PlayerId, SessionId, Text, World, text};

use crate::battle::Battle;
use crate::battle_of;

/// A match, as much of it as must be known after it has ended.
#[derive(Clone, Copy)]
pub(crate) struct Quarrel {
    pub session: SessionId,
    pub guilds: [GuildId; 2],
}

/// The match that each player has just left, and when its truce ends.
#[derive(Default)]
pub(crate) struct Truces(RefCell<BTreeMap<PlayerId, (Quarrel, Moment)>>);

/// Begins the truce of players who are leaving a match.
pub(crate) fn begin_truce(world: &World, players: &[PlayerId], quarrel: Quarrel, until: Moment) {
    let Some(Truces(truces)) = world.memory() else { return };
    let mut truces = truces.borrow_mut();
    truces.retain(|_, (_, end)| world.now() < *end);
    truces.extend(players.iter().map(|player| (*player, (quarrel, until))));
}

fn just_left(world: &World, player: PlayerId) -> Option<Quarrel> {
    let (quarrel, until) = *world.memory::<Truces>()?.0.borrow().get(&player)?;
    (world.now() < until).then_some(quarrel)
}

/// Returns whether the player is in one of the match's guilds, or has fought in it until just now.
fn is_involved(world: &World, player: PlayerId, quarrel: Quarrel) -> bool {
    world.guild_of(player).is_some_and(|guild| quarrel.guilds.contains(&guild.id))
        || just_left(world, player).is_some_and(|left| left.session == quarrel.session)
}

/// Refuses a blow that could be murder, from a fighter or one who has just left at anyone involved in that match.
pub(crate) fn spare(world: &World, attempt: &Attempt) -> Result<(), Text> {
    let Attempt::Attack { player, victim } = *attempt else { return Ok(()) };
    let is_spared =
        |quarrel: Quarrel| is_involved(world, victim, quarrel) && world.would_be_murder(player, victim);
    let battle = battle_of(world, player).and_then(|session| world.game::<Battle>(session));
    if battle.map(Battle::quarrel).is_some_and(is_spared) {
        Err(text!("guild-wars.bystander"))
    } else if just_left(world, player).is_some_and(is_spared) {
        Err(text!("guild-wars.truce"))
    } else {
        Ok(())
    }
}
