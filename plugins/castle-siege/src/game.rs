//! The battle as a world event: its start, and what follows from its end.

use std::sync::Arc;
use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, SessionEvent};
use devias_world::protocol::{MapId, Name};
use devias_world::seed::Record;
use devias_world::{AccountId, CharacterId, GameData, Role, SessionId, Text, World, text};

use crate::round::{self, Round};
use crate::structures::{Condition, Structure, Structures};
use crate::week::Phase;
use crate::{KIND, Reign, battle, draw, panel, reign, rewards, seat, settings};

/// No event lasts longer.
pub(crate) const LONGEST: Duration = Duration::from_hours(24);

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
pub(crate) struct Siege {
    map: MapId,
}

impl Siege {
    pub fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Siege {
        record.require(
            game.schedule.is_timed(),
            "starts",
            "a siege without a start would never end",
            "give it a time, such as [\"20:00\"]",
        );
        Siege { map: settings::Settings::of(data).map }
    }
}

impl MiniGameRules for Siege {
    fn start(self: Arc<Siege>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        let concerns_players = Reign::of(world).owner.is_some() || Round::of(world).has_contenders();
        if battle::is_practice(world) || begin(world) {
            return battle::start(world, session);
        }
        if seat::is_siege_channel(world) {
            // A game master may have started it, and must learn why nothing happens.
            let told = world.players().filter(|(_, it)| concerns_players || it.role() >= Role::GameMaster);
            let told: Vec<_> = told.map(|(player, _)| player).collect();
            world.announce(told, text!("castle-siege.no_attackers"));
            world.end_session(session);
        }
        Box::new(Elsewhere { session, seconds: 0 })
    }

    fn is_world_event(&self) -> bool {
        true
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(self.map)
    }

    fn outlook(&self, world: &World) -> Vec<Text> {
        panel::outlook(world)
    }

    fn is_announced(&self, world: &World) -> bool {
        let round = Round::of(world);
        if round.phase.has_sides() { round.has_attackers() } else { round.has_contenders() }
    }

    fn next_stage(&self, world: &World) -> Option<Text> {
        Round::of(world).phase.next().filter(|_| seat::is_siege_channel(world)).map(Phase::name)
    }

    fn advance(&self, world: &mut World) {
        if let Some(phase) = Round::of(world).phase.next() {
            _ = round::move_to(world, phase);
        }
    }
}

/// Moves the week to its battle, and returns whether one is fought on this channel.
pub(crate) fn begin(world: &mut World) -> bool {
    if !seat::is_siege_channel(world) {
        return false;
    }
    let mut round = Round::of(world);
    if round.phase == Phase::Battle {
        return true;
    }
    // The sides of another week are stale, as when the server was down for the whole of its battle.
    let is_drawn =
        round.phase.has_sides() && round.battle_at >= world.calendar().instant().checked_sub(LONGEST).ok();
    round.sides = if is_drawn { draw::amend(world, &round.sides) } else { draw::sides(world, &round) };
    if !round.has_attackers() {
        if round.phase == Phase::Preparation {
            round.contenders.clear();
        }
        if round.phase.has_sides() {
            round.save(world);
        }
        return false;
    }
    round.phase = Phase::Battle;
    round.began_at = Some(world.calendar().instant());
    if !round.save(world) {
        return false;
    }
    battle::castle_changed(world);
    true
}

/// The session of a channel that does not hold the siege. It only makes the battle show as under way there.
struct Elsewhere {
    session: SessionId,
    seconds: u32,
}

impl MiniGame for Elsewhere {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        if event == SessionEvent::Second {
            self.seconds += 1;
            // The siege's channel needs a moment to save that it fights, and for the news to come.
            if self.seconds.is_multiple_of(10) && Round::of(world).phase != Phase::Battle {
                world.end_session(self.session);
            }
        }
    }
}

/// Undoes a battle that an admin has called off. The owner, the structures and the registrations stay as they were.
pub(crate) fn call_off(world: &mut World) {
    let round = Round::of(world);
    if round.phase == Phase::Battle {
        Round { phase: Phase::Truce, moved: None, sides: Vec::new(), ..round }.save(world);
        battle::castle_changed(world);
    }
}

/// Returns whether this channel has a session of the siege.
pub(crate) fn is_running(world: &World) -> bool {
    world.sessions().any(|(_, session)| session.definition().kind == KIND)
}

/// Returns how long the battle will still last.
pub(crate) fn time_left(world: &World) -> Duration {
    let running = world.sessions().filter(|(_, session)| session.definition().kind == KIND);
    running.map(|(id, _)| world.time_left(id)).max().unwrap_or_default()
}

/// Returns the next start in the timetable.
pub(crate) fn next_battle(world: &World) -> Option<Timestamp> {
    let calendar = world.calendar();
    // The core may notice a start a moment after the week has, and the week must wait for that.
    let from = calendar.instant().checked_sub(Duration::from_secs(2)).ok()?;
    let games = world.data().mini_games.iter().filter(|game| game.kind == KIND);
    games.filter_map(|game| game.schedule.starts_from(calendar.zone(), from).next()).min()
}

/// Returns whether the battle for which the sides were drawn could still begin. It is late if the server was down.
pub(crate) fn is_awaited(world: &World, round: &Round) -> bool {
    let now = world.calendar().instant();
    let began = round.battle_at.filter(|start| *start <= now);
    let mut games = world.data().mini_games.iter().filter(|game| game.kind == KIND);
    round.has_attackers()
        && games.any(|game| world.calendar().cooldown_left(began, game.schedule.open_for).is_some())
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
    reign::crown(world, outcome.holder.filter(|guild| world.guilds().get(*guild).is_some()));
    rewards::pay(world, &round, outcome.holder, &outcome.fighters);
    let ended_at = Some(world.calendar().instant());
    Round { number: round.number + 1, phase: Phase::Ended, ended_at, ..Round::default() }.save(world);
    world.confirm_when_saved();
    battle::castle_changed(world);
}
