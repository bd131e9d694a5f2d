//! The rules of one room, as `seed-data/mini-games/duels.toml` gives them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules};
use devias_world::protocol::{Duel, GateId};
use devias_world::seed::{Finding, Record};
use devias_world::{GameData, SessionId, World};

use crate::fight::Fight;
use crate::rating::RatingRules;

/// One room, which holds one duel at a time.
pub(crate) struct Room {
    /// Its place in Titus's list, counted from 0.
    pub index: u8,
    /// Where the challenger and its opponent begin each round.
    pub corners: [GateId; 2],
    pub points_to_win: u8,
    pub times: Times,
    pub spectators: SpectatorRules,
    pub rating: RatingRules,
}

/// How long each part of a duel may take.
pub(crate) struct Times {
    pub answer: Duration,
    pub loading: Duration,
    pub countdown: Duration,
    pub fight: Duration,
    pub exit: Duration,
}

/// How many may watch, and where they go afterwards.
pub(crate) struct SpectatorRules {
    pub most: u8,
    pub exit_gate: GateId,
}

impl Room {
    pub fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Room {
        let times = record.section("phases");
        let spectators = record.section("spectators");
        let exit_gate = spectators.get_as("exit_gate", data.maps.arrivals());
        data.maps.require_way_home(&spectators, "exit_gate", exit_gate);
        check_venue(record, game, data);
        Room {
            index: record.get_as("room", 1..=Duel::ROOMS as u8).saturating_sub(1),
            corners: ["challenger_gate", "opponent_gate"].map(|key| read_corner(record, key, game, data)),
            points_to_win: record.get_as("points_to_win", 1..=u8::MAX),
            times: Times {
                answer: times.time("answer"),
                loading: times.time("loading"),
                countdown: times.time("countdown"),
                fight: times.time("fight"),
                exit: times.time("exit"),
            },
            spectators: SpectatorRules {
                most: spectators.get_as("most", 0..=Duel::MOST_SPECTATORS),
                exit_gate,
            },
            rating: RatingRules::read(&record.section("rating")),
        }
    }
}

fn check_venue(record: &Record, game: &MiniGameDefinition, data: &GameData) {
    let suggestion = "give `arrival_gate`, where spectators arrive, and `exit_gate`";
    record.require(game.venue.is_some(), "arrival_gate", "a duel needs a map", suggestion);
    record.require(game.entry.max_players >= 2, "entry", "a duel needs two players", "remove `max_players`");
    if let Some(map) = game.venue.as_ref().and_then(|venue| data.maps.get(venue.map)) {
        let problem = format!("whoever logs out during a duel would come back in {}", map.name);
        record.flag_unless(
            map.event_only,
            "arrival_gate",
            problem,
            "set `event_only = true` in that map's file",
        );
    }
}

fn read_corner(record: &Record, key: &'static str, game: &MiniGameDefinition, data: &GameData) -> GateId {
    let gate = record.get_as(key, data.maps.arrivals());
    let arrival = data.maps.arrival(gate);
    let is_inside = game.venue.as_ref().is_none_or(|venue| {
        let is_in_bounds =
            venue.bounds.is_empty() || venue.bounds.iter().any(|area| area.overlaps(arrival.area));
        arrival.map == venue.map && is_in_bounds
    });
    let suggestion = "choose a gate on the map of the `arrival_gate`, within the `bounds`";
    record.require(is_inside, key, format!("gate {} is outside the room", gate.0), suggestion);
    gate
}

/// Returns a finding for each game whose room an earlier game has. Only one of them could be used at a time.
pub(crate) fn repeated_numbers(data: &GameData) -> Vec<Finding> {
    let mut taken = BTreeSet::new();
    let repeated = data.mini_games_of::<Room>().filter(|(_, room)| !taken.insert(room.index));
    let finding = |(game, room): (&MiniGameDefinition, &Room)| {
        game.origin
            .finding(format!("there is a duel room {} already", room.index + 1), "give it another `room`")
    };
    repeated.map(finding).collect()
}

/// Returns the duel that is going on in a room.
pub(crate) fn fight_in(world: &World, index: u8) -> Option<&Fight> {
    let mut fights = world.sessions().filter_map(|(session, _)| world.game::<Fight>(session));
    fights.find(|fight| fight.room.index == index)
}

impl MiniGameRules for Room {
    fn start(self: Arc<Room>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Fight::start(world, session, self))
    }

    fn is_contest(&self) -> bool {
        true
    }
}
