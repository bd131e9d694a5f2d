//! One week of the castle: its phase, the guilds that have registered, and the sides.

use std::time::Duration;

use devias_world::guilds::{Guild, GuildId};
use devias_world::jiff::Timestamp;
use devias_world::{Text, World, text};
use serde::{Deserialize, Serialize};

use crate::settings::Settings;
use crate::week::Phase;
use crate::{battle, draw, game, saved, seat, watch};

/// A guild that has registered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contender {
    pub guild: GuildId,
    /// The Signs of Lord that it has handed in.
    pub signs: u32,
    /// The level of its master, with the master levels, when the siege's channel last saw that character.
    pub level: u16,
    pub has_withdrawn: bool,
}

/// The guilds that fight together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    /// 1 for the defenders, and 2 to 4 for the attackers.
    pub number: u8,
    /// The guild that owns the castle or has registered. It gets the castle if this side wins.
    pub leader: GuildId,
    /// The leader, and then its allies.
    pub guilds: Vec<GuildId>,
    /// The points with which an attacker was drawn.
    pub score: u32,
}

impl Side {
    /// The number of the side that defends when the battle begins.
    pub const DEFENDERS: u8 = 1;
}

/// An admin's change of the phase. It holds while the calendar stays at `from`, and then until that has passed `to`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Move {
    from: Phase,
    to: Phase,
}

/// The present week.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    /// Counts the battles that have been decided.
    pub number: u32,
    pub phase: Phase,
    /// The start in the timetable that this week leads up to.
    pub battle_at: Option<Timestamp>,
    pub(crate) moved: Option<Move>,
    /// When the battle began that is being fought.
    pub began_at: Option<Timestamp>,
    /// When the last battle ended.
    pub ended_at: Option<Timestamp>,
    /// In the order of their registration.
    pub contenders: Vec<Contender>,
    /// Empty until they are drawn. There are no defenders while nobody owns the castle.
    pub sides: Vec<Side>,
}

impl Round {
    const NAME: &str = "round";

    /// Returns the week as this channel knows it.
    pub fn of(world: &World) -> Round {
        saved::load(world, Self::NAME)
    }

    /// Returns the side on which a guild was drawn.
    pub fn side_of(&self, guild: GuildId) -> Option<&Side> {
        self.sides.iter().find(|side| side.guilds.contains(&guild))
    }

    /// Returns whether a guild was drawn to attack.
    pub fn has_attackers(&self) -> bool {
        self.sides.iter().any(|side| side.number != Side::DEFENDERS)
    }

    pub(crate) fn has_contenders(&self) -> bool {
        self.contenders.iter().any(|contender| !contender.has_withdrawn)
    }

    /// Returns the index of the registration for which a guild fights: its own, or else that of its alliance's leader.
    /// One that is withdrawn comes last.
    pub(crate) fn place_of(&self, guild: &Guild) -> Option<usize> {
        let place_of = |id: GuildId| self.contenders.iter().position(|contender| contender.guild == id);
        let places = [Some(guild.id), guild.alliance].into_iter().flatten().filter_map(place_of);
        places.min_by_key(|place| self.contenders[*place].has_withdrawn)
    }

    pub(crate) fn save(&self, world: &mut World) -> bool {
        saved::save(world, Self::NAME, self)
    }
}

/// Returns the phase that the calendar shows for this week's battle.
fn planned_phase(world: &World, round: &Round) -> Phase {
    let week = &Settings::of(world.data()).week;
    let calendar = world.calendar();
    round.battle_at.map_or(Phase::Truce, |battle| week.phase_at(calendar.zone(), battle, calendar.instant()))
}

/// Returns when the present phase began by the timetable, and when the next one will.
pub(crate) fn phase_times(world: &World, round: &Round) -> (Option<Timestamp>, Option<Timestamp>) {
    let week = &Settings::of(world.data()).week;
    let now = world.calendar().instant();
    let after = |from: Option<Timestamp>, time: Duration| from?.checked_add(time).ok();
    match round.phase {
        // Only the siege's channel knows how a pause or a game master has moved the end.
        Phase::Battle if !seat::is_siege_channel(world) => (round.began_at, None),
        Phase::Battle => (round.began_at, after(Some(now), game::time_left(world))),
        Phase::Ended => (round.ended_at, after(round.ended_at, week.ending)),
        _ => {
            let starts =
                round.battle_at.map(|at| week.before(world.calendar().zone(), at)).unwrap_or_default();
            let began = starts.iter().rfind(|(_, at)| *at <= now).map(|(_, at)| *at);
            let next = starts.iter().find(|(phase, at)| *at > now && *phase > round.phase);
            (began.or(round.ended_at), next.map(|(_, at)| *at))
        }
    }
}

/// Moves the week to a phase before the battle, whatever the calendar shows.
pub(crate) fn move_to(world: &mut World, phase: Phase) -> Result<(), Text> {
    seat::check_siege_channel(world)?;
    let round = Round::of(world);
    if round.phase == Phase::Battle {
        return Err(text!("castle-siege.not_in_battle"));
    }
    Round { moved: Some(Move { from: planned_phase(world, &round), to: phase }), ..round }.save(world);
    watch::look(world);
    Ok(())
}

/// Brings the phase up to date with the calendar, and the sides with the guilds.
pub(crate) fn follow_week(world: &mut World) {
    if !seat::is_siege_channel(world) || (game::is_running(world) && !battle::is_practice(world)) {
        return;
    }
    if Round::of(world).phase == Phase::Battle {
        // The server was down when the battle's time ran out.
        let outcome = battle::end_saved(world);
        game::finish(world, outcome);
    }
    let before = Round::of(world);
    let mut round = before.clone();
    if !game::is_awaited(world, &before) {
        round.battle_at = game::next_battle(world);
    }
    if round.battle_at != before.battle_at {
        round.moved = None;
    }
    let planned = planned_phase(world, &round);
    let ending = Settings::of(world.data()).week.ending;
    round.phase = match round.moved {
        Some(Move { from, to }) if from == planned => to,
        Some(Move { to, .. }) => to.max(planned),
        None if world.calendar().cooldown_left(round.ended_at, ending).is_some() => Phase::Ended,
        None => planned,
    };
    round.sides = if !round.phase.has_sides() {
        Vec::new()
    } else if before.phase.has_sides() && round.battle_at == before.battle_at {
        draw::amend(world, &round.sides)
    } else {
        draw::sides(world, &round)
    };
    if round != before && round.save(world) {
        battle::castle_changed(world);
    }
}
