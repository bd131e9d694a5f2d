//! The ground of Battle Soccer, and how a ball moves on it.

use devias_world::protocol::{GateId, MapId, MonsterKind, Rect, TerrainFlags, Tile};
use devias_world::seed::Record;
use devias_world::{GameData, PlayerId, World};

use crate::rules::{MOST_POINTS_AT_ONCE, Rules};

/// The furthest that a kick may carry the ball. Further off, the kicker might no longer see it.
const LONGEST_KICK: u8 = 8;

/// The `pitch` of a soccer game. Its pairs are by the teams' numbers.
#[derive(Clone)]
pub(crate) struct Pitch {
    pub map: MapId,
    pub area: Rect,
    /// Where each team starts, and where its fallen return.
    pub starts: [Tile; 2],
    /// The goal that each team guards.
    pub goals: [Rect; 2],
    pub ball: MonsterKind,
    pub kick_off: Tile,
    pub points_for_goal: u8,
    tiles_for_blow: u8,
    tiles_for_skill: u8,
    exit_gate: GateId,
}

impl Pitch {
    pub fn read(record: &Record, data: &GameData) -> Pitch {
        let teams = ["challenged", "challengers"].map(|key| record.section(key));
        let kicks = record.section("kick");
        let pitch = Pitch {
            map: record.get_as("map", &data.maps),
            area: record.get("area"),
            starts: teams.each_ref().map(|team| team.get("start")),
            goals: teams.each_ref().map(|team| team.get("goal")),
            ball: record.get_as("ball", &data.monsters),
            kick_off: record.get("kick_off"),
            points_for_goal: record.get_as("goal_points", 1..=MOST_POINTS_AT_ONCE),
            tiles_for_blow: kicks.get_as("blow", 1..=LONGEST_KICK),
            tiles_for_skill: kicks.get_as("skill", 1..=LONGEST_KICK),
            exit_gate: record.get_as("exit_gate", data.maps.arrivals()),
        };
        for ((team, start), goal) in teams.iter().zip(pitch.starts).zip(pitch.goals) {
            team.require(
                pitch.area.contains(start),
                "start",
                "this is off the pitch",
                "choose a tile of its `area`",
            );
            let is_in_reach = pitch.area.grown(1).overlaps(goal);
            team.require(
                is_in_reach,
                "goal",
                "no ball can get there",
                "let the goal touch the pitch's `area`",
            );
        }
        pitch.check(record, data);
        pitch
    }

    fn check(&self, record: &Record, data: &GameData) {
        let is_in_play = self.area.contains(self.kick_off) && self.goal_at(self.kick_off).is_none();
        record.require(
            is_in_play,
            "kick_off",
            "this is off the pitch, or in a goal",
            "choose the pitch's middle",
        );

        let exit = data.maps.arrival(self.exit_gate);
        let leads_out = exit.map != self.map || !self.parts().any(|part| part.overlaps(exit.area));
        record.require(leads_out, "exit_gate", "this gate is on the pitch", "choose one beside it");
        data.maps.require_way_home(record, "exit_gate", self.exit_gate);

        let can_be_kicked = data.monsters.get(self.ball).is_none_or(|ball| ball.behaviour.can_be_attacked());
        let suggestion = "make its `behaviour` in monsters.csv \"structure\"";
        record.flag_unless(can_be_kicked, "ball", "nobody can strike this", suggestion);
        let map = data.maps.get(self.map);
        let is_safe = map.is_some_and(|map| map.terrain.at(self.kick_off).contains(TerrainFlags::SAFE));
        let suggestion = "take the pitch out of its map's `safe_zones`";
        record.flag_unless(!is_safe, "area", "nobody can kick or fight in a safe zone", suggestion);
    }

    fn parts(&self) -> impl Iterator<Item = Rect> {
        std::iter::once(self.area).chain(self.goals)
    }

    fn contains(&self, tile: Tile) -> bool {
        self.parts().any(|part| part.contains(tile))
    }

    pub fn overlaps(&self, other: &Pitch) -> bool {
        self.map == other.map && self.area.overlaps(other.area)
    }

    /// Returns the team that guards the goal in which this tile lies.
    pub fn goal_at(&self, tile: Tile) -> Option<usize> {
        self.goals.iter().position(|goal| goal.contains(tile))
    }

    /// Returns where a kick takes the ball. It flies away from the kicker, and stops in a goal or before a wall.
    ///
    /// A ball that cannot move that way bounces towards the middle. Nobody could get behind it to free it otherwise.
    pub fn flight(
        &self,
        ball: Tile,
        kicker: Tile,
        is_skill: bool,
        is_walkable: impl Fn(Tile) -> bool,
    ) -> Tile {
        let length = if is_skill { self.tiles_for_skill } else { self.tiles_for_blow };
        let fly = |direction| {
            let mut at = ball;
            for _ in 0..length {
                match at.step(direction).filter(|next| self.contains(*next) && is_walkable(*next)) {
                    Some(next) if self.goal_at(at).is_none() => at = next,
                    _ => break,
                }
            }
            at
        };
        let directions = [kicker.towards(ball), ball.towards(self.kick_off)];
        directions.into_iter().flatten().map(fly).find(|landing| *landing != ball).unwrap_or(ball)
    }

    /// Sends a player to the exit if it stands on the pitch, which has walls all round. A hidden game master may stay.
    pub fn take_off(&self, world: &mut World, id: PlayerId) {
        let is_on_pitch = world.player(id).is_some_and(|player| {
            world.map_of(player.instance()) == Some(self.map)
                && self.contains(player.tile())
                && !player.is_hidden()
        });
        if is_on_pitch {
            world.teleport_to_gate(id, self.exit_gate);
        }
    }
}

/// Takes a player who has arrived on a pitch off it, unless it is in a game there. One arrives so after a logout or a
/// crash during a match.
pub(crate) fn keep_off_pitches(world: &mut World, id: PlayerId) {
    let Some(player) = world.player(id) else { return };
    if player.session().and_then(|session| world.venue_of(session)) == Some(player.instance()) {
        return;
    }
    let data = world.data().clone();
    for pitch in data.mini_games_of::<Rules>().filter_map(|(_, rules)| rules.pitch.as_ref()) {
        pitch.take_off(world, id);
    }
}
