//! The battle as a world event: its start, and what follows from its end.

use std::sync::Arc;
use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, SessionEvent};
use devias_world::protocol::Name;
use devias_world::seed::Record;
use devias_world::{AccountId, CharacterId, GameData, SessionId, World};

use crate::round::Round;
use crate::structures::{Condition, Structure, Structures};
use crate::week::Phase;
use crate::{KIND, battle, draw, reign, settings};

/// A character that has taken part in a battle. It may be offline by the end.
#[derive(Debug, Clone)]
pub(crate) struct Fighter {
    pub account: AccountId,
    pub character: CharacterId,
    pub name: Name,
    pub guild: GuildId,
    /// How long it was on the map during the battle.
    pub time: Duration,
    /// The enemies that it has killed.
    pub kills: u32,
}

/// How a battle has ended.
pub(crate) struct Outcome {
    /// The [leader](crate::Side::leader) of the side that defends at the end, or `None` if none does.
    pub holder: Option<GuildId>,
    /// The life that each structure has left. One that is not listed stays as it was.
    pub lives: Vec<(Structure, u32)>,
    pub fighters: Vec<Fighter>,
}

/// The rules of the `[[game]]`, which has no keys of its own.
pub(crate) struct Siege;

impl Siege {
    pub fn read(_: &Record, _: &MiniGameDefinition, _: &GameData) -> Siege {
        Siege
    }
}

impl MiniGameRules for Siege {
    fn start(self: Arc<Siege>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        if begin(world) {
            return battle::start(world, session);
        }
        if settings::is_siege_channel(world) {
            world.end_session(session);
        }
        Box::new(Elsewhere)
    }

    fn is_world_event(&self) -> bool {
        true
    }
}

/// Moves the week to its battle, and returns whether one is fought on this channel.
fn begin(world: &mut World) -> bool {
    if !settings::is_siege_channel(world) {
        return false;
    }
    let mut round = Round::of(world);
    if round.phase == Phase::Battle {
        return true;
    }
    round.sides = draw::sides(world, &round);
    if !round.has_attackers() {
        return false;
    }
    round.phase = Phase::Battle;
    round.save(world);
    battle::castle_changed(world);
    true
}

/// The session of a channel that does not hold the siege. It only makes the battle show as under way there.
struct Elsewhere;

impl MiniGame for Elsewhere {
    fn handle(&mut self, _: &mut World, _: SessionEvent) {}
}

/// Undoes a battle that an admin has called off. The owner, the structures and the registrations stay as they were.
pub(crate) fn call_off(world: &mut World) {
    let round = Round::of(world);
    if round.phase == Phase::Battle {
        Round { phase: Phase::Truce, moved_to: Phase::Truce, sides: Vec::new(), ..round }.save(world);
        battle::castle_changed(world);
    }
}

/// Returns whether this channel has a session of the siege.
pub(crate) fn is_running(world: &World) -> bool {
    world.sessions().any(|(_, session)| session.definition().kind == KIND)
}

/// Returns the next start in the timetable.
pub(crate) fn next_battle(world: &World) -> Option<Timestamp> {
    let calendar = world.calendar();
    // The core may notice a start a moment after the week has, and the week must wait for that.
    let from = calendar.instant().checked_sub(Duration::from_secs(2)).ok()?;
    let games = world.data().mini_games.iter().filter(|game| game.kind == KIND);
    games.filter_map(|game| game.schedule.starts_from(calendar.zone(), from).next()).min()
}

/// Ends the week with the outcome of its battle. It does nothing if no battle is being fought.
pub(crate) fn finish(world: &mut World, outcome: Outcome) {
    let round = Round::of(world);
    if round.phase != Phase::Battle {
        return;
    }
    let mut structures = Structures::of(world);
    for (structure, life) in outcome.lives {
        let standing = Condition { life, ..structures.get(world.data(), structure) };
        structures.set(structure, if life == 0 { Condition::default() } else { standing });
    }
    structures.save(world);
    reign::crown(world, outcome.holder);
    let ended_at = Some(world.calendar().instant());
    Round { number: round.number + 1, phase: Phase::Ended, ended_at, ..Round::default() }.save(world);
    world.confirm_when_saved();
    battle::castle_changed(world);
}
