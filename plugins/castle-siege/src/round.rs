//! One week of the castle: its phase, the guilds that have registered, and the sides.

use devias_world::World;
use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::settings::{self, Settings};
use crate::week::Phase;
use crate::{battle, draw, game, saved};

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

/// The present week.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    /// Counts the battles that have been decided.
    pub number: u32,
    pub phase: Phase,
    /// The start in the timetable that this week leads up to.
    pub battle_at: Option<Timestamp>,
    /// The phase to which an admin has moved the week ahead of the calendar.
    pub moved_to: Phase,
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

    pub(crate) fn save(&self, world: &mut World) -> bool {
        saved::save(world, Self::NAME, self)
    }
}

/// Brings the phase up to date with the calendar.
pub(crate) fn follow_week(world: &mut World) {
    if !settings::is_siege_channel(world) || game::is_running(world) {
        return;
    }
    if Round::of(world).phase == Phase::Battle {
        // The server was down when the battle's time ran out.
        let outcome = battle::saved_outcome(world);
        game::finish(world, outcome);
    }
    let before = Round::of(world);
    let mut round = before.clone();
    round.battle_at = game::next_battle(world);
    if round.battle_at != before.battle_at {
        round.moved_to = Phase::Truce;
    }
    let week = &Settings::of(world.data()).week;
    let calendar = world.calendar();
    let planned = round.battle_at.map(|battle| week.phase_at(calendar.zone(), battle, calendar.instant()));
    let is_ending =
        round.moved_to == Phase::Truce && calendar.cooldown_left(round.ended_at, week.ending).is_some();
    round.phase = if is_ending { Phase::Ended } else { planned.unwrap_or_default().max(round.moved_to) };
    if round.phase < Phase::Announcement {
        round.sides.clear();
    } else if round.phase != before.phase && round.phase != Phase::Ended {
        round.sides = draw::sides(world, &round);
    }
    if round != before && round.save(world) {
        battle::castle_changed(world);
    }
}
