//! What a win adds to a guild's score.
//!
//! Two friendly guilds could trade wins all day, so a win over the same guild counts only once in a while. The times of
//! such wins are state of the whole server, since the rematch may be on another channel.

use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use devias_world::seed::Record;
use devias_world::{SessionId, World, text};

/// The `guild_score` of a game.
pub(crate) struct ScoreRules {
    points: u16,
    again_after: Duration,
}

impl ScoreRules {
    pub fn read(record: &Record) -> ScoreRules {
        ScoreRules { points: record.get("points"), again_after: record.interval("again_after") }
    }

    /// Raises the winner's score, or tells its members when a win over that guild will count again.
    pub fn award(&self, world: &mut World, session: SessionId, winner: GuildId, loser: GuildId) {
        let Some(game) = world.session(session).filter(|_| self.points > 0) else { return };
        let prefix = format!("guild-wars/wins/{}/", game.definition().id);
        let key = format!("{prefix}{}/{}", winner.0, loser.0);
        if let Some(wait) = world.server_value(&key).and_then(|won| self.wait_after(world, won)) {
            return world.tell_guild(winner, text!("guild-wars.no_score", time = wait));
        }
        world.add_guild_score(winner, self.points.into());
        world.tell_guild(winner, text!("guild-wars.score", points = self.points));

        let old_wins =
            world.server_values_under(&prefix).filter(|(_, won)| self.wait_after(world, won).is_none());
        let mut changes: Vec<_> = old_wins.map(|(old, _)| (old.to_owned(), None)).collect();
        changes.push((key, Some(world.calendar().instant().as_second().to_string())));
        for (key, value) in changes {
            if let Err(error) = world.set_server_value(&key, value) {
                tracing::error!("the time of a guild's win was not kept: {error}");
            }
        }
    }

    /// Returns how long a win at this Unix time still keeps the next from counting.
    fn wait_after(&self, world: &World, won: &str) -> Option<Duration> {
        let won = won.parse().ok().and_then(|second| Timestamp::from_second(second).ok());
        world.calendar().cooldown_left(won, self.again_after)
    }
}
