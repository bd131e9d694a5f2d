//! The rules of a war or a soccer match, as `seed-data/mini-games/guild-wars.toml` gives them.

use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules};
use devias_world::protocol::{MapId, WarKind};
use devias_world::seed::Record;
use devias_world::{GameData, SessionId, World};

use crate::battle::Battle;
use crate::guild_score::ScoreRules;
use crate::pitch::Pitch;

/// With these two limits, no score reaches 255, which clients take for "no match".
const MOST_POINTS_TO_WIN: u8 = 200;
pub(crate) const MOST_POINTS_AT_ONCE: u8 = 50;

/// The rules of one `[[game]]` of either kind.
pub(crate) struct Rules {
    pub kind: WarKind,
    pub points_to_win: u8,
    pub points_for_member: u8,
    pub points_for_master: u8,
    pub time_to_answer: Duration,
    pub countdown: Duration,
    pub time_limit: Duration,
    /// For this long after a fighter leaves the match, it cannot become a murderer of anyone involved.
    pub truce: Duration,
    pub guild_score: ScoreRules,
    /// `None` for a war, which is fought wherever its members are.
    pub pitch: Option<Pitch>,
}

impl Rules {
    pub fn read(kind: WarKind, record: &Record, game: &MiniGameDefinition, data: &GameData) -> Rules {
        record.require(
            game.venue.is_none(),
            "arrival_gate",
            "this kind has no map of its own",
            "remove the gates",
        );
        record.require(
            game.entry.max_players >= 2,
            "entry",
            "each side needs a player",
            "raise `max_players`",
        );
        let kills = record.section("kill_points");
        let phases = record.section("phases");
        Rules {
            kind,
            points_to_win: record.get_as("points_to_win", 1..=MOST_POINTS_TO_WIN),
            points_for_member: kills.get_as("member", 0..=MOST_POINTS_AT_ONCE),
            points_for_master: kills.get_as("master", 0..=MOST_POINTS_AT_ONCE),
            time_to_answer: phases.time("answer"),
            countdown: phases.time("countdown"),
            time_limit: phases.time("fight"),
            truce: phases.time("truce"),
            guild_score: ScoreRules::read(&record.section("guild_score")),
            pitch: (kind == WarKind::Soccer).then(|| Pitch::read(&record.section("pitch"), data)),
        }
    }
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Rules>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Battle::start(world, session, self))
    }

    fn standing_map(&self) -> Option<MapId> {
        self.pitch.as_ref().map(|pitch| pitch.map)
    }

    fn is_contest(&self) -> bool {
        true
    }
}
